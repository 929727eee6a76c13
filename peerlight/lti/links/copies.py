"""A link that turns up in another course of the same registration. That course gets a copy of the content alone.

A link's token and history show little by themselves: any student can read them in a launch, and anyone who teaches a
course can type them into a link. So the copy needs a teacher whom the two courses share, or somebody's consent.
"""

from django.db.models import QuerySet
from django.utils import timezone

from peerlight.courses.copying.content import Copies, copy_content
from peerlight.courses.models import Assignment, Role
from peerlight.courses.writes.locks import hold_course
from peerlight.lti.messages.claims import Launch
from peerlight.lti.models import CourseCopy, LmsCourse, LmsMember, Placement


def copy_placement(target: LmsCourse, originals: list[Placement], launch: Launch) -> Placement | None:
    """From the nearest of `originals` that may be copied. None while that waits for consent."""
    with hold_course(target.pk):
        history = launch.course_history

        def distance(original: Placement) -> int:
            return [*history, original.lms_course.context_id].index(original.lms_course.context_id)

        for original in sorted(originals, key=lambda each: (distance(each), -each.pk)):
            if made := target.placements.filter(token=original.token).first():
                return made
            if original.assignment is None:
                return target.placements.create(token=original.token)
            if _may_copy(original.lms_course, target, history):
                record, _created = target.origins.update_or_create(
                    source=original.lms_course, defaults={"is_allowed": True}
                )
                return target.placements.create(token=original.token, assignment=_copy(original.assignment, record))
        # Where the history does not tell, the link's author is the one to ask.
        asked = min(originals, key=lambda each: (distance(each), each.pk))
        target.origins.get_or_create(source=asked.lms_course)
        return None


def undecided() -> QuerySet[CourseCopy]:
    return CourseCopy.objects.filter(is_allowed=None).select_related("source__course", "target__course").order_by("pk")


def _teachers(lms_course: LmsCourse) -> QuerySet[LmsMember]:
    return lms_course.people.filter(member__role=Role.TEACHER, member__is_active=True)


def _may_copy(source: LmsCourse, target: LmsCourse, history: list[str]) -> bool:
    if _teachers(source).filter(subject__in=_teachers(target).values("subject")).exists():
        return True
    decision = target.origins.filter(source=source).values_list("is_allowed", flat=True).first()
    return decision if decision is not None else target.platform.trusts_copy_history and source.context_id in history


def _copy(original: Assignment, record: CourseCopy) -> Assignment:
    course = record.target.course
    if earlier := course.assignments.filter(pk=record.assignments.get(str(original.pk))).first():
        return earlier
    questions = course.questions.in_bulk(record.questions.values())
    copies = Copies(record.source.course, course)
    copies.questions = {int(old): questions[new] for old, new in record.questions.items() if new in questions}
    copy = copy_content(copies, [original]).assignments[original.pk]
    if copy.due_at and copy.due_at < timezone.now():
        # Last term's deadline would shut the new class out.
        copy.opens_at = copy.due_at = None
        copy.save()
    record.assignments[str(original.pk)] = copy.pk
    record.questions |= {str(old): new.pk for old, new in copies.questions.items()}
    record.save()
    return copy
