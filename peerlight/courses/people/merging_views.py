from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.models import Member
from peerlight.courses.people.merging import merge_members, mergeable, preview_merge
from peerlight.courses.web.access import TEACHERS, course_view, refuse
from peerlight.courses.web.filters import as_number, chosen_members
from peerlight.courses.web.paging import page_of


@course_view(TEACHERS)
def merge(request: HttpRequest, member: Member, member_id: int) -> HttpResponseBase:
    students = mergeable(member.course_id).select_related("user")
    person = get_object_or_404(students, pk=member_id)
    others = students.exclude(pk=person.pk)
    if request.method != "POST":
        page = page_of(request, chosen_members(request, others).order_by("name", "pk"), 20)
        return render(request, "peerlight/people/merge.html", {"person": person, "page": page})
    chosen = request.POST.get("other", "")
    other = others.filter(pk=as_number(chosen) or 0).first()
    try:
        if other is None:
            raise Refusal(_("That place has been merged already, or is gone."))
        if "basis" not in request.POST:
            context = {"person": person, "other": other, "merge": preview_merge(person, other)}
            return render(request, "peerlight/people/merge_preview.html", context)
        kept = merge_members(person, other, request.POST["basis"]).kept
    except Refusal as refusal:
        return refuse(request, refusal, request.path)
    messages.success(request, _("The two places of %(name)s are now one.") % {"name": kept.name})
    return redirect(kept)
