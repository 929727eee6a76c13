from itertools import groupby
from operator import attrgetter

from django.http import HttpRequest

from peerlight.courses.models import Attempt, Member
from peerlight.courses.slots import render_panel
from tmpi_curation.models import Explanation, Flag


def attempt_detail(request: HttpRequest, member: Member, attempt: Attempt) -> str:
    own = Explanation.objects.filter(attempt=attempt).select_related("review").first()
    if own is None:
        return ""
    options = attempt.version_seen.options
    shown = own.review.shown.select_related("explanation") if hasattr(own, "review") else []
    reported = set(Flag.objects.filter(reporter=attempt.member_id).values_list("explanation", flat=True))
    sets = [
        [(item, options.get(item.explanation.choice_id or 0), item.explanation_id in reported) for item in items]
        for _, items in groupby(shown, attrgetter("is_in_second_set"))
    ]
    return render_panel(request, "peerlight/peer/parts/attempt_detail.html", own=own, sets=sets)
