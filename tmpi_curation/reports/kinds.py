"""The jobs behind the reports."""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Activity
from peerlight.jobs.kinds import NIGHTLY, JobKind

REPORTS = "tmpi_curation.reports"


def _courses_with_work(course_id: int | None) -> Iterable[int]:
    activities = Activity.objects.filter(assignment__course=course_id) if course_id else Activity.objects.all()
    return activities.order_by().values_list("assignment__course", flat=True).distinct()


WATCH_REPORTS = JobKind("watch_reports", _("Look for reports to update"), f"{REPORTS}.watching.watch", every_seconds=60)
COUNT_COURSE = JobKind(
    "count_course",
    _("Count a course's work"),
    f"{REPORTS}.course.counting.count",
    works_on="peerlight_courses.Course",
)
GROUP_REASONING = JobKind(
    "group_reasoning",
    _("Group a question's reasoning"),
    f"{REPORTS}.question.grouping.group",
    works_on="peerlight_courses.Question",
)
MAIL_BRIEFING = JobKind(
    "mail_briefing",
    _("Mail a briefing"),
    f"{REPORTS}.briefing.mailing.mail_briefing",
    works_on="peerlight_courses.Assignment",
)
REBUILD_REPORTS = JobKind(
    "rebuild_reports",
    _("Rebuild a course's reports"),
    f"{REPORTS}.watching.rebuild",
    NIGHTLY,
    retraining_scopes=_courses_with_work,
    inputs=f"{REPORTS}.nightly_inputs.of_course",
    works_on="peerlight_courses.Course",
)
