"""What a student agrees to. Each consent is separate, and off until they turn it on."""

from django.db import transaction

from peerlight.courses.events import consent_changed
from peerlight.courses.models import Member


@transaction.atomic
def set_consent(member: Member, *, allows_reuse: bool, allows_research: bool, stops_sharing: bool = False) -> None:
    """The account of a place that was merged away can still withdraw a consent for its work, but cannot give one."""
    kept = member.merged_into or member
    if kept != member:
        allows_reuse, allows_research = allows_reuse and kept.allows_reuse, allows_research and kept.allows_research
    for place in (kept, *(member if each == member else each for each in kept.merged_places.all())):
        place.allows_reuse, place.allows_research = allows_reuse, allows_research
        place.save(update_fields=["allows_reuse", "allows_research"])
        consent_changed.send(place, stops_sharing)


def withdraw_consents(member: Member) -> None:
    """By a teacher, for a student who cannot get in to do it, such as one whom an LMS has dropped."""
    set_consent(member, allows_reuse=False, allows_research=False)
