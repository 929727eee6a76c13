from django.core.management import call_command
from django.utils.translation import gettext_lazy as _

from peerlight.jobs.kinds import NIGHTLY, JobKind
from peerlight.jobs.models import Job

CLEAR_SESSIONS = JobKind(
    "clear_sessions", _("Clear expired sign-ins"), f"{__name__}.clear_sessions", NIGHTLY, every_seconds=6 * 3600
)


def clear_sessions(job: Job) -> None:
    call_command("clearsessions")
