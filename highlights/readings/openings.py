"""Who has opened a reading, with or without an assignment, and marking one as read. Every report asks here."""

from datetime import datetime

from django.db.models import Min, Q

from highlights.models import Highlight, Opening, Reading
from peerlight.courses.assignments import attempts
from peerlight.courses.availability.deadlines import require_open
from peerlight.courses.models import Attempt, Member
from peerlight.courses.web.access import writing_own_rows


def record_opening(member: Member, reading: Reading) -> None:
    if not member.is_staff and not Opening.objects.filter(member=member, reading=reading).exists():
        with writing_own_rows(member):
            Opening.objects.bulk_create([Opening(member=member, reading=reading)], ignore_conflicts=True)


def first_openings(who: Q, course_id: int, reading_id: int | None = None) -> dict[tuple[int, int], datetime]:
    """By member id and reading id, for the course's readings or for one. `who` filters on a row's member.

    An attempt or a highlight proves an opening too, as when a client of the API has kept the text.
    """
    moments: dict[tuple[int, int], datetime] = {}
    for rows, reading, made_at in (
        (Opening.objects.filter(who), "reading", "opened_at"),
        (Attempt.objects.filter(who), "activity__assigned_reading__reading", "started_at"),
        (Highlight.objects.filter(who), "reading", "created_at"),
    ):
        which = {reading: reading_id} if reading_id else {f"{reading}__course": course_id}
        for member_id, pk, moment in rows.filter(**which).values_list("member", reading).annotate(Min(made_at)):
            moments[member_id, pk] = min(moment, moments.get((member_id, pk), moment))
    return moments


def finish_reading(attempt: Attempt) -> None:
    if not attempt.finished_at:
        require_open(attempt.activity)
        attempts.finish(attempt)


def openings_of(member: Member) -> list[dict[str, object]]:
    rows = member.reading_openings.order_by("pk").values_list("reading__title", "opened_at")
    return [{"reading": title, "opened": opened_at.isoformat()} for title, opened_at in rows]
