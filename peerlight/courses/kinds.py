"""The courses app's background work."""

from django.utils.translation import gettext_lazy as _

from peerlight.jobs.kinds import JobKind

SEND_REMINDERS = JobKind(
    "reminders", _("Send reminders"), "peerlight.courses.assignments.reminders.run", every_seconds=600
)
MAIL_LINKS = JobKind(
    "personal-links",
    _("Email personal links"),
    "peerlight.courses.people.personal_links.mail_links",
    works_on="peerlight_courses.Course",
)
DELIVER_MAIL = JobKind("deliver_mail", _("Deliver mail"), "peerlight.courses.mail.delivery.deliver", every_seconds=120)
