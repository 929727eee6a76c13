"""What every course has, whichever features are installed."""

from django.utils.translation import gettext_lazy as _

from peerlight.courses import events, slots
from peerlight.courses.copying.content import Copies, content_copied
from peerlight.courses.grading import announcing, audit
from peerlight.courses.library.imports import IMPORT_QUESTIONS
from peerlight.courses.mail.delivery import DELIVER_MAIL
from peerlight.courses.people.merging import unmerge_those_let_back_in
from peerlight.courses.people.personal_links import MAIL_LINKS
from peerlight.courses.plugins import Feature, Tab
from peerlight.courses.privacy import panels
from peerlight.courses.reminders.sending import SEND_REMINDERS
from peerlight.courses.web.access import EVERYONE, STAFF, STUDENTS, TEACHERS
from peerlight.courses.writes.receipts import FORGET_RECEIPTS
from peerlight.jobs.clock import START_NIGHT


def _note_copied_keys(copies: Copies) -> None:
    audit.note_keys(copies.activities.values())


FEATURE = Feature(
    job_kinds=[
        START_NIGHT,
        SEND_REMINDERS,
        MAIL_LINKS,
        DELIVER_MAIL,
        announcing.ANNOUNCE_GRADES,
        IMPORT_QUESTIONS,
        FORGET_RECEIPTS,
    ],
    tabs=[
        Tab(_("Assignments"), "peerlight:course", 10, EVERYONE),
        Tab(_("Questions"), "peerlight:questions", 32, STAFF),
        Tab(_("Grades"), "peerlight:gradebook", 70, STAFF),
        Tab(_("People"), "peerlight:people", 80, STAFF),
        Tab(_("Your data"), "peerlight:my_data", 85, STUDENTS),
        Tab(_("Settings"), "peerlight:course_settings", 90, TEACHERS),
    ],
    site_tabs=[
        Tab(_("Courses"), "peerlight:all_courses", 10),
        Tab(_("Jobs"), "peerlight:jobs", 20),
        Tab(_("Erase a student"), "peerlight:find_student", 90),
    ],
    panels=[slots.COURSE_SETTINGS.calls(panels.research), slots.PERSON_ACTIONS.calls(panels.consent)],
    receivers=[
        events.grades_changed.calls(announcing.queue_announcement),
        events.members_changed.calls(unmerge_those_let_back_in),
        content_copied.calls(_note_copied_keys),
    ],
)
