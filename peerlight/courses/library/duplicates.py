"""Which questions of a file, or of another course, a course has already.

Twins have the same fingerprint, since students see the same in them, and differ in names, tags, level or samples.
A course needs as many of them as the source has. They are counted, because their details may have been edited since.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence

from django.db.models import Count, F

from peerlight.courses.models import Course
from peerlight.courses.questions.saving import QuestionDraft, draft_of, title_of, with_parts
from peerlight.formats.banks.model import clean_tags


def count_held(course: Course, among: Collection[str] | None = None) -> Counter[str]:
    """By fingerprint, now or on arrival. Archived ones count, so an import does not bring back what was put away."""
    held = Counter[str]()
    edited = course.questions.exclude(first_fingerprint=F("fingerprint"))
    for name, questions in (("fingerprint", course.questions.all()), ("first_fingerprint", edited)):
        rows = questions if among is None else questions.filter(**{f"{name}__in": among})
        held.update(dict(rows.values_list(name).annotate(Count("pk"))))
    return held


def find_missing(course: Course, drafts: Sequence[QuestionDraft], marks: Sequence[str]) -> dict[int, int]:
    """By the position of each draft that the course lacks: how many twins it should have before that one is added."""
    twins: defaultdict[str, dict[Hashable, int]] = defaultdict(dict)
    sizes, held = Counter(marks), count_held(course)
    for position, (draft, mark) in enumerate(zip(drafts, marks, strict=True)):
        twins[mark].setdefault(_details(draft) if sizes[mark] > 1 else None, position)
    present = _details_held(course, {mark for mark, group in twins.items() if 0 < held[mark] < len(group)})
    missing: dict[int, int] = {}
    for mark, group in twins.items():
        held_first = sorted(group, key=lambda details: (mark, details) not in present)
        missing.update((group[details], rank) for rank, details in enumerate(held_first) if rank >= held[mark])
    return dict(sorted(missing.items()))


def _details_held(course: Course, marks: set[str]) -> set[tuple[str, Hashable]]:
    questions = course.questions.filter(fingerprint__in=marks) | course.questions.filter(first_fingerprint__in=marks)
    return {
        (mark, _details(draft_of(question)))
        for question in with_parts(questions)
        for mark in (question.fingerprint, question.first_fingerprint)
    }


def _details(draft: QuestionDraft) -> Hashable:
    samples = tuple(tuple(choice.samples) for choice in draft.choices)
    return title_of(draft), draft.label, draft.bloom, tuple(clean_tags(draft.tags)), samples
