"""Questions into a course, never twice, and out of it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from django.db.models import QuerySet

from peerlight.courses.images import read_image, store_image
from peerlight.courses.locks import hold_course
from peerlight.courses.models import Course, Question
from peerlight.courses.questions import (
    QuestionDraft,
    copy_questions,
    create_questions,
    draft_of,
    with_parts,
)
from peerlight.formats.banks.from_markdown import fingerprint
from peerlight.formats.banks.model import Bank

# Each is a transaction of its own, so that students who are answering never wait long for the database.
BATCH = 250


def known_fingerprints(course: Course, among: Sequence[str] | None = None) -> set[str]:
    """Archived questions count, so a second import does not bring back what the teacher put away."""
    known: set[str] = set()
    for name in ("fingerprint", "first_fingerprint"):
        rows = course.questions.all() if among is None else course.questions.filter(**{f"{name}__in": among})
        known.update(rows.values_list(name, flat=True))
    return known


def add_new(
    course: Course, drafts: Sequence[QuestionDraft], progress: Callable[[float], None] = lambda share: None
) -> list[Question]:
    """Adds those that the course lacks. After an interruption, calling it again adds the rest."""
    added: list[Question] = []
    for start in range(0, len(drafts), BATCH):
        batch: dict[str, QuestionDraft] = {}
        for draft in drafts[start : start + BATCH]:
            batch.setdefault(fingerprint(draft), draft)
        with _turn_to_add(course, list(batch)) as known:
            added += create_questions(course, [draft for mark, draft in batch.items() if mark not in known])
        progress(min(1, (start + BATCH) / len(drafts)))
    return added


def store_images(course: Course, bank: Bank) -> None:
    for data in bank.images.values():
        store_image(course.pk, data)


def copy_into(course: Course, questions: QuerySet[Question]) -> list[Question]:
    """The copies are private, and later edits of the originals do not reach them."""
    originals = list({each.fingerprint: each for each in with_parts(questions)}.values())
    copies: list[Question] = []
    for start in range(0, len(originals), BATCH):
        batch = originals[start : start + BATCH]
        with _turn_to_add(course, [each.fingerprint for each in batch]) as known:
            copies += copy_questions(course, [each for each in batch if each.fingerprint not in known])
    return copies


def bank_of(course: Course, questions: QuerySet[Question]) -> Bank:
    """For an exporter. The questions must be the course's own."""
    bank = Bank([draft_of(question) for question in with_parts(questions.filter(is_assignable=True))])
    for name in sorted({name for draft in bank.questions for name in draft.images}):
        if data := read_image(course.pk, name):
            bank.images[name] = data
    return bank


@contextmanager
def _turn_to_add(course: Course, marks: Sequence[str]) -> Iterator[set[str]]:
    """Gives those of the fingerprints that the course has. Two imports take turns, so neither repeats the other."""
    with hold_course(course.pk):
        yield known_fingerprints(course, marks)
