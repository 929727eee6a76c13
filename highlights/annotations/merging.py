"""Highlights, when one student's two places become one."""

from highlights.models import Highlight
from peerlight.courses.models import Member


def merge_members(kept: Member, absorbed: Member) -> None:
    """A note is private to the account that wrote it, so a teacher's merge hands over only the highlight."""
    marked = set(kept.highlights.filter(removed_at=None).values_list("reading", "start", "end"))
    keys = set(kept.highlights.values_list("key", flat=True))
    moving = [
        each
        for each in absorbed.highlights.order_by("pk")
        if (each.reading_id, each.start, each.end) not in marked and each.key not in keys
    ]
    absorbed.highlights.filter(pk__in=[each.pk for each in moving if not each.note]).update(member=kept)
    copies = [each for each in moving if each.note]
    for copy in copies:
        copy.pk, copy.member, copy.note = None, kept, ""
    Highlight.objects.bulk_create(copies)
    absorbed.reading_openings.exclude(reading__in=kept.reading_openings.values("reading")).update(member=kept)
    absorbed.forecasts.all().delete()
