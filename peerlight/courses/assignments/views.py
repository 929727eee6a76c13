from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from peerlight.courses.assignments import arranging as service
from peerlight.courses.assignments.deadlines import Window, get_activity, get_assignment
from peerlight.courses.assignments.forms import AddQuestionsForm, AssignmentForm, AssignToForm
from peerlight.courses.assignments.held_keys import overlaps
from peerlight.courses.assignments.overview import finished_counts, standings_across, student_standings
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Assignment, Member
from peerlight.courses.models.activity_kinds import ACTIVITY_KINDS
from peerlight.courses.models.courses import counted
from peerlight.courses.people.membership import student_link
from peerlight.courses.questions.library.forms import SearchForm, SelectionForm
from peerlight.courses.questions.saving import assignable_questions
from peerlight.courses.web.access import EVERYONE, TEACHERS, course_view, public_url, refuse
from peerlight.courses.web.paging import page_of


@course_view(EVERYONE)
def assignment(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponseBase:
    if not member.is_staff:
        if not (standings := student_standings(member, assignment_id)):
            raise Http404
        return render(
            request,
            "peerlight/assignment_student.html",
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
    return render(request, "peerlight/assignment.html", context)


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
        service.archive_assignment(edited)
        messages.success(request, _("Assignment removed. Its questions and their answers are kept."))
        return redirect(member.course)
    form = AssignmentForm(request.POST or None, instance=edited)
    if form.is_valid():
        service.save_assignment(edited)
        if edited.key_released_at and "due_at" in form.changed_data and not Window(edited).has_closed:
            messages.warning(request, _("Students have already been shown the key. Answers from now on are marked."))
        return redirect(edited)
    return render(request, "peerlight/edit_assignment.html", {"form": form, "assignment": edited})


@course_view(TEACHERS)
def add_questions(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponseBase:
    target = get_assignment(member, assignment_id)
    form = AddQuestionsForm(service.not_yet_in(target, assignable_questions(member.course)), request.POST or None)
    if form.is_valid():
        try:
            service.add_questions(target, form.cleaned_data["questions"], form.cleaned_data["kind"])
        except Refusal as refusal:
            return refuse(request, refusal, request.path)
        return redirect(target)
    search = SearchForm(request.GET, form.available)
    context = {"form": form, "assignment": target, "search": search, "page": page_of(request, search.matches())}
    return render(request, "peerlight/add_questions.html", context)


@course_view(TEACHERS)
def assign_questions(request: HttpRequest, member: Member) -> HttpResponseBase:
    """The other way round: the questions are given, and the assignment is chosen or made here."""
    offered = SelectionForm(request.GET, assignable_questions(member.course)).chosen()
    form = AddQuestionsForm(offered, request.POST or None)
    where = AssignToForm(member.course, request.POST or None, initial={"title": request.GET.get("title")})
    if all([form.is_valid(), where.is_valid()]):
        try:
            with transaction.atomic():
                target = where.target()
                questions = service.not_yet_in(target, form.cleaned_data["questions"])
                service.add_questions(target, questions, form.cleaned_data["kind"])
        except Refusal as refusal:
            return refuse(request, refusal, request.get_full_path())
        return redirect(target)
    ticked = request.POST.getlist("questions") if form.is_bound else None
    context = {
        "form": form,
        "where": where,
        "page": page_of(request, offered.prefetch_related("tags")),
        "ticked": ticked,
    }
    return render(request, "peerlight/assign_questions.html", context)


@course_view(TEACHERS)
@require_POST
def restore_assignment(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponseBase:
    restored = get_object_or_404(member.course.assignments, pk=assignment_id)
    service.restore_assignment(restored)
    return redirect(restored)


@course_view(TEACHERS)
@require_POST
def arrange_activity(request: HttpRequest, member: Member, activity_id: int) -> HttpResponseBase:
    activity = get_activity(member, activity_id)
    if "remove" in request.POST:
        service.remove_activity(activity)
        messages.success(request, _("Removed “%s”. Any work on it is kept, and no longer counts.") % activity)
        return redirect(activity.assignment)
    service.move_activity(activity, -1 if "up" in request.POST else 1)
    return redirect(f"{activity.assignment.get_absolute_url()}#activity-{activity.pk}")
