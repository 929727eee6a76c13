"""What a comparison found. It is counted when asked for, so it follows a corrected key, a merge and an erasure."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Coalesce

from peerlight.courses.grading.keys import keys_by_version
from peerlight.courses.models.courses import counted
from tmpi_curation.comparison.estimates import Estimate, Share, estimate
from tmpi_curation.models import Comparison


class Findings(NamedTuple):
    wrong_to_right: Estimate
    right_to_wrong: Estimate


def marked_reviews(comparison: Comparison) -> QuerySet[Any]:
    """With `was_right` and `is_right`, where the question still has a right answer.

    Without a vote the first answer stands. Leaving those out would flatter a policy that makes students give up.
    """
    keys = keys_by_version(list(comparison.course.assignments.values_list("pk", flat=True)))
    graded = [version for version, key in keys.items() if key and key.is_graded]
    first, final = "own__attempt__first_choice__is_correct", "own__attempt__final_choice__is_correct"
    reviews = comparison.reviews.filter(counted("own__attempt__member"), own__attempt__version__in=graded)
    return reviews.annotate(was_right=F(first), is_right=Coalesce(final, first))


def findings_of(comparison: Comparison) -> Findings:
    reviews = marked_reviews(comparison).order_by().values_list("own__attempt__member", "arm", "was_right")
    shares: defaultdict[int, dict[tuple[str, bool], Share]] = defaultdict(dict)
    for student, arm, was_right, answers, right in reviews.annotate(
        answers=Count("pk"), right=Count("pk", filter=Q(is_right=True))
    ):
        shares[student][arm, was_right] = Share(answers - right if was_right else right, answers)

    def among(was_right: bool) -> Estimate:
        first, second = ((policy, was_right) for policy in comparison.policies)
        return estimate([(own.get(first, Share()), own.get(second, Share())) for own in shares.values()])

    return Findings(among(was_right=False), among(was_right=True))
