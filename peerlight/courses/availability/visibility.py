"""Which assignments and activities a member can see."""

from django.db.models import OuterRef, QuerySet, Subquery, Value
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from peerlight.courses.models import Activity, Assignment, Extension, Member
from peerlight.courses.models.activity_kinds import ACTIVITY_KINDS, ActivityKind
from peerlight.courses.models.lookups import one_or_none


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


def get_activity(member: Member, activity_id: int, *kinds: ActivityKind) -> Activity:
    """One of `visible_activities`, and of any kind if none is named.

    Each of a student's requests comes here, and Django takes longer to build those filters than to load the row.
    """
    activity = one_or_none(
        Activity.objects.select_related("assignment", "question__latest").filter(pk=activity_id).order_by()
    )
    if not activity or not _is_visible(activity, member) or (kinds and activity.behaviour not in kinds):
        raise Http404
    activity.reader_id, activity.extra_hours = member.pk, member.extra_hours
    return activity


def _is_visible(activity: Activity, member: Member) -> bool:
    assignment = activity.assignment
    if assignment.course_id != member.course_id or assignment.is_archived:
        return False
    is_given = assignment.is_published and assignment.has_opened
    return not activity.is_removed and activity.kind in ACTIVITY_KINDS and (member.is_staff or is_given)
