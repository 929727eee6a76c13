from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from peerlight.courses.assignments import arranging
from peerlight.courses.assignments.forms import AssignmentForm
from peerlight.courses.assignments.overview import finished_counts, standings_across, student_standings
from peerlight.courses.availability.deadlines import Window
from peerlight.courses.availability.held_keys import overlaps
from peerlight.courses.availability.visibility import get_activity, get_assignment
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Assignment, Member
from peerlight.courses.models.activity_kinds import ACTIVITY_KINDS
from peerlight.courses.models.courses import counted
from peerlight.courses.people.membership import student_link
from peerlight.courses.web.access import EVERYONE, TEACHERS, course_view, public_url


@course_view(EVERYONE)
def assignment(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponseBase:
    if not member.is_staff:
        if not (standings := student_standings(member, assignment_id)):
            raise Http404
        return render(
            request,
            "peerlight/assignments/assignment_student.html",
            {"standing": standings[0], "assignment": standings[0].assignment},
        )
    shown = get_assignment(member, assignment_id)
    activities = list(shown.live_activities())
    finished = finished_counts(activities)
    context = {
        "assignment": shown,
        "activities": [(activity, finished.get(activity.pk, 0)) for activity in activities],
        "students": member.course.members.filter(counted()).count(),
        "link": _link_for_students(request, shown),
        "overlaps": overlaps(shown),
        "other_kinds": [kind for kind in ACTIVITY_KINDS.values() if not kind.asks_a_question],
    }
    return render(request, "peerlight/assignments/assignment.html", context)


def _link_for_students(request: HttpRequest, shown: Assignment) -> str:
    """By way of the class's link while that is on, so that it also serves those who have not joined."""
    invitation = student_link(shown.course_id)
    path = f"{invitation.get_absolute_url()}?assignment={shown.pk}" if invitation else shown.get_absolute_url()
    return public_url(request, path)


@course_view(EVERYONE)
def continue_assignment(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponseBase:
    """Leads to the first activity still to do, so that a finished one need not work out what comes next."""
    standing = next(iter([] if member.is_staff else standings_across([member], assignment_id)), None)
    if standing and standing.next_activity and not standing.window.has_closed:
        return redirect(standing.next_activity)
    return redirect(get_assignment(member, assignment_id))


@course_view(TEACHERS)
def edit_assignment(request: HttpRequest, member: Member, assignment_id: int | None = None) -> HttpResponseBase:
    edited = get_assignment(member, assignment_id) if assignment_id else Assignment(course=member.course)
    if edited.pk and "archive" in request.POST:
        arranging.archive_assignment(edited)
        messages.success(request, _("Assignment removed. Its questions and their answers are kept."))
        return redirect(member.course)
    form = AssignmentForm(request.POST or None, instance=edited)
    if form.is_valid():
        try:
            arranging.save_assignment(edited)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            if edited.key_released_at and "due_at" in form.changed_data and not Window(edited).has_closed:
                messages.warning(
                    request, _("Students have already been shown the key. Answers from now on are marked.")
                )
            return redirect(edited)
    return render(request, "peerlight/assignments/edit_assignment.html", {"form": form, "assignment": edited})


@course_view(TEACHERS)
@require_POST
def restore_assignment(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponseBase:
    restored = get_object_or_404(member.course.assignments, pk=assignment_id)
    arranging.restore_assignment(restored)
    return redirect(restored)


@course_view(TEACHERS)
@require_POST
def arrange_activity(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    activity = get_activity(member, activity_id)
    if "remove" in request.POST:
        arranging.remove_activity(activity)
        messages.success(request, _("Removed “%s”. Any work on it is kept, and no longer counts.") % activity)
        return redirect(activity.assignment)
    arranging.move_activity(activity, -1 if "up" in request.POST else 1)
    return redirect(f"{activity.assignment.get_absolute_url()}#activity-{activity.pk}")
