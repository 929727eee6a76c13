"""No mark may depend on an arm: which questions can take part, and which changes are refused once they have."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from peerlight.courses.errors import Refusal
from peerlight.courses.models import Activity, Assignment, Choice
from peerlight.courses.models.questions import Marking
from tmpi_curation.kinds import LIVE_QUESTION, PEER_QUESTION
from tmpi_curation.models import Review

REASONS_LEFT_OUT: dict[str, str | Promise] = {
    "live": gettext_lazy("Asked live, where neighbours see each other's explanations"),
    "no-key": gettext_lazy("No answer is the right one"),
    "marked": gettext_lazy("The final answer earns marks"),
    "marked-elsewhere": gettext_lazy("Another assignment gives marks for getting it right"),
}

_MARKS_ANSWERS = Q(assignment__first_answer_weight__gt=0) | Q(assignment__final_answer_weight__gt=0)


def peer_activities(course_id: int) -> QuerySet[Activity]:
    """With what `why_left_out` needs."""
    # An assignment that was removed still counts here, since it can be restored.
    others = Activity.objects.filter(question=OuterRef("question"), is_removed=False).exclude(pk=OuterRef("pk"))
    activities = Activity.objects.filter(
        assignment__course=course_id,
        assignment__is_archived=False,
        is_removed=False,
        kind__in=[PEER_QUESTION.name, LIVE_QUESTION.name],
    )
    return activities.select_related("assignment", "question__latest").annotate(
        is_marked_elsewhere=Exists(others.filter(_MARKS_ANSWERS)),
        has_key=Exists(Choice.objects.filter(question=OuterRef("question"), is_correct=True)),
    )


def why_left_out(activity: Activity) -> str:
    """One of `REASONS_LEFT_OUT`, or "" if its reviews can be compared."""
    reasons = {
        "live": activity.is_live,
        "no-key": not activity.has_key or activity.version.marking != Marking.BY_KEY,  # type: ignore[attr-defined]
        "marked": activity.assignment.final_answer_weight,
        "marked-elsewhere": activity.is_marked_elsewhere,  # type: ignore[attr-defined]
    }
    return next((reason for reason, holds in reasons.items() if holds), "")


def refuse_marks_after_arms(assignment: Assignment) -> None:
    """A first answer may earn marks in the assignment where it was compared, since it came before the toss."""
    if not (assignment.first_answer_weight or assignment.final_answer_weight):
        return
    compared = Review.objects.filter(comparison__course=assignment.course_id)
    if not assignment.final_answer_weight:
        compared = compared.exclude(own__attempt__activity__assignment=assignment)
    if activity := assignment.live_activities().filter(question__in=compared.values("own__question")).first():
        problem = _(
            "“%(title)s” was in a comparison, and students were told that it would not affect their grades. "
            "So answers given after that review cannot earn marks for being right. Marks for taking part are fine."
        )
        raise Refusal(problem % {"title": activity})
