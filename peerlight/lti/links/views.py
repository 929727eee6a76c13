"""A teacher chooses, or makes, what a link in the LMS leads to. A lone question or reading is an assignment of one."""

from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from peerlight.courses.assignments.arranging import add_questions, assignable_questions
from peerlight.courses.assignments.forms import question_kinds
from peerlight.courses.availability.visibility import get_assignment, visible_assignments
from peerlight.courses.models import Assignment, Member
from peerlight.courses.models.activity_kinds import ACTIVITY_KINDS
from peerlight.courses.web.access import TEACHERS, course_view, public_url
from peerlight.courses.web.filters import as_number, search_words
from peerlight.courses.web.paging import page_of
from peerlight.courses.writes.repeated_forms import marked
from peerlight.lti.links import placing
from peerlight.lti.links.placing import CHOOSING
from peerlight.lti.models import CourseCopy

# The assignment that was made to hold something new, and that takes its title once placed.
UNNAMED = "peerlight_lti_unnamed"


@course_view(TEACHERS)
def choose(request: HttpRequest, member: Member) -> HttpResponseBase:
    choosing = placing.Choosing.of(request)
    if choosing is None:
        return redirect(member.course)
    if "new" in request.POST:
        return _make_new(request, member, choosing)
    if request.method == "POST":
        return _place(request, member, choosing)
    questions = assignable_questions(member.course).filter(title__icontains=search_words(request)).order_by("-pk")
    context = {
        "choosing": choosing,
        "assignments": visible_assignments(member).filter(activities__is_removed=False).distinct(),
        "page": page_of(request, questions, 20),
        "asks_questions": bool(question_kinds()),
        "other_kinds": [kind for kind in ACTIVITY_KINDS.values() if not kind.asks_a_question],
    }
    return render(request, "peerlight/lti/choose.html", context)


def _make_new(request: HttpRequest, member: Member, choosing: placing.Choosing) -> HttpResponseBase:
    kind = ACTIVITY_KINDS.get(str(request.POST["new"]))
    holder = visible_assignments(member).filter(pk=request.session.get(UNNAMED, 0), activities=None).first()
    holder = holder or member.course.assignments.create(title=choosing.title or _("New activity"))
    request.session[UNNAMED] = holder.pk
    return redirect((kind and kind.add_url_name) or "peerlight:write_question", member.course_id, holder.pk)


@transaction.atomic
def _chosen(request: HttpRequest, member: Member) -> Assignment | None:
    """None stands for the course's page."""
    what, _colon, number = request.POST.get("place", "").partition(":")
    if what == "course":
        return None
    if as_number(number) is None:
        raise Http404
    if what == "question" and question_kinds():
        question = get_object_or_404(assignable_questions(member.course), pk=number)
        assignment = member.course.assignments.create(title=question.title)
        add_questions(assignment, [question], question_kinds()[0][0])
        return assignment
    assignment = get_assignment(member, int(number))
    is_unnamed = assignment.pk == request.session.get(UNNAMED) and assignment.title == _("New activity")
    if is_unnamed and (first := assignment.live_activities().first()):
        assignment.title = str(first)
        assignment.save(update_fields=["title"])
    return assignment


def _place(request: HttpRequest, member: Member, choosing: placing.Choosing) -> HttpResponseBase:
    placement = member.course.lms.placement_for(_chosen(request, member))
    with_column = choosing.offers_column and "column" in request.POST
    del request.session[CHOOSING]
    if not choosing.return_url:
        placing.point_link(choosing, placement, with_column=with_column)
        messages.success(request, _("Students who open this link now come here."))
        return redirect(placement.assignment or member.course)
    launch_url = public_url(request, reverse("peerlight:lti_launch"))
    token = placing.deep_link_response(choosing, placement, launch_url, with_column=with_column)
    page = render(request, "peerlight/lti/return.html", {"url": choosing.return_url, "token": token})
    return marked(page, is_done=True)


def decide_copy(request: HttpRequest, copies: QuerySet[CourseCopy]) -> None:
    number, is_allowed = request.POST.get("copy", ""), "allow" in request.POST
    if not copies.filter(pk=as_number(number) or 0).update(is_allowed=is_allowed):
        raise Http404
    messages.success(request, _("That course's links now work.") if is_allowed else _("Nothing will be copied."))
