"""Timing every kind of job, with work waiting for it. What each one changes is rolled back."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any
from unittest import mock

from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from benchmarks.interfaces import files
from benchmarks.interfaces.scene import Scene
from benchmarks.interfaces.school import work
from benchmarks.interfaces.stopwatch import Kind, Stopwatch, Timing
from highlights.readings.importing import choose_sections, start_upload
from peerlight.courses.models import Assignment, QuestionImport
from peerlight.courses.people.personal_links import open_links
from peerlight.jobs import running
from peerlight.jobs.kinds import KINDS
from peerlight.jobs.models import Job
from peerlight.lti.models import Score
from tmpi_curation.models.reports import BriefingSubscription

NEW_ANSWERS = 20


def timings(scene: Scene, stopwatch: Stopwatch, is_wanted: Callable[[str], object]) -> Iterator[Timing]:
    scopes = _scopes(scene)
    for kind in KINDS.values():
        if not is_wanted((timing := Timing(f"job {kind.name}", Kind.JOB)).name):
            continue
        if kind.name in scopes or kind.every_seconds:
            with transaction.atomic():
                scope = scopes.get(kind.name, "")
                job = Job.objects.create(kind=kind.name, scope=str(scope() if callable(scope) else scope))
                _time(job, timing, stopwatch)
                transaction.set_rollback(True)
        else:
            timing.fault = "has no scope to run on"
        yield timing


def _time(job: Job, timing: Timing, stopwatch: Stopwatch) -> None:
    """As a worker runs it, but for the heartbeat, whose own connection would wait for this transaction."""
    import_string(KINDS[job.kind].function)
    report = job.report

    def watched(progress: float, message: str = "") -> None:
        if progress < 1:
            timing.share_done = progress
            saw_progress()
        report(progress, message)

    with mock.patch.object(job, "report", watched), stopwatch.running(timing, []) as saw_progress:
        if failure := running._try(job):
            timing.fault = f"failed with {failure.error.splitlines()[-1]}"


def _scopes(scene: Scene) -> dict[str, Any]:
    """A function sets up the work, and then gives the scope."""
    course, assignment, now = scene.course, scene.assignment, timezone.now()

    def new_answers() -> int:
        for explanation in scene.question.explanations.order_by("-pk")[:NEW_ANSWERS]:
            explanation.text, explanation.verdict = files.explanation(), "pending"
            explanation.save()
        return scene.question.pk

    def falling_due() -> int:
        BriefingSubscription.objects.create(member=scene.teacher, created_at=now - timedelta(days=1))
        changes = {"due_at": now - timedelta(hours=1), "reveal": Assignment.Reveal.AFTER_DUE}
        Assignment.objects.filter(pk=assignment.pk).update(**changes)
        return assignment.pk

    def links_to_mail() -> int:
        open_links(course.pk).update(is_to_be_mailed=True)
        return course.pk

    def bank_to_add() -> int:
        started = QuestionImport.objects.create(course=course, name="bank.gift", upload=files.bank(scene.size).encode())
        work("import_questions", started.pk)
        QuestionImport.objects.filter(pk=started.pk).update(state=QuestionImport.State.ADDING)
        return started.pk

    def book_to_add() -> int:
        upload = start_upload(course, files.upload("book.md", files.book(scene.size)))
        work("import_reading", upload.pk)
        upload.refresh_from_db()
        choose_sections(upload, range(len(upload.outline)), revise_namesakes=False)
        return upload.pk

    def grades_to_send() -> int:
        Score.objects.filter(column__assignment=assignment).delete()
        return assignment.pk

    def column_to_add() -> int:
        assignment.lms_columns.all().delete()
        return assignment.lms_placements.earliest("pk").pk

    for_courses = ("refit_course", "predict_course", "refit_comprehension", "count_course", "rebuild_reports")
    return dict.fromkeys((*for_courses, "lti_course"), course.pk) | {
        "night": now.date(),
        "catch_up": "",
        "retrain_texts": course.discipline,
        "refit_question": new_answers,
        "judge_question": scene.question.pk,
        "group_reasoning": scene.question.pk,
        "mail_briefing": falling_due,
        "release-grades": falling_due,
        "announce_grades": assignment.pk,
        "personal-links": links_to_mail,
        "import_questions": bank_to_add,
        "import_reading": book_to_add,
        "study_reading": scene.reading.pk,
        "predict_student": scene.users["newcomer"].peerlight_members.get().pk,
        "lti_grades": grades_to_send,
        "lti_column": column_to_add,
    }
