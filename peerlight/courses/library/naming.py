"""The course that a command's --course means."""

from peerlight.courses.models import Course
from peerlight.formats.errors import InputError


def course_called(name: str, *, may_create: bool = False) -> Course:
    name = name.strip()
    if not 0 < len(name) <= 200:
        raise InputError("A course's title has 1 to 200 characters.")
    found = list(Course.objects.filter(title=name))
    if not found and name.isdecimal():
        found = list(Course.objects.filter(pk=int(name)))
    if len(found) > 1:
        ids = ", ".join(str(course.pk) for course in found)
        raise InputError(f"Several courses are called {name!r}. Give one of their ids: {ids}.")
    if not found and not may_create:
        raise InputError(f"There is no course called {name!r}.")
    return found[0] if found else Course.objects.create(title=name)
