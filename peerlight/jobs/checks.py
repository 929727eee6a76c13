from django.core import checks

from peerlight.conf import options
from peerlight.jobs.schedule import BEAT_SCHEDULE


def check_beat(**kwargs: object) -> list[checks.CheckMessage]:
    if not options.USE_CELERY:
        return []
    from celery import current_app

    scheduled = {entry.get("task") for entry in current_app.conf.beat_schedule.values()}
    if scheduled.issuperset(entry["task"] for entry in BEAT_SCHEDULE.values()):
        return []
    hint = "Merge peerlight.jobs.schedule.BEAT_SCHEDULE into your Celery app's beat schedule."
    return [checks.Error("Nothing starts Peerlight's nightly and delayed jobs.", hint, id="peerlight.E010")]
