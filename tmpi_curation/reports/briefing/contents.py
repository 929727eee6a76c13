"""An assignment's briefing: which questions need class time, and what to say about each."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from peerlight.courses.models import Activity, Assignment, Attempt, Course, Question
from peerlight.courses.models.activity_kinds import ACTIVITY_KINDS
from peerlight.courses.models.courses import counted
from peerlight.courses.models.questions import Option
from peerlight.ml.intervals import percent
from tmpi_curation.counting.askings import Asking, askings_of
from tmpi_curation.counting.tallies import WENT_THROUGH
from tmpi_curation.insight.counts import Counts, Priority, WarningSign
from tmpi_curation.models.reports import CourseFigures, Reasoning
from tmpi_curation.reports.course.quality import Quality, describe_harm, quality_in
from tmpi_curation.reports.course.students import HabitGroup, habit_groups
from tmpi_curation.reports.question.choosing import report_url
from tmpi_curation.reports.question.reasoning import Arguments, Line, Quotations, scope_for, stored_lines

# More would not fit a lecture. The rest are one link away.
MOST_IN_FULL = 12
LINES_SHOWN = 3
# The words for each priority, and the tone of its badge.
VERDICTS = {
    Priority.CHECK_KEY: (gettext_lazy("Check the key"), "bad"),
    Priority.TEACH: (gettext_lazy("Needs class time"), "bad"),
    Priority.MENTION: (gettext_lazy("Worth a minute"), "warning"),
    Priority.MOVE_ON: (gettext_lazy("Understood"), "good"),
    Priority.NO_KEY: (gettext_lazy("No right answer"), ""),
    Priority.TOO_FEW: (gettext_lazy("Too few answers"), ""),
}


class Side(NamedTuple):
    """One choice, and what those who first gave it said."""

    option: Option
    is_correct: bool
    first: int
    final: int
    lines: list[Line]


@dataclass
class Topic:
    """One question of a briefing. One whose choices were changed has a topic for each edition that was answered."""

    asking: Asking
    is_one_of_several: bool
    # Only for those that the briefing covers in full.
    arguments: Arguments | None = field(default=None, init=False)
    is_in_full: bool = field(default=False, init=False)

    @property
    def question(self) -> Question:
        return self.asking.question

    @property
    def activity(self) -> Activity:
        assert self.asking.activity
        return self.asking.activity

    @property
    def title(self) -> str:
        edition = self.asking.edition
        is_plain = edition.is_current and not self.is_one_of_several
        return self.question.title if is_plain else f"{self.question.title} ({edition})"

    @property
    def url(self) -> str:
        return report_url(self.asking)

    @property
    def scope(self) -> str:
        return scope_for(self.asking)

    @property
    def reasoning(self) -> Reasoning | None:
        return getattr(self.question, "reasoning", None)

    @cached_property
    def quality(self) -> Quality:
        return quality_in(self.asking)

    @property
    def counts(self) -> Counts:
        return self.quality.counts

    @cached_property
    def unlike_expert(self) -> int:
        lines = stored_lines(self.reasoning, self.scope) if self.reasoning else []
        return sum(line.students for line in lines if line.is_unlike_expert and line.choice in self.counts.key)

    @cached_property
    def warning_signs(self) -> list[WarningSign]:
        return self.counts.warning_signs(
            doubts_key=bool(self.quality.rival),
            has_misled=bool(self.reasoning and self.scope in self.reasoning.misled_in and self.counts.right_to_wrong),
            unlike_expert=self.unlike_expert,
        )

    @cached_property
    def priority(self) -> Priority:
        return self.counts.priority(self.warning_signs)

    @property
    def verdict(self) -> str:
        if self.priority == Priority.NO_KEY and self.asking.key.credits_all:
            return _("Credit for all")
        return str(VERDICTS[self.priority][0])

    @property
    def tone(self) -> str:
        return VERDICTS[self.priority][1]

    @property
    def reasons(self) -> list[str]:
        # Under a doubtful key, the other findings would mislead.
        return [
            self._explain(sign) for sign in self.warning_signs[: 1 if self.priority == Priority.CHECK_KEY else None]
        ]

    def _explain(self, sign: WarningSign) -> str:
        counts = self.counts
        match sign:
            case WarningSign.WRONG_KEY:
                return self.quality.key_doubt
            case WarningSign.HARM:
                return describe_harm(counts)
            case WarningSign.MISLED:
                return _("A wrong explanation is pulling students off the right answer.")
            case WarningSign.LINGERING:
                leader = self.asking.version.options[counts.leading_distractor or 0]
                sentence = _("%(students)d ended on choice %(letter)s.")
                return sentence % {"students": counts.final[leader.id], "letter": leader.letter}
            case WarningSign.CERTAIN:
                return _("%(students)d were certain of a wrong answer.") % {"students": counts.certain_and_wrong}
            case WarningSign.OTHER_REASONS:
                return _("%(students)d were right for reasons unlike the expert's.") % {"students": self.unlike_expert}
        sentence = _("%(wrong)d of %(students)d ended on a wrong answer.")
        return sentence % {"wrong": counts.students - counts.final_right, "students": counts.students}

    @property
    def sides(self) -> list[Side]:
        """A right answer shows only the reasoning that is unlike the expert's."""
        counts, sides = self.counts, []
        for choice, option in self.asking.version.options.items():
            lines = self.arguments.lines_of(choice) if self.arguments else []
            if choice in counts.key:
                lines = [line for line in lines if line.is_unlike_expert]
            sides.append(
                Side(option, choice in counts.key, counts.first[choice], counts.final[choice], lines[:LINES_SHOWN])
            )
        return sides


class Task(NamedTuple):
    """An activity that asks no question, such as a reading."""

    activity: Activity
    finished: int
    percent: float


@dataclass(frozen=True)
class Briefing:
    assignment: Assignment
    # None until the course has been counted once.
    as_of: datetime | None
    class_size: int
    taking_part: int
    # The most pressing first.
    topics: list[Topic]
    tasks: list[Task]
    habits: list[HabitGroup]

    @property
    def in_full(self) -> list[Topic]:
        return [topic for topic in self.topics if topic.is_in_full]

    @property
    def has_reasoning(self) -> bool:
        return any(side.lines for topic in self.in_full for side in topic.sides)

    @property
    def grouping_state(self) -> str:
        """Why some explanations are not grouped by meaning, or "" if all are."""
        states = [
            topic.reasoning.state if topic.reasoning else Reasoning.State.WAITING
            for topic in self.in_full
            if topic.reasoning or topic.counts.reviewed
        ]
        return next((state for state in states if state != Reasoning.State.GROUPED), "")


class Outlook(NamedTuple):
    assignment: Assignment
    questions: int
    judged: int
    pressing: int


def brief(assignment: Assignment) -> Briefing:
    topics = sorted(
        _topics(assignment.activities.all()), key=lambda topic: (topic.priority, topic.counts.final_right_percent or 0)
    )
    in_full = [topic for topic in topics if topic.counts.students and topic.priority != Priority.MOVE_ON][:MOST_IN_FULL]
    quotations = Quotations((topic.reasoning, topic.scope) for topic in in_full if topic.reasoning)
    for topic in in_full:
        topic.is_in_full = True
        if topic.reasoning:
            topic.arguments = Arguments(topic.reasoning, topic.asking, quotations)
    figures = CourseFigures.objects.filter(course=assignment.course_id).defer("weeks").first()
    class_size = assignment.course.members.filter(counted()).count()
    return Briefing(
        assignment=assignment,
        as_of=figures.as_of if figures else None,
        class_size=class_size,
        taking_part=_taking_part(assignment),
        topics=topics,
        tasks=_tasks(assignment, class_size),
        habits=habit_groups(assignment.course_id),
    )


def outlooks(course: Course) -> list[Outlook]:
    """Each assignment that has anything in it, the latest first."""
    activities = Activity.objects.filter(assignment__course=course, assignment__is_archived=False)
    priorities: defaultdict[int, Counter[Priority]] = defaultdict(Counter)
    gravest = {topic.activity: topic.priority for topic in sorted(_topics(activities), key=lambda each: -each.priority)}
    for activity, priority in gravest.items():
        priorities[activity.assignment_id][priority] += 1
    found = []
    for each in reversed(course.assignments.filter(pk__in=_live(activities).values("assignment"))):
        own = priorities[each.pk]
        pressing = own[Priority.CHECK_KEY] + own[Priority.TEACH]
        found.append(Outlook(each, own.total(), own.total() - own[Priority.TOO_FEW], pressing))
    return found


def _live(activities: QuerySet[Activity]) -> QuerySet[Activity]:
    return activities.filter(is_removed=False, kind__in=ACTIVITY_KINDS)


def _taking_part(assignment: Assignment) -> int:
    work = Attempt.objects.filter(activity__in=_live(assignment.activities.all()))
    return (
        work.filter(WENT_THROUGH | Q(question=None, finished_at__isnull=False), counted("member"))
        .values("member")
        .distinct()
        .count()
    )


def _tasks(assignment: Assignment, class_size: int) -> list[Task]:
    done = Count("attempts", filter=counted("attempts__member") & Q(attempts__finished_at__isnull=False))
    rows = _live(assignment.activities.filter(question=None)).annotate(done=done).order_by("position", "pk")
    return [Task(row, row.done, percent(row.done, class_size) or 0) for row in rows]


def _topics(activities: QuerySet[Activity]) -> list[Topic]:
    asked = _live(activities).filter(question__isnull=False)
    related = asked.select_related("question__figures", "question__reasoning")
    askings = askings_of(list(related.defer("question__reasoning__members")))
    editions = Counter(asking.activity for asking in askings)
    return [Topic(asking, is_one_of_several=editions[asking.activity] > 1) for asking in askings]
