"""Pasted text and imported sections become readings, with their exercises as questions."""

import re
from collections.abc import Iterable
from dataclasses import asdict
from datetime import timedelta
from functools import partial

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from highlights.kinds import IMPORT_READING
from highlights.models import Reading, Upload
from highlights.pages.storing import store_pages
from highlights.readings.exercises import add_exercises
from highlights.readings.library import saving_text
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Course
from peerlight.courses.questions.images import store_image
from peerlight.courses.writes.basis import basis_of, require_current
from peerlight.courses.writes.locks import hold_course
from peerlight.formats.documents import limits
from peerlight.formats.documents.model import Note, Progress, Section
from peerlight.formats.documents.pdf_model import PdfChoice
from peerlight.formats.documents.recognition import read_pasted
from peerlight.formats.errors import InputError
from peerlight.formats.markup import stored_images
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue

UPLOADS_KEPT = timedelta(days=14)
BLOCK_END = re.compile(r"(</(?:p|h[2-6]|figure|table|[uod]l)>)\s*")


def save_pasted(reading: Reading, text: str, loaded: str | None = None) -> list[Note]:
    """For a new reading or a revision. Raises InputError or Conflict, and then nothing has changed.

    `loaded` is the reading's basis as it was loaded, since another teacher can save while the text is being parsed.
    """
    if reading.pk and text.strip() == reading.source.strip():
        with saving_text(reading, None, loaded):
            return []
    document = read_pasted(text, reading.title, stored_images=stored_images(reading.source))
    return document.notes + save_section(reading, document.sections[0], source=text, loaded=loaded)


def save_section(
    reading: Reading,
    section: Section,
    *,
    source: str | None = None,
    upload: Upload | None = None,
    loaded: str | None = None,
    progress: Progress = lambda _share: None,
) -> list[Note]:
    """Returns notes on what it had to leave out. An upload records its progress in the same transaction."""
    if upload:
        # A teacher can edit the reading while the file waits for the worker, and while it is being saved.
        require_current(upload.basis, {}, reading.editable)
        loaded, reading.file_name = basis_of(reading.editable), upload.name
    html, notes = _store_images(section, reading.course_id)
    reading.source = source or as_source(html)
    if section.licence and not (source and reading.licence):
        reading.licence = section.licence
    pages = None if source else partial(store_pages, section.pages, progress=progress)
    with saving_text(reading, html, loaded, pages=pages):
        notes += add_exercises(reading, section.questions)
        if upload:
            upload.notes += map(asdict, notes)
            upload.reading_ids.append(reading.pk)
            record_upload(upload, "outline", "chosen", "notes", "reading_ids")
    return notes


def new_reading(course: Course, section: Section) -> Reading:
    return Reading(course=course, title=section.title, chapter=section.chapter[:200])


def text_basis(reading: Reading) -> str:
    return basis_of({"text": reading.source})


def start_upload(
    course: Course,
    file: UploadedFile,
    revises: Reading | None = None,
    basis: str = "",
    pdf_choice: PdfChoice | None = None,
) -> Upload:
    """Without a `pdf_choice`, a PDF that leaves something to choose waits for the teacher."""
    name = (file.name or "")[-255:]
    limits.check_size(file.size or 0, limits.FILE_BYTES, name)
    for old in course.reading_uploads.filter(created_at__lt=timezone.now() - UPLOADS_KEPT):
        discard_upload(old)
    upload = Upload(course=course, name=name, revises=revises, basis=(basis or text_basis(revises)) if revises else "")
    upload.pdf_choice = asdict(pdf_choice) if pdf_choice else None
    # Before the transaction, so that copying a large file holds no lock.
    upload.file.save(name, file, save=False)
    with transaction.atomic():
        upload.save()
        enqueue(IMPORT_READING, upload.pk)
    return upload


def choose_sections(upload: Upload, positions: Iterable[int], *, revise_namesakes: bool) -> None:
    chosen = sorted(set(positions))
    if not chosen or not 0 <= chosen[0] <= chosen[-1] < len(upload.outline):
        raise Refusal(_("Choose at least one of the sections."))
    waiting = Upload.objects.filter(pk=upload.pk, state=Upload.State.CHOOSING)
    with hold_course(upload.course_id):
        if waiting.update(state=Upload.State.WORKING, chosen=chosen, revises_namesakes=revise_namesakes):
            enqueue(IMPORT_READING, upload.pk)
    upload.refresh_from_db()


def choose_from_pdf(upload: Upload, choice: PdfChoice) -> None:
    """The file is read again. If that gives several sections, it waits for a choice among those."""
    waiting = Upload.objects.filter(pk=upload.pk, state=Upload.State.CHOOSING)
    with hold_course(upload.course_id):
        if waiting.update(state=Upload.State.WORKING, pdf_choice=asdict(choice)):
            enqueue(IMPORT_READING, upload.pk)
    upload.refresh_from_db()


def record_upload(upload: Upload, *fields: str) -> None:
    """Raises Upload.DoesNotExist for one that was discarded meanwhile, which so stays discarded."""
    if not Upload.objects.filter(pk=upload.pk).update(**{name: getattr(upload, name) for name in fields}):
        raise Upload.DoesNotExist


def discard_upload(upload: Upload) -> None:
    upload.file.delete(save=False)
    upload.delete()


def follow_upload(upload: Upload) -> Job | None:
    """The job at work on it. If that has given up, the upload is marked as failed."""
    if upload.state != Upload.State.WORKING:
        return None
    job = Job.objects.filter(kind=IMPORT_READING.name, scope=str(upload.pk)).order_by("pk").last()
    if job is None or job.state == Job.State.FAILED:
        error = _("The import stopped unexpectedly. Try again, and tell your site's admin if it happens twice.")
        Upload.objects.filter(pk=upload.pk, state=Upload.State.WORKING).update(state=Upload.State.FAILED, error=error)
        upload.refresh_from_db()
    return job


def as_source(html: str) -> str:
    """A block to a line, inside a tag that marks it as HTML."""
    return "<body>\n{}\n</body>".format(BLOCK_END.sub(r"\1\n\n", html).strip())


def _store_images(section: Section, course_id: int) -> tuple[str, list[Note]]:
    """The section's HTML, where an image that cannot be stored shows its alt text."""
    html, notes = section.html, []
    for name, data in section.images.items():
        try:
            store_image(course_id, data)
        except InputError as error:
            html = html.replace(f' src="{name}"', "")
            notes.append(Note(section.title, _("An image was left out. %(reason)s") % {"reason": error}))
    return html, notes
