"""Which questions of a file, or of another course, a course has already.

Twins have the same fingerprint, since students see the same in them, and differ in names, tags, level or samples.
A course needs as many of them as the source has. They are counted, because their details may have been edited since.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence

from django.db.models import Count, F, Q

from peerlight.courses.models import Course, QuestionVersion
from peerlight.courses.questions.saving import QuestionDraft, draft_of, title_of, with_parts
from peerlight.formats.banks import reasons
from peerlight.formats.banks.from_markdown import fingerprint
from peerlight.formats.banks.model import Bank, Origin, Remark, clean_tags
from peerlight.formats.banks.recognising_again import ANY_EXPLANATION, bare_wording


def marks_of(course: Course, bank: Bank, progress: Callable[[float], None] = lambda share: None) -> list[str]:
    """Each question's fingerprint, or that under which the course has it: in the file's order, or read less well.

    The bank gains a warning for each of the latter.
    """
    held, old, marks = count_held(course), _OldReadings(course), []
    for done, (question, origin) in enumerate(zip(bank.questions, bank.origins, strict=True)):
        progress(done / len(bank.questions))
        own = [fingerprint(draft) for draft in (question, origin.unshuffled) if draft]
        mark = next((each for each in own if each in held), "")
        if not mark and (mark := old.find(origin.unshuffled or question, origin)):
            bank.warnings.append(Remark(origin.where, reasons.READ_BEFORE))
        marks.append(mark or own[0])
    return marks


class _OldReadings:
    """The course's questions that have one, by their bare wording on arrival and now."""

    def __init__(self, course: Course) -> None:
        # Each with its key's positions, unless an edit may have moved those.
        self.marks: defaultdict[str, list[tuple[str, list[int] | None]]] = defaultdict(list)
        versions = QuestionVersion.objects.filter(question__course=course, question__has_old_reading=True)
        keys = set(
            course.questions.filter(has_old_reading=True, choices__is_correct=True).values_list("choices", flat=True)
        )
        for version in versions.filter(Q(number=1) | Q(question__latest=F("pk"))).select_related("question"):
            question, texts = version.question, [option.text for option in version.option_list]
            key = [position for position, option in enumerate(version.option_list) if option.id in keys]
            is_edited = question.fingerprint != question.first_fingerprint
            entry = question.first_fingerprint, None if is_edited and version.number == 1 else key
            for explanation in (version.expert_explanation, ANY_EXPLANATION):
                self.marks[bare_wording([version.stem, explanation, *texts])].append(entry)

    def find(self, draft: QuestionDraft, origin: Origin) -> str:
        key = [position for position, choice in enumerate(draft.choices) if choice.is_correct]
        for texts in filter(None, (draft.texts, origin.literal) if self.marks else ()):
            for mark, old_key in self.marks.get(bare_wording(texts), ()):
                if origin.key_may_differ or old_key in (key, None):
                    return mark
        return ""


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
    # The version that read these kept only the first of a file's twins.
    joined = set(course.questions.filter(has_old_reading=True).values_list("first_fingerprint", flat=True))
    for position, (draft, mark) in enumerate(zip(drafts, marks, strict=True)):
        twins[mark].setdefault(_details(draft) if sizes[mark] > 1 and mark not in joined else None, position)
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
