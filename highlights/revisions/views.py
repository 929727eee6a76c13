from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from highlights.models.readings import LONG_FIELDS
from highlights.readings.excerpts import with_images
from highlights.readings.forms import PassageForm
from highlights.readings.importing import text_basis
from highlights.readings.library import get_reading
from highlights.readings.passages import Passages
from highlights.revisions import changing
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Member
from peerlight.courses.web.access import NOBODY, TEACHERS, course_view, refuse
from peerlight.courses.writes.basis import Conflict

DIFFERENCES_SHOWN = 20


@course_view(TEACHERS, locks_for=NOBODY)
def edit_passage(request: HttpRequest, member: Member, reading_id: int, number: int) -> HttpResponseBase:
    reading, basis = get_reading(member, reading_id, "html"), request.POST.get("basis") or request.GET.get("basis", "")
    form, passages, has_conflict = PassageForm(request.POST or None), Passages(reading), False
    passage = passages.find(number, basis) if basis else changing.get_passage(passages, number)
    if form.is_valid():
        try:
            number = changing.edit_passage(reading.pk, number, form.cleaned_data["text"], basis)
        except Conflict as conflict:
            basis, has_conflict = conflict.basis, True
            form.add_error("text", _("This was changed elsewhere. The newer value is shown above."))
        except Refusal as refusal:
            form.add_error("text", str(refusal))
        else:
            messages.success(request, _("Reading saved."))
            return redirect(
                reverse("peerlight:edit_reading", args=[member.course_id, reading.pk]) + f"#passage-{number}"
            )
    elif passage and not form.is_bound:
        form.initial["text"], basis = passage.text, passage.basis
    shown = with_images(passage.html, member.course_id) if passage else ""
    context = {"reading": reading, "form": form, "basis": basis, "shown": shown, "has_conflict": has_conflict}
    return render(request, "peerlight/readings/edit_passage.html", context)


@course_view(TEACHERS, locks_for=NOBODY)
def revision(request: HttpRequest, member: Member, reading_id: int, revision_id: int) -> HttpResponseBase:
    reading = get_reading(member, reading_id, *LONG_FIELDS)
    shown = get_object_or_404(reading.revisions, pk=revision_id)
    if request.method == "POST":
        try:
            changing.restore(shown, request.POST.get("basis", ""))
        except Refusal as refusal:
            return refuse(request, refusal, request.path)
        messages.success(request, _("The earlier text is back, with its highlights."))
        return redirect(reading)
    differences = changing.differences(shown, reading)
    context = {
        "reading": reading,
        "revision": shown,
        "text": with_images(shown.html, member.course_id),
        "basis": text_basis(reading),
        "differences": differences[:DIFFERENCES_SHOWN],
        "further": len(differences[DIFFERENCES_SHOWN:]),
    }
    return render(request, "peerlight/readings/revision.html", context)
