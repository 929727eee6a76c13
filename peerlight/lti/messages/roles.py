"""From an LMS's roles to ours. Only roles in the course count: Canvas sends institution roles in every course."""

from collections.abc import Collection

from peerlight.courses.models import Role

MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
LEARNER = f"{MEMBERSHIP}#Learner"
TEACHING = {f"{MEMBERSHIP}#{name}" for name in ("Instructor", "Administrator", "ContentDeveloper")}
ASSISTING = {
    f"{MEMBERSHIP}#TeachingAssistant",
    *(f"{MEMBERSHIP}/Instructor#{name}" for name in ("TeachingAssistant", "Grader")),
}
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"


def role_from(uris: Collection[str]) -> Role | None:
    """None for someone with no part in the course, such as an observer."""
    if not ASSISTING.isdisjoint(uris):
        # Open edX's community TAs are students who moderate a forum.
        return Role.STUDENT if LEARNER in uris else Role.ASSISTANT
    if not TEACHING.isdisjoint(uris):
        return Role.TEACHER
    return Role.STUDENT if LEARNER in uris else None


def spelled_out(names: Collection[str]) -> list[str]:
    """Moodle's roster says "Learner"."""
    return [name if ":" in name else f"{MEMBERSHIP}#{name}" for name in names]
