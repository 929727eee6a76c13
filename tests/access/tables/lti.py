from peerlight.lti.models import LmsCourse, Platform
from tests.access.rows import ADMIN, ANYONE, STAFF, TEACHERS, Row


def rows(room):
    platform = Platform.objects.create(name="College")
    LmsCourse.objects.create(course=room.course, platform=platform, context_id="1")
    return {
        "peerlight:lti_jwks": Row(ANYONE),
        "peerlight:lti_login": Row(ANYONE, (platform.slug,), statuses=(400,)),
        "peerlight:lti_launch": Row(ANYONE, method="post", statuses=(400,)),
        "peerlight:lti_window": Row(ANYONE, statuses=(403,)),
        "peerlight:lti_register": Row(ANYONE, ("guess",), statuses=(404,)),
        "peerlight:lti_platforms": Row(ADMIN),
        "peerlight:lti_platform": Row(ADMIN, (platform.pk,)),
        "peerlight:lti_course": Row(STAFF),
        "peerlight:lti_choose": Row(TEACHERS, statuses=(302,)),
        # Only a launch's visit gets one.
        "peerlight:lti_ticket": Row(frozenset()),
        "peerlight:lti_grades": Row(STAFF, (room.assignment.pk,)),
    }
