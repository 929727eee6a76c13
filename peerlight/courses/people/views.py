from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from peerlight.courses.errors import Refusal
from peerlight.courses.grading.gradebook import Gradebook
from peerlight.courses.models import Member, Role, Section
from peerlight.courses.models.courses import counted
from peerlight.courses.people import membership, personal_links
from peerlight.courses.people.forms import MemberForm, SectionForm
from peerlight.courses.people.merging import mergeable
from peerlight.courses.web.access import STAFF, TEACHERS, course_view, refuse
from peerlight.courses.web.filters import chosen_members
from peerlight.courses.web.paging import page_of
from peerlight.courses.writes.basis import Conflict, basis_of, merge


@course_view(STAFF)
def people(request: HttpRequest, member: Member) -> HttpResponseBase:
    members = chosen_members(request, member.course.members.select_related("section", "personal_link"))
    invitations = membership.open_invitations().filter(course=member.course, member=None).order_by("pk")
    context = {
        "page": page_of(request, members.order_by("-is_active", "-role", "name", "pk")),
        "sections": member.course.sections.all(),
        "matches": len(personal_links.possible_matches(member.course)) if member.is_teacher else 0,
        "student_link": membership.student_link(member.course_id),
        "staff_links": invitations.exclude(role=Role.STUDENT) if member.is_teacher else [],
    }
    return render(request, "peerlight/people/people.html", context)


@course_view(STAFF)
def person(request: HttpRequest, member: Member, member_id: int) -> HttpResponseBase:
    shown = get_object_or_404(member.course.members.select_related("user", "section"), pk=member_id)
    form = MemberForm(shown, request.POST or None) if member.is_teacher else None
    if form and form.is_valid():
        try:
            membership.update_member(shown, **form.cleaned_data)
        except Refusal as refusal:
            return refuse(request, refusal, shown)
        messages.success(request, _("Saved the change for %s.") % shown.name)
        return redirect(shown)
    context = {
        "person": shown,
        "form": form,
        "can_merge": mergeable(member.course_id).filter(pk=shown.pk).exists(),
        "roles": {
            Role.STUDENT: _("Make them a student"),
            Role.ASSISTANT: _("Make them an assistant"),
            Role.TEACHER: _("Make them a teacher"),
        }.items(),
        "line": None if shown.is_staff else Gradebook(member.course).line(shown),
        # It lets its holder take the place, so assistants do not see it.
        "personal_link": membership.open_invitations().filter(member=shown).first() if member.is_teacher else None,
    }
    return render(request, "peerlight/people/person.html", context)


@course_view(TEACHERS)
def sections(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = SectionForm(request.POST or None)
    if request.method == "POST":
        chosen = request.POST.get("section", "")
        section = (
            get_object_or_404(member.course.sections, pk=chosen)
            if chosen.isdecimal()
            else Section(course=member.course)
        )
        if section.pk and "remove" in request.POST:
            section.delete()
            return redirect(request.path)
        if form.is_valid():
            try:
                section.name = merge(request.POST.get("basis"), form.cleaned_data, {"name": section.name})["name"]
                membership.save_section(section)
            except Conflict as conflict:
                said = _("This section has been renamed “%(newer)s” elsewhere. To call it “%(sent)s”, rename it again.")
                return refuse(
                    request, Refusal(said % {"newer": section.name, "sent": conflict.sent["name"]}), request.path
                )
            except Refusal as refusal:
                return refuse(request, refusal, request.path)
            return redirect(request.path)
    rows = member.course.sections.annotate(size=Count("members", filter=counted("members"))).order_by("name")
    return render(
        request,
        "peerlight/people/sections.html",
        {"sections": [(row, basis_of({"name": row.name})) for row in rows], "form": form},
    )


@course_view(TEACHERS)
@require_POST
def change_member(request: HttpRequest, member: Member, member_id: int) -> HttpResponseBase:
    person = get_object_or_404(member.course.members, pk=member_id)
    action = request.POST.get("action", "")
    if action not in (*Role.values, "remove", "restore"):
        raise Http404
    try:
        # Only what the button says, since the page may be older than a removal.
        changes = {"role": action} if action in Role.values else {"is_active": action == "restore"}
        membership.update_member(person, **changes)
    except Refusal as refusal:
        return refuse(request, refusal, person)
    messages.success(request, _("Saved the change for %s.") % person.name)
    return redirect("peerlight:home" if person == member else person)
