"""A question apart from any course, and what reading a file gives."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from peerlight.formats.markup import stored_images

MAX_CHOICES = 26
MAX_TEXT = 50_000
MAX_NAME = 200
MAX_TAG = 60
MAX_TAGS = 30
MAX_IMAGE_BYTES = 10 * 2**20


@dataclass(frozen=True)
class ChoiceDraft:
    text: str
    is_correct: bool = False
    samples: list[str] = field(default_factory=list)
    # The choice that this one rewords, if any.
    id: int | None = None


@dataclass(frozen=True)
class QuestionDraft:
    """Its texts are Markdown. An open question has one choice, with no text."""

    stem: str
    choices: list[ChoiceDraft]
    expert_explanation: str = ""
    title: str = ""
    bloom: int | None = None
    tags: list[str] = field(default_factory=list)
    # For staff only. Other systems hide a question's name from students, so it may give the answer away.
    label: str = ""

    @property
    def is_open(self) -> bool:
        return len(self.choices) == 1 and not self.choices[0].text

    @property
    def texts(self) -> list[str]:
        return [self.stem, self.expert_explanation, *(choice.text for choice in self.choices)]

    @property
    def images(self) -> list[str]:
        return stored_images(" ".join(self.texts))


@dataclass(frozen=True)
class Remark:
    """About one place in a file. The reason is a fixed sentence, so that a page can translate it."""

    where: str
    reason: str
    detail: str = ""


@dataclass
class Origin:
    """What reading one question showed, beside the question itself."""

    where: str = ""
    file: str = ""
    # The names of the banks, quizzes or sheets that hold it.
    banks: list[str] = field(default_factory=list)
    # In the file's order, where its choices were shuffled.
    unshuffled: QuestionDraft | None = None
    # Its stem, explanation and choices with no filter applied and no slip forgiven, where that is another wording.
    literal: list[str] = field(default_factory=list)
    key_may_differ: bool = False


@dataclass
class Bank:
    questions: list[QuestionDraft] = field(default_factory=list)
    # By the name that the texts use.
    images: dict[str, bytes] = field(default_factory=dict)
    skipped: list[Remark] = field(default_factory=list)
    # About questions that were kept, but not whole.
    warnings: list[Remark] = field(default_factory=list)
    format: str = ""
    # One for each question, in a bank that was read from a file.
    origins: list[Origin] = field(default_factory=list)


def clean_tags(names: Iterable[str]) -> list[str]:
    """Lower case and sorted. They hold no commas, which separate them where they are typed."""
    cleaned = {re.sub(r"[\s,\0]+", " ", name.lower()).strip()[:MAX_TAG].strip() for name in names}
    return sorted(cleaned - {""})[:MAX_TAGS]
