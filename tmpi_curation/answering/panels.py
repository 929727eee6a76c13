from django.http import HttpRequest

from peerlight.courses.models import Attempt, Member
from peerlight.courses.slots import render_panel
from tmpi_curation.models import Explanation


def attempt_detail(request: HttpRequest, member: Member, attempt: Attempt) -> str:
    own = Explanation.objects.filter(attempt=attempt).select_related("review").first()
    if own is None:
        return ""
    options = attempt.version_seen.options
    shown = own.review.shown.select_related("explanation") if hasattr(own, "review") else []
    items = [(item, options.get(item.explanation.choice_id or 0)) for item in shown]
    return render_panel(request, "peerlight/peer/parts/attempt_detail.html", own=own, items=items)
