from django.db.models import Q, QuerySet
from django.http import HttpRequest

from peerlight.courses.models import Member


def number_in(request: HttpRequest, name: str) -> int | None:
    value = request.GET.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 19 else None


def chosen_members(request: HttpRequest, members: QuerySet[Member]) -> QuerySet[Member]:
    """For peerlight/class/filter.html: by section, and by part of a name, an email or a student ID."""
    if (section := number_in(request, "section")) is not None:
        members = members.filter(section=section)
    if text := request.GET.get("q", "").replace("\0", "").strip():
        members = members.filter(Q(name__icontains=text) | Q(email__icontains=text) | Q(student_number__icontains=text))
    return members
