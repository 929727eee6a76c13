"""What happens by the clock: each night's work, periodic jobs, and picking up after a dead worker."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from peerlight.conf import options
from peerlight.jobs.kinds import KINDS, NIGHTLY, JobKind
from peerlight.jobs.models import Job
from peerlight.jobs.queueing import enqueue, retrain
from peerlight.jobs.running import revive_dead_jobs
from peerlight.jobs.store import remove_stray_files

HISTORY = timedelta(days=30)

START_NIGHT = JobKind("night", _("Start the nightly work"), f"{__name__}.start_night", NIGHTLY)


def keep_time() -> None:
    """Called every few seconds, by Celery beat or by the local runner."""
    enqueue_night_if_due()
    revive_dead_jobs()
    under_way = set(Job.objects.unfinished().filter(scope="").values_list("kind", flat=True))
    for kind in KINDS.values():
        if kind.every_seconds and kind.name not in under_way:
            enqueue(kind, wait_seconds=kind.every_seconds)


def start_night(job: Job) -> None:
    job.report(0.5, gettext("Queued %(count)s jobs") % {"count": len(retrain(may_skip=True))})
    Job.objects.filter(finished_at__lt=timezone.now() - HISTORY).delete()
    remove_stray_files()


def enqueue_night_if_due() -> None:
    """Once for each date, at the nightly hour or as soon after it as the site is running."""
    now = timezone.localtime()
    if now.hour >= options.NIGHTLY_HOUR and not Job.objects.filter(kind=START_NIGHT.name, scope=now.date()).exists():
        enqueue(START_NIGHT, now.date())


def last_good_night() -> datetime | None:
    """When the latest night began whose every job has since run well, at once or on a later try."""
    done = Job.objects.filter(state=Job.State.DONE)
    made_good = done.filter(kind=OuterRef("kind"), scope=OuterRef("scope"), finished_at__gte=OuterRef("created_at"))
    owed = Job.objects.filter(may_skip=True).exclude(state=Job.State.DONE).exclude(Exists(made_good))
    of_this_night = owed.filter(created_at__gte=OuterRef("started_at"), created_at__lte=OuterRef("finished_at"))
    good = done.filter(kind=START_NIGHT.name).exclude(Exists(of_this_night))
    return good.order_by("started_at").values_list("started_at", flat=True).last()
