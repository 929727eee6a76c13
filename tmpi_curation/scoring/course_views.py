"""A course's pages: its reference text, and what distinguishes its convincing explanations."""

from contextlib import nullcontext

from django.contrib import messages
from django.db.models.functions import Length, Substr
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.models import Member, ReferenceText
from peerlight.courses.web.access import NOBODY, STAFF, TEACHERS, course_view, refuse, writing_as
from peerlight.courses.web.paging import page_of
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from tmpi_curation.kinds import REFIT_COURSE
from tmpi_curation.models import CourseTraits, HintProfile
from tmpi_curation.scoring.forms import ReferenceTextForm
from tmpi_curation.scoring.reference import GIVEN, basis_of_given, given_texts
from tmpi_curation.scoring.wording import TRAITS


@course_view(TEACHERS, locks_for=NOBODY)
def reference_text(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = ReferenceTextForm(None if "remove" in request.POST else request.POST or None, request.FILES or None)
    form.full_clean()  # before the lock, since it reads the file
    with writing_as(member) if request.method == "POST" else nullcontext():
        return _reference_text(request, member, form)


def _reference_text(request: HttpRequest, member: Member, form: ReferenceTextForm) -> HttpResponseBase:
    given = given_texts(member.course_id)
    basis = basis_of_given(member.course_id)
    is_stale = request.POST.get("basis", basis) != basis
    if "remove" in request.POST:
        if is_stale:
            return refuse(
                request,
                Refusal(_("These texts were changed elsewhere, so nothing was removed. Check the list first.")),
                request.path,
            )
        given.filter(source=GIVEN + request.POST["remove"].replace("\0", "")).delete()
        messages.success(request, _("Removed."))
        return redirect(request.path)
    if form.is_valid():
        source, text = GIVEN + form.cleaned_data["name"], form.cleaned_data["text"]
        if not (is_stale and given.filter(source=source).exclude(text=text).exists()):
            ReferenceText.objects.update_or_create(course_id=member.course_id, source=source, defaults={"text": text})
            messages.success(request, _("Saved. The next retraining will use it."))
            return redirect(request.path)
        form.add_error("name", _("The list above has changed, and has a text of this name. Save again to replace it."))
    context = {
        "basis": basis,
        "form": form,
        "texts": given.values(name=Substr("source", len(GIVEN) + 1), size=Length("text"), start=Substr("text", 1, 200)),
        "readings": member.course.reference_texts.exclude(source__startswith=GIVEN).count(),
    }
    return render(request, "peerlight/scoring/reference_text.html", context)


@course_view(STAFF)
def convincing(request: HttpRequest, member: Member) -> HttpResponseBase:
    if request.method == "POST":
        enqueue(REFIT_COURSE, member.course_id)
        return redirect(request.path)
    stored = CourseTraits.objects.filter(course_id=member.course_id).first()
    findings = stored.findings if stored else None
    traits = [trait | {"title": TRAITS[trait["code"]]} for trait in findings["traits"]] if findings else []
    profiles = HintProfile.objects.filter(question__course_id=member.course_id, profile__terms__0__isnull=False)
    context = {
        "stored": stored,
        "findings": findings,
        "clear": [trait for trait in traits if trait["is_clear"]],
        "unclear": [trait for trait in traits if not trait["is_clear"]],
        "page": page_of(request, profiles.select_related("question").order_by("-pk")),
        "job": Job.objects.unfinished().filter(kind=REFIT_COURSE.name, scope=member.course_id).first(),
    }
    return render(request, "peerlight/scoring/convincing.html", context)
