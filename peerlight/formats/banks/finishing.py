"""What can be settled only once a whole upload is read."""

import re
from collections import defaultdict
from dataclasses import replace

from peerlight.formats.banks import reasons
from peerlight.formats.banks.model import QuestionDraft, Remark, clean_tags
from peerlight.formats.banks.reading import Reading

# What an LMS or a spreadsheet calls a bank that nobody named.
_UNNAMED = re.compile(
    r"(?:untitled|unnamed|unfiled|imported|new|default|root|main)?[ _]?"
    r"(?:questions?|quiz|test|(?:question |item )?(?:bank|group|pool)|section|part|sheet|feuil(?:le)?)?[ _-]?\d*",
    re.IGNORECASE,
)
SUSPICIOUS_RUN = 8


def finish(reading: Reading) -> None:
    _join_copies(reading)
    bank = reading.bank
    if shuffled := sum(origin.unshuffled is not None for origin in bank.origins):
        bank.warnings.insert(0, Remark(reading.source, reasons.SHUFFLED, f"{shuffled} / {len(bank.questions)}"))
    keyed = [each for each in bank.questions if len(each.choices) > 2 and any(c.is_correct for c in each.choices)]
    if len(keyed) >= SUSPICIOUS_RUN and all(each.choices[0].is_correct for each in keyed):
        bank.warnings.insert(0, Remark(reading.source, reasons.KEYS_IN_ONE_PLACE))


def _join_copies(reading: Reading) -> None:
    """A question that stands in a bank and in a quiz is one question, with both names as tags and one order."""
    questions, origins = reading.bank.questions, reading.bank.origins
    copies: defaultdict[str, list[int]] = defaultdict(list)
    for position, (question, origin) in enumerate(zip(questions, origins, strict=True)):
        copies[repr(origin.unshuffled or question)].append(position)
    for positions in copies.values():
        model = next((at for at in positions if origins[at].unshuffled), positions[0])
        names = [name for at in positions for name in (*origins[at].banks, *reading.titles_over[origins[at].file])]
        joined = _tagged(questions[model], names)
        for position in positions:
            questions[position], origins[position].unshuffled = joined, origins[model].unshuffled


def _tagged(question: QuestionDraft, names: list[str]) -> QuestionDraft:
    named = [name for name in names if not _UNNAMED.fullmatch(name.strip())]
    return replace(question, tags=clean_tags([*question.tags, *named])) if named else question
