"""Students' reports. One student can neither bury a peer nor flood the queue."""

from django.db import transaction
from django.db.models import Count
from django.utils.translation import gettext as _

from peerlight.courses.errors import Refusal
from peerlight.courses.models import Attempt
from tmpi_curation.models import Explanation, Shown
from tmpi_curation.models.moderation import Flag
from tmpi_curation.moderation.decisions import is_decidable

MAX_OPEN_REPORTS = 5
REPORTS_TO_PAUSE = 3
# After this many dismissed reports, a student's reports still reach the teacher but no longer help to pause anything.
DISMISSALS_TO_LOSE_TRUST = 3


def shown_to(attempt: Attempt, position: int) -> Shown | None:
    items = Shown.objects.filter(review__own__attempt_id=attempt.pk or 0, position=position)
    return items.select_related("explanation", "review").first()


@transaction.atomic
def report(attempt: Attempt, position: int, reason: str) -> None:
    """It leaves the reporter's own page at once. Others keep seeing it until several agree or a teacher decides."""
    reporter = attempt.member
    if not (item := shown_to(attempt, position)):
        raise Refusal(_("You can only report an explanation that you were shown."))
    # One on a text that has since been unshared never reaches the teacher, so it must not be held against them.
    waiting = Explanation.objects.filter(is_decidable(), flags__reporter=reporter, flags__outcome="")
    if waiting.exclude(pk=item.explanation_id).count() >= MAX_OPEN_REPORTS:
        raise Refusal(_("Your teacher has not yet looked at your earlier reports. Please tell them directly."))
    # Those who report it together take turns, so that the last of them counts the others.
    Explanation.objects.select_for_update(no_key=True).only("pk").get(pk=item.explanation_id)
    Flag.objects.get_or_create(explanation=item.explanation, reporter=reporter, defaults={"reason": reason})
    if not item.review.voted_at:
        Shown.objects.filter(pk=item.pk).update(was_withdrawn=True)
    dismissed = Flag.objects.filter(reporter__course_id=reporter.course_id, outcome=Flag.Outcome.DISMISSED).values(
        "reporter"
    )
    distrusted = dismissed.annotate(times=Count("pk")).filter(times__gte=DISMISSALS_TO_LOSE_TRUST).values("reporter")
    if item.explanation.flags.filter(outcome="").exclude(reporter__in=distrusted).count() >= REPORTS_TO_PAUSE:
        Explanation.objects.filter(pk=item.explanation_id, decision="").update(decision=Explanation.Decision.PAUSED)
