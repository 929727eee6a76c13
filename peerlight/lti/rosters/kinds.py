"""The job that follows an LMS's roster."""

from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from peerlight.jobs.kinds import JobKind
from peerlight.lti.models import LmsCourse

IN_USE_FOR = timedelta(days=60)


def _courses_in_use(course_id: int | None) -> Iterable[int]:
    courses = LmsCourse.objects.filter(pk=course_id) if course_id else LmsCourse.objects.all()
    in_use = courses.filter(platform__is_enabled=True, people__launched_at__gt=timezone.now() - IN_USE_FOR)
    return in_use.distinct().values_list("pk", flat=True)


SYNC_COURSE = JobKind(
    "lti_course",
    _("Sync a course with its LMS"),
    "peerlight.lti.rosters.syncing.sync_course",
    retraining_scopes=_courses_in_use,
    works_on="peerlight_courses.Course",
)
