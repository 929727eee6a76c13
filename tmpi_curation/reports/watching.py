"""Keeping the reports fresh: a look around each minute, and a rebuild each night."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from peerlight.courses.models import Course, Question
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue
from tmpi_curation.models.reports import Reasoning
from tmpi_curation.reports.briefing.subscriptions import assignments_to_mail
from tmpi_curation.reports.course.counting import count_course
from tmpi_curation.reports.course.work import Progress
from tmpi_curation.reports.freshness import courses_to_count, questions_to_group
from tmpi_curation.reports.kinds import COUNT_COURSE, GROUP_REASONING, MAIL_BRIEFING
from tmpi_curation.reports.question.grouping import group_question

PAUSE_AFTER_FAILING = timedelta(minutes=15)


def watch(job: Job) -> None:
    # A row a minute would bury the history of the work that matters.
    Job.objects.filter(kind=job.kind, state=Job.State.DONE).delete()
    wanted = {
        COUNT_COURSE: courses_to_count(),
        GROUP_REASONING: questions_to_group(),
        MAIL_BRIEFING: assignments_to_mail(),
    }
    has_just_failed = Q(state=Job.State.FAILED, finished_at__gt=timezone.now() - PAUSE_AFTER_FAILING)
    for kind, rows in wanted.items():
        busy = Job.objects.filter(has_just_failed | Q(state=Job.State.RUNNING), kind=kind.name)
        left_alone = set(busy.values_list("scope", flat=True))
        for pk in rows.values_list("pk", flat=True):
            if str(pk) not in left_alone:
                enqueue(kind, pk)


def rebuild(job: Job) -> None:
    """Catches what the watch does not look for, such as an extension that ran out or an encoder that came back."""
    if course := Course.objects.filter(pk=job.scope).first():
        rebuild_reports(course, job.report)
        job.report(1, course.title)


def rebuild_reports(course: Course, progress: Progress = lambda share: None) -> None:
    count_course(course, lambda share: progress(share / 2))
    is_due = Q(pk__in=questions_to_group()) | ~Q(reasoning__state=Reasoning.State.GROUPED)
    questions = list(Question.objects.filter(is_due, course=course, pool__isnull=False).values_list("pk", flat=True))
    for done, question_id in enumerate(questions):
        progress(0.5 + 0.5 * done / len(questions))
        group_question(question_id, wait=True)
