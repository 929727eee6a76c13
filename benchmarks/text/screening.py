"""Screening on Beetle and myDALITE.

Word lists and thresholds were chosen on Beetle's train split and on every other myDALITE question, starting from the
first in name order. Every figure here comes from the rest.
"""

import time

from benchmarks.data import public_data
from benchmarks.report import Report
from benchmarks.text.sets import resources
from peerlight.formats.tables import read_table
from peerlight.formats.vote_sets import Text, VoteSet
from tmpi_curation.text.screening.rules import check_rules
from tmpi_curation.text.screening.screen import Screen

DEFAULT = "Full screen"


def run(report: Report) -> None:
    beetle, mydalite = VoteSet(public_data("off-task/beetle")), VoteSet(public_data("votes/mydalite"))
    table = read_table(beetle.folder / "labels.csv", ["topic", "id", "label", "split"])
    rows = zip(table["topic"], table["id"], table["label"], table["split"], strict=True)
    label = {(topic, key): label for topic, key, label, split in rows if split.startswith("test")}
    off_task, correct = (
        [text for text in beetle.texts if label.get((text.topic, text.id)) == wanted]
        for wanted in ("non_domain", "correct")
    )
    held_out = set(sorted({text.topic for text in mydalite.texts})[1::2])
    winners = {(pair.topic, pair.winner) for pair in mydalite.pairs if pair.topic in held_out}
    chosen = [text for text in mydalite.texts if (text.topic, text.id) in winners]

    report.progress("Screening Beetle and myDALITE")
    full, groups = Screen(resources().encoder), [(beetle, off_task), (beetle, correct), (mydalite, chosen)]
    withheld = {
        "Under four words": [sum(len(text.text.split()) < 4 for text in texts) for _, texts in groups],
        "Without the encoder": _among_peers(Screen(None), groups),
        "Each as a first answer, with no question text": [
            sum(full.check([text.text]) != [None] for text in texts) for _, texts in groups
        ],
        DEFAULT: _among_peers(full, groups),
    }
    sizes = [len(texts) for _, texts in groups]
    shares = {name: [_share(*pair) for pair in zip(counts, sizes, strict=True)] for name, counts in withheld.items()}
    header = ["Screen", "Beetle off-task caught", "Beetle correct withheld", "myDALITE chosen withheld"]
    report.table("Screening, on held-out data", header, ([name, *cells] for name, cells in shares.items()))
    for note in full.notes:
        report.progress(note)

    caught, lost, unseen = (count / size for count, size in zip(withheld[DEFAULT], sizes, strict=True))
    report.check("Off-task caught on Beetle's test splits", shares[DEFAULT][0], "at least 97%", caught >= 0.97)
    report.check("Correct answers withheld on those splits", shares[DEFAULT][1], "at most 1%", lost <= 0.01)
    report.check(
        "Explanations that myDALITE students chose, withheld", shares[DEFAULT][2], "at most 3%", unseen <= 0.03
    )
    _time_rules(report, [text.text for text in mydalite.texts])


def _among_peers(screen: Screen, groups: list[tuple[VoteSet, list[Text]]]) -> list[int]:
    """Whole sets are screened, as `screen_texts` does, and then each group's withheld texts are counted."""
    reasons = {votes: screen.check_set(votes) for votes in {votes for votes, _ in groups}}
    counts = []
    for votes, texts in groups:
        withheld = {(text.topic, text.id) for text, reason in zip(votes.texts, reasons[votes], strict=True) if reason}
        counts.append(sum((text.topic, text.id) in withheld for text in texts))
    return counts


def _share(count: int, size: int) -> str:
    return f"{count / size:.1%} ({count} of {size})"


def _time_rules(report: Report, texts: list[str]) -> None:
    start = time.process_time()
    for text in texts:
        check_rules(text)
    milliseconds = 1000 * (time.process_time() - start) / len(texts)
    report.check("CPU time of the rules for one myDALITE text", f"{milliseconds:.2f} ms", "1 ms", milliseconds <= 1)
