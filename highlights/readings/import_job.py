"""Reading an uploaded file. A book is read twice: once for its outline, and again for the sections chosen from it."""

from contextlib import suppress
from dataclasses import asdict

from django.utils.translation import gettext as _

from highlights.models import Upload
from highlights.readings.editions import find_namesake, is_same_file
from highlights.readings.importing import new_reading, record_upload, save_section
from peerlight.courses.writes.basis import Conflict
from peerlight.formats.documents.model import Document
from peerlight.formats.documents.pdf_model import OnlyAnswers, PdfChoice, format_pages
from peerlight.formats.documents.recognition import read_upload
from peerlight.formats.documents.trees import parse_html, text_of
from peerlight.formats.errors import InputError
from peerlight.jobs.models import Job

# Of the progress bar, for reading the file. The rest is for saving its sections.
READING_SHARE = 0.6


def import_upload(job: Job) -> None:
    # The teacher may discard it at any point.
    with suppress(Upload.DoesNotExist):
        _import(Upload.objects.get(pk=job.scope, state=Upload.State.WORKING), job)


def _import(upload: Upload, job: Job) -> None:
    def report(share: float) -> None:
        if READING_SHARE * share >= job.progress + 0.02:
            job.report(READING_SHARE * share)

    try:
        with upload.file.open("rb") as file:
            document = read_upload(upload.name, file.read(), report, PdfChoice(**upload.pdf_choice or {}))
        if not upload.chosen:
            _outline(upload, document)
        _save_chosen(upload, document, job)
    except InputError as error:
        upload.state, upload.error = Upload.State.FAILED, str(error)
        if isinstance(error, OnlyAnswers):
            # The teacher may well mean to hand out the solutions.
            upload.state, upload.outline, upload.pdf_survey = Upload.State.CHOOSING, [], asdict(error.survey)
    else:
        upload.state, upload.error = Upload.State.DONE if upload.chosen else Upload.State.CHOOSING, ""
    record_upload(upload, "state", "error", "outline", "chosen", "notes", "pdf_survey")
    if upload.state != Upload.State.CHOOSING:
        upload.file.delete(save=False)
        Upload.objects.filter(pk=upload.pk).update(file="")


def _outline(upload: Upload, document: Document) -> None:
    """Also makes the choice, where there is only one to make."""
    upload.notes = [asdict(note) for note in document.notes]
    namesakes = [find_namesake(upload.course, document, section) for section in document.sections]
    has_come_before = is_same_file(namesakes, upload.name)
    upload.outline = [
        {
            "title": section.title,
            "chapter": section.chapter,
            "words": len(text_of(parse_html(f"<div>{section.html}</div>", upload.name)).split()),
            "questions": len(section.questions),
            "pages": format_pages(page.number for page in section.pages),
            "has_namesake": namesake is not None,
            "is_same_file": namesake is not None and has_come_before,
        }
        for section, namesake in zip(document.sections, namesakes, strict=True)
    ]
    upload.pdf_survey = asdict(document.pdf) if document.pdf else None
    if upload.pdf_choice is None and document.pdf and (document.pdf.page_count > 1 or document.pdf.answers):
        return
    if upload.revises:
        same = [position for position, each in enumerate(document.sections) if each.title == upload.revises.title]
        upload.chosen = [0] if len(document.sections) == 1 else same
        if len(upload.chosen) != 1:
            problem = _("It has several sections, and not exactly one is called “%(title)s”. Paste the text instead.")
            raise InputError(problem % {"title": upload.revises.title}, upload.name)
    elif len(upload.outline) == 1 and not upload.outline[0]["has_namesake"]:
        upload.chosen = [0]


def _save_chosen(upload: Upload, document: Document, job: Job) -> None:
    """A section at a time, so that a long book never holds up a class's answers. A second try carries on."""

    def report(share: float) -> None:
        job.report(READING_SHARE + (1 - READING_SHARE) * (len(upload.reading_ids) + share) / len(upload.chosen))

    for position in upload.chosen[len(upload.reading_ids) :]:
        section = document.sections[position]
        namesake = find_namesake(upload.course, document, section) if upload.revises_namesakes else None
        reading = upload.revises or (namesake.reading if namesake else new_reading(upload.course, section))
        try:
            save_section(reading, section, upload=upload, progress=report)
        except Conflict as conflict:
            problem = _("“%(title)s” was edited in the meantime, so it was not replaced. Check it, and import again.")
            raise InputError(problem % {"title": reading.title}, upload.name) from conflict
        report(0)
