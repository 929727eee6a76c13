"""What a student agrees to. Each consent is separate, and off until they turn it on."""

from django.db import transaction

from peerlight.courses.models import Member
from peerlight.courses.signals import consent_changed


@transaction.atomic
def set_consent(member: Member, *, allows_reuse: bool, allows_research: bool, stops_sharing: bool = False) -> None:
    member.allows_reuse, member.allows_research = allows_reuse, allows_research
    member.save(update_fields=["allows_reuse", "allows_research"])
    consent_changed.send(Member, member=member, stops_sharing=stops_sharing)
