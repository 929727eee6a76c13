"""What staff do with explanations."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from peerlight.courses.models import Member
from peerlight.courses.writes.basis import basis_of, require_current
from peerlight.jobs.queueing import enqueue
from tmpi_curation.kinds import REFIT_QUESTION
from tmpi_curation.models import Explanation
from tmpi_curation.models.moderation import Flag
from tmpi_curation.models.records import from_the_class, showable, unseen
from tmpi_curation.selection.reuse import copies_of, holding_courses_of
from tmpi_curation.text.screening.reasons import Reason

Decision = Explanation.Decision
# What staff may choose. Empty hands an explanation back to screening.
DECISIONS = ("", Decision.HIDDEN.value, Decision.APPROVED.value, Decision.PINNED.value)

_REPORTED = Q(Exists(Flag.objects.filter(explanation=OuterRef("pk"), outcome="")))
_SET_ASIDE = Q(decision="", is_set_aside=True)
_WITHHELD = Q(decision="", verdict=Explanation.Verdict.WITHHELD) & ~Q(withheld_for=Reason.BLANK)
_HARMFUL = Q(withheld_for__in=[reason for reason in Reason if reason.is_harmful])
_HIDDEN = Q(decision=Decision.HIDDEN)
QUEUES = {
    # Junk is kept from the class already, and hurts nobody.
    "waiting": (_("Waiting"), _REPORTED | _SET_ASIDE | (_WITHHELD & _HARMFUL)),
    "reported": (_("Reported"), _REPORTED),
    "rested": (_("Misleading"), _SET_ASIDE),
    "withheld": (_("Withheld"), _WITHHELD),
    "hidden": (_("Hidden"), _HIDDEN),
}


def course_explanations(member: Member) -> QuerySet[Explanation]:
    return Explanation.objects.filter(question__course_id=member.course_id)


def is_decidable() -> Q:
    """A decision could put it before students, or take it away."""
    return from_the_class() & Q(is_shared=True, question__is_assignable=True)


def in_queues(member: Member) -> QuerySet[Explanation]:
    """Each kind is found through an index of its own. One condition for all would read every explanation."""
    ids = course_explanations(member).values("pk")
    reported = Flag.objects.filter(reporter__course=member.course_id, outcome="").values("explanation")
    found = reported.union(*(ids.filter(kind) for kind in (_SET_ASIDE, _WITHHELD, _HIDDEN)), all=True)
    return Explanation.objects.filter(is_decidable(), pk__in=found)


def queue(member: Member, name: str | None) -> QuerySet[Explanation]:
    """The most urgent first: reported, then set aside, then what may be harmful. None is all but the hidden."""
    rows = (
        in_queues(member)  # type: ignore[no-redef]
        .filter(QUEUES[name][1] if name else _REPORTED | _SET_ASIDE | _WITHHELD)
        .annotate(is_showable=showable(), is_unseen=unseen(), is_reported=_REPORTED, is_harmful=_HARMFUL)
    )
    rows = rows.select_related("question", "author", "standing").prefetch_related("flags")
    return rows.order_by("-is_reported", "-is_set_aside", "-is_harmful", "-pk")


def basis_of_decision(explanation: Explanation) -> str:
    return basis_of({str(explanation.pk): explanation.decision})


def require_seen(explanations: Collection[Explanation], decision: str, basis: str | None) -> None:
    """An older page must not put back what a colleague has hidden since. Hiding itself never waits."""
    if decision != Decision.HIDDEN:
        current = {str(row.pk): row.decision for row in explanations}
        require_current(basis, dict.fromkeys(current, decision), current)


@transaction.atomic
def decide(explanations: Collection[Explanation], decision: str) -> None:
    """Hiding acts at once, since every review checks what it shows. It reaches later terms' copies too."""
    if decision == Decision.HIDDEN:
        explanations = [*explanations, *copies_of(explanations)]
    with holding_courses_of(explanations):
        Explanation.objects.filter(pk__in=[row.pk for row in explanations]).update(decision=decision)
        outcome = Flag.Outcome.UPHELD if decision == Decision.HIDDEN else Flag.Outcome.DISMISSED
        Flag.objects.filter(explanation__in=explanations, outcome="").update(outcome=outcome)
        for question_id in sorted({row.question_id for row in explanations}):
            enqueue(REFIT_QUESTION, question_id)


@transaction.atomic
def show(explanations: Collection[Explanation]) -> None:
    """Overrules screening and reports. One that is pinned stays so."""
    decide([row for row in explanations if row.decision == Decision.PINNED], Decision.PINNED)
    decide([row for row in explanations if row.decision != Decision.PINNED], Decision.APPROVED)
