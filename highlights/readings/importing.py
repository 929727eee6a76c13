"""Pasted text and imported sections become readings, with their exercises as questions."""

import re
from collections.abc import Iterable
from dataclasses import asdict
from datetime import timedelta

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from highlights.kinds import IMPORT_READING
from highlights.models import Reading, Upload
from highlights.readings.library import link_questions, saving_text
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Course, QuestionVersion
from peerlight.courses.questions.images import store_image
from peerlight.courses.questions.saving import MAX_CHOICES, ChoiceDraft, QuestionDraft, create_questions
from peerlight.courses.writes.basis import basis_of, require_current
from peerlight.courses.writes.locks import hold_course
from peerlight.formats.documents import limits
from peerlight.formats.documents.model import Document, Note, Question, Section
from peerlight.formats.documents.recognition import read_pasted
from peerlight.formats.errors import InputError
from peerlight.formats.markup import markdown_as_text, stored_images
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue

UPLOADS_KEPT = timedelta(days=14)
BLOCK_END = re.compile(r"(</(?:p|h[2-6]|figure|table|[uod]l)>)\s*")


def save_pasted(reading: Reading, text: str, loaded: str | None = None) -> list[Note]:
    """For a new reading or a revision. Raises InputError or Conflict, and then nothing has changed.

    `loaded` is the reading's basis as it was loaded, since another teacher can save while the text is being parsed.
    """
    document = read_pasted(text, reading.title, stored_images=stored_images(reading.source))
    return document.notes + save_section(reading, document.sections[0], source=text, loaded=loaded)


def save_section(
    reading: Reading,
    section: Section,
    *,
    source: str | None = None,
    upload: Upload | None = None,
    loaded: str | None = None,
) -> list[Note]:
    """Returns notes on what it had to leave out. An upload records its progress in the same transaction."""
    if upload:
        # A teacher can edit the reading while the file waits for the worker, and while it is being saved.
        require_current(upload.basis, {}, reading.editable)
        loaded = basis_of(reading.editable)
    html, notes = _store_images(section, reading.course_id)
    reading.source = source or _editable(html)
    if section.licence and not (source and reading.licence):
        reading.licence = section.licence
    with saving_text(reading, html, loaded):
        notes += _add_questions(reading, section.questions)
        if upload:
            upload.notes += map(asdict, notes)
            upload.reading_ids.append(reading.pk)
            record_upload(upload, "outline", "chosen", "notes", "reading_ids")
    return notes


def reading_for(course: Course, document: Document, section: Section, *, revise_namesake: bool) -> Reading:
    """Where several sections share a name, there is no telling which of them an earlier reading was."""
    is_unique = sum((s.title, s.chapter) == (section.title, section.chapter) for s in document.sections) == 1
    namesake = find_namesake(course, section) if revise_namesake and is_unique else None
    return namesake or Reading(course=course, title=section.title, chapter=section.chapter[:200])


def find_namesake(course: Course, section: Section) -> Reading | None:
    """The chapter counts too, since a book has many sections called "Introduction"."""
    return course.readings.filter(title=section.title, chapter=section.chapter[:200], is_archived=False).last()


def text_basis(reading: Reading) -> str:
    return basis_of({"text": reading.source})


def start_upload(course: Course, file: UploadedFile, revises: Reading | None = None, basis: str = "") -> Upload:
    name = (file.name or "")[-255:]
    limits.check_size(file.size or 0, limits.FILE_BYTES, name)
    for old in course.reading_uploads.filter(created_at__lt=timezone.now() - UPLOADS_KEPT):
        discard_upload(old)
    upload = Upload(course=course, name=name, revises=revises, basis=(basis or text_basis(revises)) if revises else "")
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


def _editable(html: str) -> str:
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


def _add_questions(reading: Reading, found: list[Question]) -> list[Note]:
    """An exercise that came with an earlier version of the text is not added again, even if since edited."""
    versions = QuestionVersion.objects.filter(question__reading_link__reading=reading).select_related("question")
    known = {(version.stem, *(option.text for option in version.option_list)): version for version in versions}
    drafts, notes = [], []
    for each in found:
        opening = {"opening": markdown_as_text(each.stem)[:50], "limit": MAX_CHOICES}
        if version := known.get((each.stem, *(choice.text for choice in each.choices))):
            key = version.question.key_of(version)
            if [option.id in key for option in version.option_list] != [choice.correct for choice in each.choices]:
                reason = _(
                    "“%(opening)s…” is a question already, and keeps its key. Change that on the question's page."
                )
                notes.append(Note(reading.title, reason % opening))
        elif len(each.choices) > MAX_CHOICES:
            reason = _("The exercise “%(opening)s…” was left out, as it has more than %(limit)d choices.")
            notes.append(Note(reading.title, reason % opening))
        else:
            choices, tags = [ChoiceDraft(c.text, c.correct) for c in each.choices], [reading.chapter]
            drafts.append(QuestionDraft(each.stem, choices, each.explanation, tags=tags, label=reading.title))
    link_questions(reading, create_questions(reading.course, drafts))
    return notes
