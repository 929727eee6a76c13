from peerlight.courses import slots
from peerlight.courses.plugins import Feature

from .accounts.passwords import offer_link
from .operations.housekeeping import CLEAR_SESSIONS

FEATURE = Feature(job_kinds=[CLEAR_SESSIONS], panels=[slots.PERSON_ACTIONS.calls(offer_link)])
