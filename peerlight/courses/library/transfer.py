"""Questions into a course, never twice, and out of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from peerlight.courses.images import STORED_NAME, copy_images, image_path, store_image
from peerlight.courses.models import Course, Question
from peerlight.courses.questions import DRAFT_PARTS, QuestionDraft, create_questions, draft_of, save_question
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
        with transaction.atomic():
            Course.objects.select_for_update(no_key=True).get(pk=course.pk)  # so that two imports take turns
            known = known_fingerprints(course, list(batch))
            added += create_questions(course, [draft for mark, draft in batch.items() if mark not in known])
        progress(min(1, (start + BATCH) / len(drafts)))
    return added


def store_images(course: Course, bank: Bank) -> None:
    for data in bank.images.values():
        store_image(course.pk, data)


def copy_into(course: Course, questions: QuerySet[Question]) -> list[Question]:
    """The copies are private, and later edits of the originals do not reach them."""
    drafts = []
    texts: defaultdict[int, list[str]] = defaultdict(list)
    for question in _with_parts(questions):
        drafts.append(draft_of(question))
        texts[question.course_id] += drafts[-1].texts
    for source_id, used in texts.items():
        copy_images(" ".join(used), source_id, course.pk)
    return add_new(course, drafts)


def duplicate(question: Question) -> Question:
    return save_question(Question(course=question.course), draft_of(question))


def bank_of(course: Course, questions: QuerySet[Question]) -> Bank:
    """For an exporter. The questions must be the course's own."""
    bank = Bank([draft_of(question) for question in _with_parts(questions.filter(is_assignable=True))])
    for name in sorted({name for draft in bank.questions for name in images_in(draft)}):
        if default_storage.exists(image_path(course.pk, name)):
            with default_storage.open(image_path(course.pk, name)) as file:
                bank.images[name] = file.read()
    return bank


def images_in(draft: QuestionDraft) -> list[str]:
    return STORED_NAME.findall(" ".join(draft.texts))


def _with_parts(questions: QuerySet[Question]) -> Iterable[Question]:
    return questions.select_related("latest").prefetch_related(*DRAFT_PARTS).order_by("pk").iterator(chunk_size=500)
