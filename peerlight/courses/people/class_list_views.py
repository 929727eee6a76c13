from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from peerlight.courses.errors import Refusal
from peerlight.courses.mail import outbox
from peerlight.courses.models import Member
from peerlight.courses.people import personal_links
from peerlight.courses.people.class_list_files import Entry, Skipped
from peerlight.courses.people.class_lists import apply_class_list, plan_class_list
from peerlight.courses.people.forms import ClassListForm
from peerlight.courses.web.access import NOBODY, TEACHERS, course_view, refuse
from peerlight.courses.web.downloads import download_table

MATCHES_AT_ONCE = 200


def _salt(member: Member) -> str:
    return f"peerlight.class-list.{member.course_id}"


@course_view(TEACHERS, locks_for=NOBODY)
def class_list(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = ClassListForm(request.POST, request.FILES) if request.method == "POST" else ClassListForm()
    if not form.is_valid():
        context = {
            "form": form,
            "waiting": personal_links.open_links(member.course_id).count(),
            "can_mail": outbox.is_set_up(),
        }
        return render(request, "peerlight/people/class_list.html", context)
    entries, skipped = form.cleaned_data["file"]
    try:
        plan = plan_class_list(member.course, entries, skipped)
    except Refusal as refusal:
        return refuse(request, refusal, request.path)
    # The rows travel with the preview, so nothing is stored until the teacher agrees.
    rows = signing.dumps([entries, skipped], salt=_salt(member), compress=True)
    context = {"plan": plan, "skipped": skipped, "rows": rows, "can_mail": outbox.is_set_up()}
    return render(request, "peerlight/people/class_list_preview.html", context)


@course_view(TEACHERS)
@require_POST
def confirm_class_list(request: HttpRequest, member: Member) -> HttpResponseBase:
    back = reverse("peerlight:roster", args=[member.course_id])
    try:
        usable, unusable = signing.loads(request.POST.get("rows", ""), salt=_salt(member))
        entries, skipped = [Entry(*row) for row in usable], [Skipped(*row) for row in unusable]
        choices = {name: name in request.POST for name in ("remove_missing", "send_links")}
        plan = apply_class_list(member.course, entries, skipped, **choices)
    except signing.BadSignature:
        return refuse(request, Refusal(_("Please upload the file again.")), back)
    except Refusal as refusal:
        return refuse(request, refusal, back)
    counts = {
        "new": len(plan.new),
        "changed": len(plan.changed),
        "removed": choices["remove_missing"] * len(plan.missing),
    }
    messages.success(request, _("Added: %(new)d. Updated: %(changed)d. Removed: %(removed)d.") % counts)
    return redirect(back)


@course_view(TEACHERS)
def send_personal_links(request: HttpRequest, member: Member) -> HttpResponseBase:
    """Downloads the links of those who have not joined, or mails them."""
    links, back = personal_links.open_links(member.course_id), reverse("peerlight:roster", args=[member.course_id])
    if request.method == "POST":
        try:
            count = personal_links.send_links(member.course, links)
        except Refusal as refusal:
            return refuse(request, refusal, back)
        sending = ngettext("Sending %(count)d email.", "Sending %(count)d emails.", count)
        messages.success(request, sending % {"count": count})
        return redirect(back)
    rows = [
        [
            link.member.name,
            link.member.student_number,
            link.member.email,
            request.build_absolute_uri(link.get_absolute_url()),
        ]
        for link in links
        if link.member
    ]
    return download_table(
        member.course, _("Links"), [[_("Name"), _("Student ID"), _("Email"), _("Link")], *rows], "csv"
    )


@course_view(TEACHERS)
def matches(request: HttpRequest, member: Member) -> HttpResponseBase:
    if request.method == "POST":
        try:
            count = personal_links.confirm_matches(
                member.course, {int(pk) for pk in request.POST.getlist("member") if pk.isdecimal()}
            )
        except Refusal as refusal:
            return refuse(request, refusal, request.path)
        done = ngettext("Matched %(count)d student.", "Matched %(count)d students.", count)
        messages.success(request, done % {"count": count})
        return redirect(request.path)
    pairs = personal_links.possible_matches(member.course)[:MATCHES_AT_ONCE]
    members = member.course.members.in_bulk([pk for pair in pairs for pk in pair])
    return render(request, "peerlight/people/matches.html", {"pairs": [(members[a], members[b]) for a, b in pairs]})
