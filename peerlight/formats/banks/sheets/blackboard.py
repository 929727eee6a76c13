"""Blackboard's upload format: a type, the question, then each choice with "correct" or "incorrect"."""

from peerlight.formats.banks import reasons
from peerlight.formats.banks.reading import Answer, Reading, true_or_false
from peerlight.formats.banks.reasons import Unusable
from peerlight.formats.banks.sheets.cells import cell_text, unmarked
from peerlight.formats.keys import truth_of
from peerlight.formats.wording import gettext, gettext_noop

VERDICTS = ("correct", "incorrect")
OTHER_TYPES = {
    "ESS": gettext_noop("essay"),
    "ORD": gettext_noop("ordering"),
    "MAT": gettext_noop("matching"),
    "NUM": gettext_noop("numerical"),
    "FIL": gettext_noop("file upload"),
    "OP": gettext_noop("opinion scale"),
    **dict.fromkeys(("FIB", "FIB_PLUS", "JUMBLED_SENTENCE"), gettext_noop("fill in the blanks")),
    **dict.fromkeys(("SR", "QUIZ_BOWL"), gettext_noop("short answer")),
}


def is_question(cells: list[str]) -> bool:
    return len(cells) > 1 and cells[0].upper() in ("MC", "MA", "TF", *OTHER_TYPES)


def read_blackboard_rows(rows: list[tuple[int, list[str]]], reading: Reading) -> None:
    for line, cells in reading.each(rows):
        with reading.question(line, unmarked(cells[is_question(cells)])):
            _add(cells, reading)


def _add(cells: list[str], reading: Reading) -> None:
    if not is_question(cells):
        raise Unusable(reasons.NO_TYPE)
    kind, stem, rest = cells[0].upper(), cells[1], cells[2:]
    if kind == "MA":
        raise Unusable(reasons.SELECT_ALL)
    if kind in OTHER_TYPES:
        raise Unusable(reasons.OTHER_TYPE, gettext(OTHER_TYPES[kind]))
    if kind == "TF":
        if len(rest) != 1 or (truth := truth_of(rest[0])) is None:
            raise Unusable(reasons.UNKNOWN_KEY, " ".join(rest))
        answers = true_or_false(truth)
    else:
        pairs = [(text, verdict.lower()) for text, verdict in zip(rest[::2], [*rest[1::2], ""], strict=False)]
        for text, verdict in pairs:
            if verdict not in VERDICTS and (text or verdict):
                raise Unusable(reasons.NO_VERDICT, unmarked(text))
        answers = [Answer(cell_text(text, "auto", reading), verdict == "correct") for text, verdict in pairs if verdict]
    reading.add(cell_text(stem, "auto", reading), answers)
