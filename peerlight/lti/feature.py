from django.utils.translation import gettext_lazy as _

from peerlight.courses import events, slots
from peerlight.courses.plugins import Feature, Tab
from peerlight.lti import panels
from peerlight.lti.grades import following
from peerlight.lti.grades.kinds import ADD_COLUMN, SEND_GRADES
from peerlight.lti.rosters.kinds import SYNC_COURSE

FEATURE = Feature(
    job_kinds=[SEND_GRADES, ADD_COLUMN, SYNC_COURSE],
    site_tabs=[Tab(_("LMS"), "peerlight:lti_platforms", 15)],
    panels=[slots.COURSE_BAR.calls(panels.course_bar), slots.ASSIGNMENT_ACTIONS.calls(panels.assignment_actions)],
    receivers=[
        events.grades_changed.calls(following.queue_grades),
        events.members_changed.calls(following.catch_up_on_grades),
    ],
    personal_data={"lms": following.personal_data},
)
