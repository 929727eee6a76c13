"""A comparison in a teacher's words, and in a student's."""

import math

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tmpi_curation.comparison.estimates import FEWEST_ANSWERS, FEWEST_STUDENTS, Estimate
from tmpi_curation.models import Comparison
from tmpi_curation.ranking.showing.shortlist import CONVINCING, TEACHING

NAMES = {
    TEACHING: gettext_lazy("Sound and typical"),
    CONVINCING: gettext_lazy("Most convincing"),
    "random": gettext_lazy("Random"),
    "most-voted": gettext_lazy("Most voted"),
}
NOTICE = gettext_lazy(
    "Your teacher is comparing two ways of choosing the explanations that you read. For this question, one of them is "
    "picked for you at random. Your final answer earns no marks here, so this does not affect your grade."
)


def title_of(comparison: Comparison) -> str:
    first, second = (NAMES[policy] for policy in comparison.policies)
    return _("“%(first)s” against “%(second)s”") % {"first": first, "second": second}


def verdict(comparison: Comparison, found: Estimate, *, was_right: bool) -> str:
    if found.interval is None:
        return _("Too little data to say.")
    if found.higher_arm is None:
        return _("No clear difference.")
    name = {"name": NAMES[comparison.policies[found.higher_arm]]}
    if was_right:
        return _("“%(name)s” turned more right answers wrong.") % name
    return _("“%(name)s” turned more wrong answers right.") % name


def interval_in_words(comparison: Comparison, found: Estimate) -> str:
    if found.interval is None:
        needs = _("It takes at least %(answers)d such answers under each way, from %(students)d students in all.")
        return needs % {"answers": FEWEST_ANSWERS, "students": FEWEST_STUDENTS}
    lead = int(found.difference < 0)
    low, high = sorted(-100 * end if lead else 100 * end for end in found.interval)
    name, other = NAMES[comparison.policies[lead]], NAMES[comparison.policies[1 - lead]]
    # Rounded outwards, so that the words claim no more than the interval does.
    values = {"name": name, "other": other, "low": abs(math.floor(low)), "high": math.ceil(high)}
    if found.higher_arm is None:
        words = _(
            "Of every 100 such answers, “%(name)s” may turn anything from %(low)d fewer to %(high)d more than "
            "“%(other)s”. That does not show that the two are alike."
        )
    else:
        words = _("Of every 100 such answers, it turns between %(low)d and %(high)d more than “%(other)s”.")
    return words % values
