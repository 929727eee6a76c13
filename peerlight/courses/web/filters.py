from django.db.models import QuerySet
from django.http import HttpRequest

from peerlight.courses.models import Member
from peerlight.courses.web.searching import people_matching


def as_number(text: str) -> int | None:
    """None unless it is a whole number that a database can look up."""
    return int(text) if text.isdecimal() and len(text) < 19 else None


def number_in(request: HttpRequest, name: str) -> int | None:
    return as_number(request.GET.get(name, ""))


def search_words(request: HttpRequest) -> str:
    return request.GET.get("q", "").replace("\0", "").strip()


def chosen_members(request: HttpRequest, members: QuerySet[Member]) -> QuerySet[Member]:
    """For peerlight/parts/filter.html: by section, and by part of a name, an email or a student ID."""
    if (section := number_in(request, "section")) is not None:
        members = members.filter(section=section)
    return members.filter(people_matching(request.GET.get("q", "")))
