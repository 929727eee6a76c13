"""Which stored results are out of date. Students' requests do nothing for the reports, so this looks for their work."""

from collections.abc import Collection

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from peerlight.courses.models import Activity, Assignment, Attempt, Course, Question, QuestionVersion
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from tmpi_curation.models.reports import CourseFigures
from tmpi_curation.reports.kinds import COUNT_COURSE, GROUP_REASONING


def courses_to_count() -> QuerySet[Course]:
    now = timezone.now()
    # Activity by activity, so that each is one look into an index.
    work = Attempt.objects.filter(activity=OuterRef("pk"), finished_at__gt=OuterRef(OuterRef("figures__as_of")))
    has_work = Exists(Activity.objects.filter(Exists(work), assignment__course=OuterRef("pk")))
    fell_due = Exists(
        Assignment.objects.filter(course=OuterRef("pk"), due_at__gt=OuterRef("figures__as_of"), due_at__lte=now)
    )
    is_new = Q(figures=None) & Exists(Activity.objects.filter(assignment__course=OuterRef("pk")))
    has_changed = Q(figures__is_stale=True) | has_work | fell_due
    return Course.objects.filter(is_new | (Q(figures__next_count_at__lte=now) & has_changed))


def questions_to_group() -> QuerySet[Question]:
    """Every answer, vote, decision and erasure refits the question's pool, which moves its time."""
    has_moved = Q(reasoning__pool_as_of=None) | Q(reasoning__pool_as_of__lt=F("pool__as_of"))
    return Question.objects.filter(has_moved, pool__isnull=False)


def mark_stale(course_id: int) -> None:
    CourseFigures.objects.filter(course_id=course_id).update(is_stale=True)


def follow_question(question: Question, previous: QuestionVersion | None) -> None:
    mark_stale(question.course_id)


def follow_roster(course: Course) -> None:
    mark_stale(course.pk)


def follow_assignment(assignment: Assignment, member_ids: Collection[int] | None) -> None:
    if member_ids is None:
        mark_stale(assignment.course_id)


def update_now(course_id: int) -> None:
    for question_id in questions_to_group().filter(course=course_id).values_list("pk", flat=True):
        enqueue(GROUP_REASONING, question_id)
    enqueue(COUNT_COURSE, course_id)


def update_under_way(course_id: int) -> Job | None:
    """Not a retry that has been put off."""
    counts = Job.objects.unfinished().filter(kind=COUNT_COURSE.name, scope=course_id)
    return counts.filter(run_after__lte=timezone.now()).first()
