"""The teacher's side of a live question.

Attempts stay unfinished until the reveal, so every rule that guards the key elsewhere guards it here too.
"""

from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count
from django.db.models.functions import Coalesce
from django.utils import formats, timezone
from django.utils.translation import gettext as _

from peerlight.courses.assignments.arranging import add_questions, regrade
from peerlight.courses.availability.deadlines import Window
from peerlight.courses.errors import Refusal
from peerlight.courses.models import Activity, Assignment, Question
from peerlight.courses.models.courses import counted
from peerlight.jobs.queueing import enqueue
from tmpi_curation.counting.askings import groups_seen_with
from tmpi_curation.counting.tallies import Tally, finished_groups, store_counts, tally, unfinished_groups
from tmpi_curation.kinds import LIVE_QUESTION, REFIT_QUESTION
from tmpi_curation.models.live import LiveRound, Phase

# Longer than a lecture. After this, students who open the live page wait for the next question.
RESULTS_LINGER = timedelta(hours=2)
# By then the class has its results.
REFIT_AFTER_SECONDS = 5


class Counts(NamedTuple):
    # Those who have opened the question.
    present: int
    answered: int
    voted: int


def current_round(course_id: int) -> LiveRound | None:
    rounds = LiveRound.objects.filter(
        course_id=course_id,
        activity__is_removed=False,
        activity__assignment__is_published=True,
        activity__assignment__is_archived=False,
    )
    recent = rounds.exclude(phase=Phase.RESULTS, changed_at__lt=timezone.now() - RESULTS_LINGER)
    return recent.select_related("activity__assignment").order_by("-pk").first()


@transaction.atomic
def ask_live(question: Question) -> Activity:
    """In an assignment for the day, which grades taking part alone."""
    course = question.course
    if not question.is_assignable:
        raise Refusal(_("This question was imported without its choices, so it cannot be asked."))
    today = formats.date_format(timezone.now().astimezone(course.zone), "j F Y")
    title = _("In class, %(date)s") % {"date": today}
    assignments = Assignment.objects.filter(course=course, title=title, is_archived=False)
    # Asked again, as for a second section, it needs an assignment of its own.
    already_revealed = LiveRound.objects.filter(activity__question=question, phase=Phase.RESULTS).values(
        "activity__assignment"
    )
    usable = (each for each in assignments.exclude(pk__in=already_revealed).reverse() if not Window(each).has_closed)
    assignment = next(usable, None) or Assignment.objects.create(
        course=course, title=title, completion_weight=100, final_answer_weight=0
    )
    (activity,) = add_questions(assignment, [question], LIVE_QUESTION.name)
    live = move_to(activity, Phase.ANSWER)
    LiveRound.objects.filter(pk=live.pk).update(is_unplanned=True)
    return activity


@transaction.atomic
def move_to(activity: Activity, phase: str) -> LiveRound:
    """Safe to repeat, so a double click does not skip a phase. Opening a question ends the one before it.

    The round is another activity's where this one's assignment had closed.
    """
    course = activity.assignment.course
    live = LiveRound.objects.filter(activity=activity).first()
    if live is None:
        if not (activity.assignment.is_published and activity.assignment.has_opened):
            raise Refusal(_("Students cannot see this question's assignment yet. Open the assignment first."))
        if Window(activity.assignment).has_closed:
            return move_to(_stand_in_for(activity, phase), phase)
        for earlier in course.live_rounds.exclude(phase=Phase.RESULTS):
            move_to(earlier.activity, Phase.RESULTS)
        live = LiveRound.objects.create(activity=activity, course=course)
    if Phase.values.index(phase) > Phase.values.index(live.phase):
        live.phase, live.changed_at = phase, timezone.now()
        live.save()
        if phase == Phase.RESULTS:
            _finish_everyone(activity)
    return live


def _stand_in_for(planned: Activity, phase: str) -> Activity:
    """The same question in the day's assignment, so that the class can answer and no closed grade moves."""
    live = current_round(planned.assignment.course_id)
    if live and live.is_unplanned and live.activity.question_id == planned.question_id:
        is_asked_again = phase == Phase.ANSWER and (live.phase == Phase.RESULTS or live.is_cut_short)
        if not is_asked_again:
            return live.activity
    return ask_live(planned.asked)


def _finish_everyone(activity: Activity) -> None:
    answered = activity.attempts.filter(answered_at__isnull=False, finished_at=None)
    answered.update(finished_at=timezone.now(), is_complete=True, final_choice=Coalesce("final_choice", "first_choice"))
    # Every phone asks for the tally at once, and none should have to count the class.
    store_counts([activity.pk])
    regrade(activity.assignment)
    enqueue(REFIT_QUESTION, activity.question_id, wait_seconds=REFIT_AFTER_SECONDS)


def counts_of(activity: Activity) -> Counts:
    attempts = activity.attempts.filter(counted("member"))
    steps = {"present": "pk", "answered": "answered_at", "voted": "explanation__review__voted_at"}
    return Counts(**attempts.aggregate(**{name: Count(field) for name, field in steps.items()}))


def tallies_of(activity: Activity) -> list[Tally]:
    """Of everyone who has answered, as the reveal would show it now."""
    groups = finished_groups([activity.pk])[activity.pk] + unfinished_groups([activity.pk])[activity.pk]
    groups = groups_seen_with(activity, activity.version, groups)
    return tally(groups, activity.version.option_list, activity.asked.key_of(activity.version))
