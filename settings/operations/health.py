"""What a load balancer and a monitoring system ask."""

from collections.abc import Iterator
from datetime import datetime
from http import HTTPStatus

from django.conf import settings
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Count, Max, Min
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache

from peerlight.courses.mail.delivery import undelivered
from peerlight.courses.models.courses import counted
from peerlight.courses.web.access import is_site_admin
from peerlight.jobs.clock import last_good_night
from peerlight.jobs.kinds import QUEUES, kinds_on
from peerlight.jobs.models import Job
from peerlight.jobs.running import due_jobs
from peerlight.lti.models import Score

HELP = {
    "jobs_waiting": "Jobs that are due and have not started.",
    "queue_age_seconds": "How long the oldest of them has waited.",
    "jobs_failed": "Failed runs that are still in the history, retries included.",
    "last_job_timestamp_seconds": "When a worker last finished a job.",
    "last_good_night_timestamp_seconds": "The start of the latest night whose jobs all ended well, or 0.",
    "grades_undelivered": "Grades that the LMS has not accepted yet.",
    "mail_undelivered": "Messages that could not be sent, and wait for another try or were given up.",
}

_is_migrated = False


def healthz(request: HttpRequest) -> HttpResponse:
    """The process is up and answering."""
    return HttpResponse("ok\n", content_type="text/plain")


@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    """Students can work. They need no broker and no worker for that, so neither is asked."""
    try:
        problem = _database_problem()
    except Error:
        problem = "The database is unreachable."
    return HttpResponse(f"{problem or 'ok'}\n", "text/plain", HTTPStatus.SERVICE_UNAVAILABLE if problem else None)


def _database_problem() -> str:
    global _is_migrated
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    if not _is_migrated:
        executor = MigrationExecutor(connection)
        _is_migrated = not executor.migration_plan(executor.loader.graph.leaf_nodes())
    return "" if _is_migrated else "The database has not been migrated."


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    """In Prometheus's text format."""
    token = getattr(settings, "PEERLIGHT_METRICS_TOKEN", "")
    has_token = token and constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}")
    if not (has_token or is_site_admin(request.user)):
        if request.user.is_authenticated:
            raise Http404
        return HttpResponse(status=HTTPStatus.UNAUTHORIZED, headers={"WWW-Authenticate": "Bearer"})
    samples, lines = list(_samples()), []
    for name, meaning in HELP.items():
        lines += [f"# HELP peerlight_{name} {meaning}", f"# TYPE peerlight_{name} gauge"]
        lines += [f"peerlight_{name}{labels} {value:.0f}" for each, labels, value in samples if each == name]
    return HttpResponse("\n".join([*lines, ""]), "text/plain; version=0.0.4; charset=utf-8")


def _samples() -> Iterator[tuple[str, str, float]]:
    for name, queue in QUEUES.items():
        labels, jobs = f'{{queue="{name}"}}', Job.objects.filter(kind__in=kinds_on(queue))
        due, now = due_jobs(queue).aggregate(count=Count("pk"), since=Min("run_after")), timezone.now()
        yield "jobs_waiting", labels, due["count"]
        yield "queue_age_seconds", labels, (now - (due["since"] or now)).total_seconds()
        yield "jobs_failed", labels, jobs.filter(state=Job.State.FAILED).count()
        yield "last_job_timestamp_seconds", labels, _timestamp(jobs.aggregate(last=Max("finished_at"))["last"])
    yield "last_good_night_timestamp_seconds", "", _timestamp(last_good_night())
    owed = Score.objects.filter(counted("person__member"), column__assignment__is_archived=False)
    for state in (Score.State.WAITING, Score.State.FAILED):
        yield "grades_undelivered", f'{{state="{state}"}}', owed.filter(state=state).count()
    for name in ("waiting", "failed"):
        yield "mail_undelivered", f'{{state="{name}"}}', undelivered().filter(state=name).count()


def _timestamp(moment: datetime | None) -> float:
    return moment.timestamp() if moment else 0
