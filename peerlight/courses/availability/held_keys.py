"""Whether a student may learn a question's key. Whatever depends on a key asks here before a student gets it.

An assignment that holds a key back holds it wherever the course asks that question, or a second asking would give it
away. A hidden assignment does so too, since hiding one must not release its keys. A removed one does not.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from peerlight.courses.availability.deadlines import Window, Windows, window_of
from peerlight.courses.events import grades_changed
from peerlight.courses.models import Activity, Assignment, Attempt, Member
from peerlight.courses.models.assignments import live_activities
from peerlight.courses.models.courses import counted

_HOLDING = (
    Activity.objects.filter(is_removed=False, assignment__is_archived=False)
    .exclude(assignment__reveal=Assignment.Reveal.ON_FINISHING)
    .select_related("assignment")
    .order_by("pk")
)


@dataclass(frozen=True)
class Hold:
    """One assignment's hold on a key."""

    assignment: Assignment
    # None while it waits for the teacher.
    until: datetime | None
    # It is not the assignment in which the question is being asked.
    is_elsewhere: bool = False

    @property
    def is_in_view(self) -> bool:
        """Students are told nothing of what is in an assignment that they cannot open."""
        return self.assignment.is_published and self.assignment.has_opened

    @property
    def shown_end(self) -> datetime | None:
        return self.until if self.is_in_view else None

    @property
    def reason(self) -> str:
        """For the student, about one question."""
        if not self.is_elsewhere and self.until:
            return _("The correct answer appears here once the assignment has closed.")
        if not (self.is_elsewhere and self.is_in_view):
            return _("Your teacher will reveal the correct answer later.")
        if self.until:
            sentence = _("This question is also in “%(title)s”, so the correct answer appears once that has closed.")
        else:
            sentence = _("This question is also in “%(title)s”, whose correct answers your teacher will reveal later.")
        return sentence % {"title": self.assignment.title}


class Overlap(NamedTuple):
    """Two assignments that ask the same questions, of which one holds the keys."""

    holder: Assignment
    waiting: Assignment
    questions: int


def holds_keys(assignment: Assignment) -> bool:
    """By its settings, whether or not their time is up."""
    return assignment.reveal != Assignment.Reveal.ON_FINISHING and not assignment.is_archived


def own_hold(window: Window) -> Hold | None:
    match window.assignment.reveal:
        case Assignment.Reveal.NOT_YET:
            return Hold(window.assignment, None)
        case Assignment.Reveal.AFTER_DUE if not window.has_closed:
            return Hold(window.assignment, window.closes_at)
    return None


def longest(holds: Iterable[Hold | None]) -> Hold | None:
    """The first of those that end last."""
    running = [hold for hold in holds if hold]
    return max(running, key=lambda hold: hold.until.timestamp() if hold.until else float("inf"), default=None)


class Holds:
    """The holds on some questions. One query, and two more for students' deadlines where a hold ends at closing."""

    def __init__(self, question_ids: Iterable[int | None], member_ids: Collection[int] | None = None) -> None:
        self._holders: defaultdict[int | None, list[Activity]] = defaultdict(list)
        for holder in _holders(question_ids):
            self._holders[holder.question_id].append(holder)
        self._windows = Windows({each.assignment for own in self._holders.values() for each in own}, member_ids)

    def holders(self, activity: Activity) -> list[Activity]:
        """The same question in other assignments that are set to hold it."""
        return [each for each in self._holders.get(activity.question_id, ()) if each.pk != activity.pk]

    def elsewhere(self, activity: Activity, member_id: int) -> Hold | None:
        return longest(hold for hold, _since in self._running(activity, member_id))

    def began(self, activity: Activity, member_id: int) -> datetime | None:
        """Whoever had their result before this has seen the key."""
        return min((since for _hold, since in self._running(activity, member_id)), default=None)

    def _running(self, activity: Activity, member_id: int) -> list[tuple[Hold, datetime]]:
        running = []
        for holder in self.holders(activity):
            assignment = holder.assignment
            is_timed = assignment.reveal == Assignment.Reveal.AFTER_DUE
            if hold := own_hold(self._windows.of(assignment, member_id) if is_timed else Window(assignment)):
                running.append((Hold(assignment, hold.until, is_elsewhere=True), _since(holder)))
        return running


def hold_for(activity: Activity, member_id: int) -> Hold | None:
    """None if the student may learn the key. `activity` comes from their `visible_activities`."""
    elsewhere = Holds([activity.question_id], [member_id]).elsewhere(activity, member_id)
    if activity.assignment.reveal == Assignment.Reveal.ON_FINISHING:
        return elsewhere
    return longest([own_hold(window_of(activity)), elsewhere])


def hold_on(attempt: Attempt) -> Hold | None:
    """A preview has no student, and follows its own assignment alone."""
    return hold_for(attempt.activity, attempt.member_id) if attempt.member_id else own_hold(window_of(attempt.activity))


def has_held_answers(member: Member) -> bool:
    """Whether a count of their right or wrong answers could give a key away."""
    answered = list(Activity.objects.filter(attempts__member=member, attempts__answered_at__isnull=False))
    holders = {each.assignment for each in _holders(activity.question_id for activity in answered)}
    windows = Windows(holders, [member.pk])
    return any(own_hold(windows.of(assignment, member.pk)) for assignment in holders)


def hold_on_class(activity: Activity) -> Hold | None:
    """For what the whole class sees at once, which waits for the student with the most time."""
    return longest(
        Hold(hold.assignment, hold.until, holder.pk != activity.pk)
        for holder in _holders([activity.question_id])
        if (hold := _hold_on_anyone(holder.assignment))
    )


def overlaps(assignment: Assignment) -> list[Overlap]:
    """Where it holds another assignment's keys, or another holds its own."""
    shared: defaultdict[Assignment, int] = defaultdict(int)
    for activity in _asked_elsewhere(assignment).select_related("assignment").order_by("assignment"):
        shared[activity.assignment] += 1
    found = [Overlap(other, assignment, count) for other, count in shared.items() if _hold_on_anyone(other)]
    if shared and _hold_on_anyone(assignment):
        found += [Overlap(assignment, other, count) for other, count in shared.items()]
    return found


def sharing_questions_with(assignment: Assignment) -> QuerySet[Assignment]:
    """Those whose grades it can hold or release, or could before a question was removed from it."""
    asked = assignment.activities.exclude(question=None).values("question")
    others = Activity.objects.filter(question__in=asked, is_removed=False).exclude(assignment=assignment)
    return Assignment.objects.filter(pk__in=others.values("assignment"), is_archived=False)


def note_start(activities: Iterable[Activity]) -> None:
    """For activities that begin to hold their keys now. A hold that joins a running one dates from that one's start."""
    starting = [activity for activity in activities if activity.question_id]
    now = timezone.now()
    since: dict[int | None, datetime] = {}
    for holder in _holders(each.question_id for each in starting).exclude(pk__in=[each.pk for each in starting]):
        if own_hold(Window(holder.assignment)):
            since[holder.question_id] = min(_since(holder), since.get(holder.question_id, now))
    for activity in starting:
        activity.holds_key_since = since.get(activity.question_id, now)
    Activity.objects.bulk_update(starting, ["holds_key_since"], batch_size=200)


def _holders(question_ids: Iterable[int | None]) -> QuerySet[Activity]:
    return _HOLDING.filter(question__in=set(filter(None, question_ids)))


def _since(holder: Activity) -> datetime:
    return holder.holds_key_since or holder.assignment.created_at


def _hold_on_anyone(assignment: Assignment) -> Hold | None:
    if not holds_keys(assignment):
        return None
    windows = Windows([assignment])
    students = Member.objects.filter(counted(), pk__in=windows.with_more_time(assignment))
    own = [windows.of(assignment, pk) for pk in students.values_list("pk", flat=True)]
    return longest(map(own_hold, [Window(assignment), *own]))


def _asked_elsewhere(assignment: Assignment) -> QuerySet[Activity]:
    others = Assignment.objects.filter(course=assignment.course_id, is_archived=False).exclude(pk=assignment.pk)
    return live_activities(others).filter(question__in=assignment.live_activities().values("question"))


def announce_holds(assignment: Assignment, member_ids: list[int] | None = None) -> None:
    """A change to one assignment can hold or release the grades of those that ask the same questions."""
    for other in sharing_questions_with(assignment):
        grades_changed.send(other, member_ids)
