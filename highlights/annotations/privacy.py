"""What this feature holds about a person: handing it over and erasing it."""

from django.db import transaction

from highlights.kinds import COMPREHENSION, PREDICT_COURSE
from peerlight.courses.models import Member
from peerlight.jobs.models import StoredModel
from peerlight.jobs.queueing import enqueue


def highlights_of(member: Member) -> list[dict[str, object]]:
    rows = member.highlights.order_by("pk").values_list(
        "reading__title", "words", "colour", "note", "created_at", "removed_at"
    )
    return [
        {
            "reading": title,
            "text": words,
            "colour": colour,
            "note": note,
            "made": created_at.isoformat(),
            "removed": removed_at and removed_at.isoformat(),
        }
        for title, words, colour, note, created_at, removed_at in rows
    ]


def erase(member: Member) -> None:
    """The stored models go too, since each holds the member's ability."""
    had_highlights, _ = member.highlights.all().delete()
    member.forecasts.all().delete()
    models = list(StoredModel.objects.filter(kind=COMPREHENSION, scope=str(member.course_id)))
    for model in models:
        model.delete()
    transaction.on_commit(lambda: [model.file.delete(save=False) for model in models])
    if models or had_highlights:
        enqueue(PREDICT_COURSE, member.course_id)
