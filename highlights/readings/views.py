"""A teacher's readings: the list, pasting, importing and revising."""

from contextlib import suppress

from django.contrib import messages
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from highlights.models import AssignedReading, Reading, Upload
from highlights.models.readings import LONG_FIELDS
from highlights.readings import importing
from highlights.readings.excerpts import with_images
from highlights.readings.forms import ImportedReadingForm, ReadingForm, UploadForm
from highlights.readings.library import get_reading, set_archived, visible_readings
from highlights.readings.passages import Passages
from highlights.readings.pdf_forms import PdfForm
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Member
from peerlight.courses.web.access import EVERYONE, NOBODY, TEACHERS, course_view, refuse
from peerlight.courses.writes.basis import Conflict, basis_of
from peerlight.formats.errors import InputError


def _described(readings: QuerySet[Reading]) -> QuerySet[Reading]:
    assigned = AssignedReading.objects.filter(
        reading=OuterRef("pk"), activity__is_removed=False, activity__assignment__is_archived=False
    )
    questions = Count("links", filter=Q(links__question__is_archived=False))
    return readings.annotate(questions=questions, is_assigned=Exists(assigned)).order_by("pk")


@course_view(EVERYONE)
def readings(request: HttpRequest, member: Member) -> HttpResponseBase:
    if not member.is_staff:
        counts = dict(member.highlights.filter(removed_at=None).order_by().values_list("reading").annotate(Count("pk")))
        rows = [(reading, counts.get(reading.pk, 0)) for reading in visible_readings(member)]
        return render(request, "peerlight/readings/readings_student.html", {"rows": rows, "has_highlights": counts})
    archived = "archived" in request.GET
    context = {
        "readings": _described(visible_readings(member).filter(is_archived=archived)),
        "archived": archived,
        "has_archived": member.course.readings.filter(is_archived=True).exists(),
        "uploads": member.course.reading_uploads.filter(state__in=[Upload.State.WORKING, Upload.State.CHOOSING]),
    }
    return render(request, "peerlight/readings/readings.html", context)


@course_view(TEACHERS, locks_for=NOBODY)
def edit_reading(request: HttpRequest, member: Member, reading_id: int | None = None) -> HttpResponseBase:
    """A new reading or a revision, from the text in the form or from a file."""
    while True:
        # Another teacher saved while this text was being parsed, so the form is checked again against their version.
        with suppress(Conflict):
            return _edit(request, member, reading_id)


def _edit(request: HttpRequest, member: Member, reading_id: int | None) -> HttpResponseBase:
    reading = get_reading(member, reading_id, *LONG_FIELDS) if reading_id else Reading(course=member.course)
    is_upload, loaded = "upload" in request.POST, basis_of(reading.editable)
    sent = (request.POST, request.FILES) if is_upload else (None, None)
    upload_form = UploadForm(*sent, initial={"text_basis": importing.text_basis(reading)})
    form_class = ImportedReadingForm if reading.is_imported else ReadingForm
    form = form_class(None if is_upload else request.POST or None, instance=reading, initial={"text": reading.source})
    try:
        if upload_form.is_valid():
            file, basis = upload_form.cleaned_data["file"], upload_form.cleaned_data["text_basis"]
            return redirect(importing.start_upload(member.course, file, reading if reading_id else None, basis))
        if form.is_valid():
            for note in importing.save_pasted(reading, form.cleaned_data["text"], loaded)[:10]:
                messages.warning(request, note.reason)
            messages.success(request, _("Reading saved."))
            return redirect(reading)
    except InputError as error:
        (upload_form if is_upload else form).add_error("file" if is_upload else "text", str(error))
    context = {
        "reading": reading,
        "form": form,
        "upload_form": upload_form,
        "text": _with_edit_links(reading) if reading.is_imported else "",
        "revisions": reading.revisions.defer(*LONG_FIELDS) if reading_id else (),
    }
    return render(request, "peerlight/readings/edit_reading.html", context)


def _with_edit_links(reading: Reading) -> SafeString:
    passages = Passages(reading)
    for passage in passages.all:
        address = reverse("peerlight:edit_passage", args=[reading.course_id, reading.pk, passage.number])
        attributes = {
            "id": f"passage-{passage.number}",
            "class": "edit-passage",
            "href": f"{address}?{urlencode({'basis': passage.basis})}",
            "aria-label": _("Edit “%(opening)s”") % {"opening": Truncator(passage.text).chars(40)},
        }
        passage.element.append(link := passage.element.makeelement("a", attributes))
        link.text = _("Edit")
    return with_images(passages.html(), reading.course_id)


@course_view(TEACHERS)
@require_POST
def archive_reading(request: HttpRequest, member: Member, reading_id: int) -> HttpResponseBase:
    set_archived(get_reading(member, reading_id), "restore" not in request.POST)
    return redirect("peerlight:readings", member.course_id)


@course_view(TEACHERS)
def upload(request: HttpRequest, member: Member, upload_id: int) -> HttpResponseBase:
    shown = get_object_or_404(member.course.reading_uploads, pk=upload_id)
    if "discard" in request.POST:
        importing.discard_upload(shown)
        return redirect("peerlight:readings", member.course_id)
    pdf_form = PdfForm(shown, request.POST or None) if shown.pdf_survey else None
    if pdf_form and pdf_form.is_valid() and (shown.revises or pdf_form.choice != pdf_form.stored):
        importing.choose_from_pdf(shown, pdf_form.choice)
        return redirect(shown)
    if request.method == "POST" and not (pdf_form and pdf_form.errors):
        positions = [int(each) for each in request.POST.getlist("section") if each.isdecimal() and len(each) < 6]
        try:
            importing.choose_sections(shown, positions, revise_namesakes="revise" in request.POST)
        except Refusal as refusal:
            return refuse(request, refusal, shown)
        return redirect(shown)
    job = importing.follow_upload(shown)
    chosen = [shown.outline[position] for position in shown.chosen] or shown.outline
    left_out = {section["title"] for section in shown.outline} - {section["title"] for section in chosen}
    context = {
        "job": job,
        "upload": shown,
        "pdf_form": pdf_form,
        "sections": [{**section, "position": position} for position, section in enumerate(shown.outline)],
        "has_namesakes": any(section["has_namesake"] for section in shown.outline),
        "is_same_file": any(section.get("is_same_file") for section in shown.outline),
        "readings": _described(visible_readings(member).filter(pk__in=shown.reading_ids)),
        "ticks_all": len({section["chapter"] for section in chosen}) == 1,
        "notes": [note for note in shown.notes if note["where"] not in left_out],
    }
    return render(request, "peerlight/readings/upload.html", context)
