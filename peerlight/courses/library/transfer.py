"""Questions into a course, never twice, and out of it."""

from collections.abc import Callable, Sequence

from django.db.models import QuerySet

from peerlight.courses.library.duplicates import count_held, find_missing
from peerlight.courses.models import Course, Question
from peerlight.courses.questions.images import read_image, store_image
from peerlight.courses.questions.saving import QuestionDraft, copy_questions, create_questions, draft_of, with_parts
from peerlight.courses.writes.locks import hold_course
from peerlight.formats.banks.from_markdown import fingerprint
from peerlight.formats.banks.model import Bank

# Each is a transaction of its own, so that students who are answering never wait long for the database.
BATCH = 250


def add_new(
    course: Course,
    drafts: Sequence[QuestionDraft],
    progress: Callable[[float], None] = lambda share: None,
    marks: Sequence[str] = (),
) -> list[Question]:
    """Adds those that the course lacks. After an interruption, calling it again adds the rest.

    `marks` are the drafts' fingerprints, if they are known already.
    """
    marks = marks or [fingerprint(draft) for draft in drafts]
    return _add_missing(
        course, drafts, marks, lambda ats: create_questions(course, [drafts[at] for at in ats]), progress
    )


def store_images(course: Course, bank: Bank) -> None:
    for data in bank.images.values():
        store_image(course.pk, data)


def copy_into(course: Course, questions: QuerySet[Question]) -> list[Question]:
    """The copies are private, and later edits of the originals do not reach them."""
    originals = list(with_parts(questions))
    drafts, marks = [draft_of(each) for each in originals], [each.fingerprint for each in originals]
    return _add_missing(course, drafts, marks, lambda ats: copy_questions(course, [originals[at] for at in ats]))


def bank_of(course: Course, questions: QuerySet[Question]) -> Bank:
    """For an exporter. The questions must be the course's own."""
    bank = Bank([draft_of(question) for question in with_parts(questions.filter(is_assignable=True))])
    for name in sorted({name for draft in bank.questions for name in draft.images}):
        if data := read_image(course.pk, name):
            bank.images[name] = data
    return bank


def _add_missing(
    course: Course,
    drafts: Sequence[QuestionDraft],
    marks: Sequence[str],
    add: Callable[[list[int]], list[Question]],
    progress: Callable[[float], None] = lambda share: None,
) -> list[Question]:
    """`add` takes positions. Two imports take turns and count again, so neither repeats the other."""
    missing = list(find_missing(course, drafts, marks).items())
    added: list[Question] = []
    for start in range(0, len(missing), BATCH):
        batch = missing[start : start + BATCH]
        with hold_course(course.pk):
            held = count_held(course, {marks[position] for position, _twins in batch})
            added += add([position for position, twins in batch if held[marks[position]] <= twins])
        progress(min(1, (start + BATCH) / len(missing)))
    return added
