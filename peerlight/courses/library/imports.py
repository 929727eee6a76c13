"""An upload's life: read it, show what was found, then add it. Only small files are dealt with during the request."""

import io
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from peerlight.courses.errors import Refusal
from peerlight.courses.library.duplicates import find_missing, marks_of
from peerlight.courses.library.transfer import add_new, store_images
from peerlight.courses.models import Course, Member, Question, QuestionImport
from peerlight.formats.banks.native import as_record, from_record
from peerlight.formats.banks.recognition import MAX_BYTES, read_bank
from peerlight.formats.errors import InputError
from peerlight.jobs.kinds import JobKind
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue

State = QuestionImport.State
Progress = Callable[[float], None]

KEPT_FOR = timedelta(days=7)
# What can be done in about a second.
SMALL_BYTES = 100_000
FEW_QUESTIONS = 300
IMPORT_QUESTIONS = JobKind("import_questions", gettext_lazy("Import questions"), f"{__name__}.run_import")


def check_upload(upload: UploadedFile) -> None:
    if (upload.size or 0) > MAX_BYTES:
        raise Refusal(
            _("The file is over the limit of %(size)d MB. Import it in parts.") % {"size": MAX_BYTES // 2**20}
        )


def start_import(course: Course, upload: UploadedFile) -> QuestionImport:
    check_upload(upload)
    QuestionImport.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).only("pk").delete()
    started = QuestionImport(course=course, name=(upload.name or "")[-255:], upload=upload.read())
    if _unpacked_size(bytes(started.upload)) <= SMALL_BYTES:
        _read(started, lambda share: None)
        return started
    with transaction.atomic():
        started.save()
        enqueue(IMPORT_QUESTIONS, started.pk)
    return started


def get_import(member: Member, import_id: int) -> QuestionImport:
    found = get_object_or_404(member.course.question_imports.defer("upload", "questions"), pk=import_id)
    if found.is_busy and (job := job_of(found)) and job.state == Job.State.FAILED:
        found.state, found.error = State.FAILED, _("The import stopped. Upload the file again to add what is missing.")
    return found


def questions_of(added: QuestionImport) -> QuerySet[Question]:
    """With those that the course had already."""
    marks = [record["fingerprint"] for record in added.questions]
    return added.course.questions.filter(Q(fingerprint__in=marks) | Q(first_fingerprint__in=marks))


def job_of(running: QuestionImport) -> Job | None:
    return Job.objects.filter(kind=IMPORT_QUESTIONS.name, scope=str(running.pk)).order_by("pk").last()


def confirm_import(ready: QuestionImport) -> None:
    """A second click does nothing."""
    if ready.state in (State.READING, State.FAILED):
        raise Refusal(_("This file has not been read, so there is nothing to add."))
    with transaction.atomic():
        if not QuestionImport.objects.filter(pk=ready.pk, state=State.READY).update(state=State.ADDING):
            return
        ready.refresh_from_db(fields=["state", "found", "questions"])  # the worker may have read it since
        if ready.found <= FEW_QUESTIONS:
            _add(ready, lambda share: None)
        else:
            enqueue(IMPORT_QUESTIONS, ready.pk)


def run_import(job: Job) -> None:
    running = QuestionImport.objects.filter(pk=job.scope).first()
    if running and running.is_busy:
        (_read if running.state == State.READING else _add)(running, _reporter(job))


def _reporter(job: Job) -> Progress:
    last = time.monotonic()

    def report(share: float) -> None:
        nonlocal last
        if time.monotonic() - last > 0.5:
            job.report(share)
            last = time.monotonic()

    return report


def _unpacked_size(data: bytes) -> int:
    if len(data) <= SMALL_BYTES:
        with suppress(zipfile.BadZipFile, NotImplementedError, ValueError):
            return sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
    return len(data)


def _read(running: QuestionImport, progress: Progress) -> None:
    try:
        bank = read_bank(running.name, bytes(running.upload), lambda share: progress(0.6 * share))
        store_images(running.course, bank)
    except InputError as error:
        running.state, running.error = State.FAILED, str(error)
    else:
        marks = marks_of(running.course, bank, lambda share: progress(0.6 + 0.4 * share))
        missing = find_missing(running.course, bank.questions, marks)
        running.questions = [
            as_record(question)
            | {"fingerprint": marks[position], "is_new": position in missing, "is_shuffled": bool(origin.unshuffled)}
            for position, (question, origin) in enumerate(zip(bank.questions, bank.origins, strict=True))
        ]
        running.skipped, running.warnings = [*map(asdict, bank.skipped)], [*map(asdict, bank.warnings)]
        running.found, running.new = len(bank.questions), sum(record["is_new"] for record in running.questions)
        running.state, running.format = State.READY, bank.format[:100]
    running.upload = b""
    running.save()


def _add(running: QuestionImport, progress: Progress) -> None:
    marks = [record["fingerprint"] for record in running.questions]
    added = add_new(running.course, [from_record(record) for record in running.questions], progress, marks)
    running.state, running.new = State.ADDED, len(added)
    running.save(update_fields=["state", "new"])
