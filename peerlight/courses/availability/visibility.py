"""Which assignments and activities a member can see."""

from django.db.models import Func, IntegerField, OuterRef, Q, QuerySet, Subquery, Value
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from peerlight.courses.models import Activity, Assignment, Extension, Member
from peerlight.courses.models.activity_kinds import ACTIVITY_KINDS, ActivityKind


def visible_assignments(member: Member) -> QuerySet[Assignment]:
    assignments = Assignment.objects.filter(course_id=member.course_id, is_archived=False)
    return assignments if member.is_staff else assignments.filter(is_published=True)


def given_activities(course_id: int) -> QuerySet[Activity]:
    """Those that the course's students can see."""
    published = _activities(course_id).filter(assignment__is_published=True)
    return published.exclude(assignment__opens_at__gt=timezone.now())


def _activities(course_id: int) -> QuerySet[Activity]:
    return Activity.objects.filter(
        assignment__course_id=course_id, assignment__is_archived=False, is_removed=False, kind__in=list(ACTIVITY_KINDS)
    )


def visible_activities(member: Member) -> QuerySet[Activity]:
    """With what the student's pages need, and their extension, in one query."""
    activities = _activities(member.course_id) if member.is_staff else given_activities(member.course_id)
    extension = Extension.objects.filter(assignment=OuterRef("assignment"), member_id=member.pk or 0).values("due_at")
    terms = {"extended_to": Subquery(extension), "extra_hours": Value(member.extra_hours)}
    return activities.select_related("assignment", "question__latest").annotate(**terms)


def get_assignment(member: Member, assignment_id: int) -> Assignment:
    return get_object_or_404(visible_assignments(member), pk=assignment_id)


def get_activity(member: Member, activity_id: int, *kinds: ActivityKind, related: tuple[str, ...] = ()) -> Activity:
    """One of `visible_activities`, and of any kind if none is named. It is `number` of its assignment's `total`."""
    siblings = Activity.objects.filter(assignment=OuterRef("assignment"), is_removed=False).order_by()
    count = siblings.annotate(count=Func("pk", function="COUNT", output_field=IntegerField())).values("count")
    before = Q(position__lt=OuterRef("position")) | Q(position=OuterRef("position"), pk__lte=OuterRef("pk"))
    place = {"number": Subquery(count.filter(before)), "total": Subquery(count)}
    activities = visible_activities(member).select_related("assignment", *related).annotate(**place)
    activity = get_object_or_404(activities, pk=activity_id)
    if kinds and activity.kind not in (kind.name for kind in kinds):
        raise Http404
    return activity
