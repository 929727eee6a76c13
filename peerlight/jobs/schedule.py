"""The entry for a project's CELERY_BEAT_SCHEDULE. Settings files can import it, since it loads no models."""

from peerlight.jobs.kinds import FAST

TICK_SECONDS = 15
BEAT_SCHEDULE = {
    "peerlight-tick": {
        "task": "peerlight.tick",
        "schedule": TICK_SECONDS,
        # Long enough to wait out a backlog, when it is most needed.
        "options": {"queue": FAST, "expires": 600},
    }
}
