from django.http import HttpRequest

from peerlight.courses.models import Member
from peerlight.courses.slots import render_panel


def outbox(request: HttpRequest, member: Member) -> str:
    """Ids can come round again after a restore, so the store is also named for when the student joined."""
    if member.is_staff:
        return ""
    return render_panel(
        request,
        "peerlight/readings/panels/outbox.html",
        store=f"peerlight-highlights-{member.pk}-{int(member.joined_at.timestamp())}-",
    )
