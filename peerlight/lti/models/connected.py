from peerlight.courses.models import Course
from peerlight.lti.models.courses import LmsCourse

_has_lms: dict[int, bool] = {}


def has_lms(course_id: int) -> bool:
    """A course has an LMS from its start or never, so each process asks once."""
    if course_id not in _has_lms:
        _has_lms[course_id] = LmsCourse.objects.filter(pk=course_id).exists()
    return _has_lms[course_id]


def forget_reused_id(instance: Course | LmsCourse, created: bool, **kwargs: object) -> None:
    if created:
        _has_lms.pop(instance.pk, None)
