from peerlight.lti.models.courses import CourseCopy, Link, LmsCourse, LmsMember, Placement, Visit
from peerlight.lti.models.grades import Column, Score
from peerlight.lti.models.platforms import Failure, Handshake, Platform, SigningKey

__all__ = [
    "Column",
    "CourseCopy",
    "Failure",
    "Handshake",
    "Link",
    "LmsCourse",
    "LmsMember",
    "Placement",
    "Platform",
    "Score",
    "SigningKey",
    "Visit",
]
