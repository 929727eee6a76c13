from django.db.models import QuerySet
from django.http import HttpRequest

from peerlight.courses.models import Member
from peerlight.courses.web.searching import people_matching


def number_in(request: HttpRequest, name: str) -> int | None:
    value = request.GET.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 19 else None


def chosen_members(request: HttpRequest, members: QuerySet[Member]) -> QuerySet[Member]:
    """For peerlight/parts/filter.html: by section, and by part of a name, an email or a student ID."""
    if (section := number_in(request, "section")) is not None:
        members = members.filter(section=section)
    return members.filter(people_matching(request.GET.get("q", "")))
