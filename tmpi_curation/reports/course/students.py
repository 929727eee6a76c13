"""The class student by student, and one student's history."""

from typing import NamedTuple

from django.db.models import Count, F, FloatField, Prefetch, QuerySet, Window
from django.db.models.functions import Cast, NullIf, RowNumber
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from peerlight.courses.availability.held_keys import has_held_answers
from peerlight.courses.availability.visibility import visible_activities
from peerlight.courses.grading.grades import Outcome, grade_activities
from peerlight.courses.models import Activity, Attempt, Course, Member, Role
from peerlight.courses.models.courses import counted
from peerlight.courses.models.questions import Option
from tmpi_curation.counting.tallies import KEPT_OWN
from tmpi_curation.insight.habits import Kind
from tmpi_curation.models import Explanation
from tmpi_curation.models.reports import HABIT_TITLES, Habit

NAMES_SHOWN = 8


def reason_for(habit: Habit) -> str:
    figures = {"times": habit.times, "out_of": habit.out_of}
    match Kind(habit.kind):
        case Kind.STOPPED:
            sentence = ngettext(
                "Did nothing in the last assignment.", "Did nothing in the last %(times)d assignments.", habit.times
            )
        case Kind.RUSHES:
            sentence = _(
                "Took under a quarter of the class's usual time on %(times)d of the last %(out_of)d questions."
            )
        case Kind.STICKS:
            sentence = _("Kept their own in all of the last %(out_of)d reviews, %(times)d times with a wrong answer.")
        case Kind.SWITCHES:
            sentence = _("Changed their answer in %(times)d of the last %(out_of)d reviews.")
        case Kind.OVERCONFIDENT:
            sentence = _("Was wrong on %(times)d of the last %(out_of)d answers that they were certain of.")
    return sentence % figures


class Named(NamedTuple):
    student: Member
    reason: str


class HabitGroup(NamedTuple):
    kind: str
    title: str
    students: int
    # The clearest cases.
    named: list[Named]

    @property
    def unnamed(self) -> int:
        return self.students - len(self.named)


def habit_groups(course_id: int) -> list[HabitGroup]:
    habits = Habit.objects.filter(counted("member"), member__course=course_id).annotate(
        place=Window(RowNumber(), partition_by="kind", order_by=["-times", "out_of", "member"]),
        students=Window(Count("pk"), partition_by="kind"),
    )
    rows = list(habits.filter(place__lte=NAMES_SHOWN).select_related("member").order_by("place"))
    return [
        HabitGroup(kind, str(title), own[0].students, [Named(habit.member, reason_for(habit)) for habit in own])
        for kind, title in HABIT_TITLES.items()
        if (own := [habit for habit in rows if habit.kind == kind])
    ]


def with_figures(members: QuerySet[Member]) -> QuerySet[Member]:
    marked = Cast(NullIf("figures__marked", 0), FloatField())
    percents = {f"{name}_percent": 100 * F(f"figures__{name}") / marked for name in ("first_right", "final_right")}
    habits = Prefetch("habits", Habit.objects.order_by("kind"), to_attr="found_habits")
    return members.select_related("figures", "section").prefetch_related(habits).annotate(**percents)


def class_list(course: Course) -> QuerySet[Member]:
    return with_figures(course.members.filter(counted())).order_by("name", "pk")


def get_student(course: Course, member_id: int) -> Member:
    """Also one who has left, since their records are kept."""
    return get_object_or_404(with_figures(course.members.filter(role=Role.STUDENT)), pk=member_id)


class Entry(NamedTuple):
    """One assigned question in a student's history. All but the activity is None until they get that far."""

    activity: Activity
    outcome: Outcome | None = None
    attempt: Attempt | None = None
    first: Option | None = None
    final: Option | None = None
    explanation: Explanation | None = None
    kept_own: bool | None = None

    @property
    def seconds(self) -> float | None:
        attempt = self.attempt
        return (attempt.finished_at - attempt.started_at).total_seconds() if attempt and attempt.finished_at else None


def history_of(student: Member, viewer: Member) -> list[Entry]:
    """The latest assignment first."""
    asked = visible_activities(viewer).filter(question__isnull=False)
    activities = list(asked.order_by(F("assignment__due_at").desc(nulls_first=True), "-assignment", "position", "pk"))
    outcomes = grade_activities(activities, [student.pk])[student.pk].outcomes
    answered = student.attempts.filter(answered_at__isnull=False).annotate(kept_own=KEPT_OWN)
    attempts = {each.activity_id: each for each in answered.select_related("version", "explanation")}
    entries = []
    for activity in activities:
        if attempt := attempts.get(activity.pk):
            options = attempt.version_seen.options
            first, final = (options.get(choice or 0) for choice in (attempt.first_choice_id, attempt.final_choice_id))
            explanation = getattr(attempt, "explanation", None)
            entries.append(
                Entry(activity, outcomes.get(activity.pk), attempt, first, final, explanation, attempt.kept_own)
            )
        elif activity.assignment.is_published and activity.assignment.has_opened:
            entries.append(Entry(activity))
    return entries


def habits_for_download(member: Member) -> list[str]:
    """Two of them count wrong answers, and so wait for any key that is held back."""
    waiting = [Kind.STICKS, Kind.OVERCONFIDENT] if has_held_answers(member) else []
    return [reason_for(habit) for habit in member.habits.exclude(kind__in=waiting)]
