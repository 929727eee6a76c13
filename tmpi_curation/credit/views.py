from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from peerlight.courses.errors import Refusal
from peerlight.courses.models import Attempt, Member
from peerlight.courses.models.grades import MAX_REASON
from peerlight.courses.web.access import STAFF, TEACHERS, course_view, refuse
from peerlight.courses.web.filters import as_number, number_in
from peerlight.courses.web.forms import Form
from peerlight.courses.web.paging import page_of
from tmpi_curation.credit import rulings
from tmpi_curation.credit.earning import Status

PAGE_SIZE = 100


class RulingForm(Form):
    reason = forms.CharField(label=_("Reason, for the record (optional)"), max_length=MAX_REASON, required=False)


@course_view(STAFF)
def listing(request: HttpRequest, member: Member) -> HttpResponseBase:
    assignment_id = number_in(request, "assignment")
    attempts = rulings.in_question(member, assignment_id)
    sizes = dict(attempts.order_by().values_list("credit").annotate(size=Count("pk")))
    chosen = show if (show := request.GET.get("show")) in rulings.LISTS else Attempt.Credit.MISSING.value
    page = page_of(request, attempts.filter(credit=chosen), PAGE_SIZE)
    context: dict[str, Any] = {
        "page": page,
        "rows": [(attempt, Status(attempt).why, rulings.basis_of_credit(attempt)) for attempt in page],
        "lists": [(credit.value, title, sizes.get(credit, 0)) for credit, title in rulings.LISTS.items()],
        "chosen": chosen,
        "assignment": member.course.assignments.filter(pk=assignment_id).first() if assignment_id else None,
        "form": RulingForm(),
    }
    return render(request, "peerlight/credit/list.html", context)


@course_view(TEACHERS)
@require_POST
def decide(request: HttpRequest, member: Member) -> HttpResponseBase:
    back, form = request.POST.get("next", ""), RulingForm(request.POST)
    if not back.startswith("/") or not url_has_allowed_host_and_scheme(back, None):
        back = request.path.removesuffix("decide/")
    ticked = [pk for pk in map(as_number, request.POST.getlist("attempt")) if pk]
    try:
        if not ticked or request.POST.get("credit") not in ("granted", "withheld"):
            raise Refusal(_("Tick some explanations first."))
        if not form.is_valid():
            raise Refusal(form.errors["reason"][0])
        grants, basis = request.POST["credit"] == "granted", ",".join(request.POST.getlist("basis"))
        count = rulings.rule(member, ticked, grants=grants, basis=basis, **form.cleaned_data)
    except Refusal as refusal:
        return refuse(request, refusal, back)
    if grants:
        done = ngettext("Credit granted for %(count)d answer.", "Credit granted for %(count)d answers.", count)
    else:
        done = ngettext("Credit withheld for %(count)d answer.", "Credit withheld for %(count)d answers.", count)
    messages.success(request, done % {"count": count})
    return HttpResponseRedirect(back)
