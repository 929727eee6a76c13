"""The full screen, for the worker and the command line: the rules, then copies of peers, then off-task by meaning."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress

from peerlight.formats.vote_sets import VoteSet
from peerlight.ml.encoder import Encoder, EncoderUnavailable
from tmpi_curation.text.screening.copies import PeerTexts
from tmpi_curation.text.screening.meaning import ChatterScale, find_off_task
from tmpi_curation.text.screening.reasons import Reason
from tmpi_curation.text.screening.rules import check_rules


class Screen:
    """Keep one for many questions. Where the encoder cannot be loaded it works without, and `notes` says so."""

    def __init__(self, encoder: Encoder | None) -> None:
        self.notes: list[str] = []
        self._encoder = encoder
        self._scale: ChatterScale | None = None

    def check(
        self,
        texts: Sequence[str],
        *,
        earlier: Sequence[str] = (),
        question: str = "",
        choices: Sequence[str] = (),
        expert: str = "",
        names: Sequence[str] = (),
    ) -> list[Reason | None]:
        """For each of one question's new `texts`, oldest first, why it is withheld, or None.

        `earlier` holds the question's texts that were screened before and not withheld.
        """
        reasons = [check_rules(text, question, choices, names) for text in texts]
        sources = [question, *choices, expert]
        _mark_copies(texts, reasons, earlier, " ".join(sources), question_known=bool(question.strip()))
        rows = [row for row, reason in enumerate(reasons) if reason is None]
        for row in compress(rows, self._off_task([texts[row] for row in rows], earlier, sources)):
            reasons[row] = Reason.OFF_TASK
        return reasons

    def check_set(self, votes: VoteSet) -> list[Reason | None]:
        """In the order of texts.csv, which is taken to be oldest first."""
        rows_of = defaultdict(list)
        for row, text in enumerate(votes.texts):
            rows_of[votes.topic(text.topic)].append(row)
        reasons: dict[int, Reason | None] = {}
        for topic, rows in rows_of.items():
            found = self.check([votes.texts[row].text for row in rows], question=topic.prompt, expert=topic.expert)
            reasons.update(zip(rows, found, strict=True))
        return [reasons[row] for row in range(len(votes.texts))]

    def _off_task(self, texts: list[str], earlier: Sequence[str], sources: list[str]) -> Iterable[bool]:
        if self._encoder is None or not texts:
            return ()
        try:
            self._scale = self._scale or ChatterScale(self._encoder)
            return find_off_task(texts, earlier, sources, self._scale)
        except EncoderUnavailable as error:
            self._encoder = None
            self.notes.append(f"Off-task texts are being caught by rules alone. {error}")
            return ()


def _mark_copies(
    texts: Sequence[str], reasons: list[Reason | None], earlier: Sequence[str], context: str, *, question_known: bool
) -> None:
    peers = PeerTexts(context)
    for text in earlier:
        peers.add(text)
    row_of_peer: dict[int, int] = {}
    for row, text in enumerate(texts):
        if reasons[row] is not None:
            continue
        if (peer := peers.original_of(text)) is None:
            row_of_peer[peers.add(text)] = row
        elif question_known or not text.rstrip().endswith("?"):
            reasons[row] = Reason.PEER_COPIED
        else:
            # With no question text to compare with, a question that two students both send was pasted from it.
            reasons[row] = Reason.QUESTION_COPIED
            if peer in row_of_peer and texts[row_of_peer[peer]].rstrip().endswith("?"):
                reasons[row_of_peer[peer]] = Reason.QUESTION_COPIED
