"""The jobs that add columns and send grades."""

from django.utils.translation import gettext_lazy as _

from peerlight.jobs.kinds import JobKind

SEND_GRADES = JobKind(
    "lti_grades",
    _("Send grades to the LMS"),
    "peerlight.lti.grades.outbox.send_grades",
    delay_seconds=2,
    works_on="peerlight_courses.Assignment",
)
ADD_COLUMN = JobKind(
    "lti_column",
    _("Add a gradebook column"),
    "peerlight.lti.grades.columns.add_column",
    works_on="peerlight_lti.Placement",
)
