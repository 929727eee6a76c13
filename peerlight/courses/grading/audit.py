"""The trail of changes to grades. Entries are written in the transaction that makes the change."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from peerlight.courses.models import Activity, Assignment, Attempt, AuditEntry, Choice, Course, QuestionVersion
from peerlight.courses.writes.actor import current_actor

Kind = AuditEntry.Kind

ASSIGNMENT_SETTINGS = (
    *("completion_weight", "first_answer_weight", "final_answer_weight", "weight", "drop_lowest"),
    "requires_explanation",
    *("opens_at", "due_at", "grace_minutes", "late_hours", "late_penalty", "reveal", "is_published", "is_archived"),
)


def entry(course_id: int, kind: str, **details: object) -> AuditEntry:
    """Not yet saved, for those who write many at once."""
    actor = current_actor()
    who = {"actor_id": actor.pk, "actor_name": actor.name} if actor else {}
    return AuditEntry(course_id=course_id, kind=kind, **who, **details)


def record(course_id: int, kind: str, **details: object) -> None:
    entry(course_id, kind, **details).save()


def record_settings(before: Assignment | Course, after: Assignment | Course) -> bool:
    """Whether any setting that bears on grades differs."""
    if isinstance(after, Assignment):
        names, course_id, assignment = list(ASSIGNMENT_SETTINGS), after.course_id, after
    else:
        names, course_id, assignment = ["drop_lowest"], after.pk, None
    changed = [name for name in names if getattr(before, name) != getattr(after, name)]
    for name in changed:
        old, new = getattr(before, name), getattr(after, name)
        record(course_id, Kind.SETTING, assignment=assignment, subject=name, before=old, after=new)
    return bool(changed)


def record_activity_changes(assignment: Assignment) -> None:
    """Compares what counts now with what counted last time. Before any student has started, nothing is worth noting."""
    changes = note_keys(assignment.activities.select_related("question"))
    if not changes or not Attempt.objects.filter(activity__assignment=assignment).exists():
        return
    for activity, old_key in changes:
        about = {"assignment": assignment, "subject": str(activity)}
        if old_key is None or activity.audited_key is None:
            record(assignment.course_id, Kind.ADDED if old_key is None else Kind.DROPPED, **about)
        elif letters := _changed_letters(activity, old_key, activity.audited_key):
            record(assignment.course_id, Kind.KEY, before=letters[0], after=letters[1], **about)


def note_keys(activities: Iterable[Activity]) -> list[tuple[Activity, list[int] | None]]:
    """Brings each `audited_key` up to date, and returns the activities where it changed, with what it was."""
    activities = list(activities)
    keys: defaultdict[int | None, list[int]] = defaultdict(list)
    correct = Choice.objects.filter(question__in=[activity.question_id for activity in activities], is_correct=True)
    for question_id, choice_id in correct.order_by("pk").values_list("question", "pk"):
        keys[question_id].append(choice_id)
    changes = []
    for activity in activities:
        key = None if activity.is_removed else keys[activity.question_id]
        if key != activity.audited_key:
            changes.append((activity, activity.audited_key))
            activity.audited_key = key
    Activity.objects.bulk_update([activity for activity, _key in changes], ["audited_key"], batch_size=200)
    return changes


def _changed_letters(activity: Activity, old: Collection[int], new: Collection[int]) -> tuple[str, str] | None:
    """The two keys, as lettered in the newest answered version for which they differ."""
    for version in QuestionVersion.objects.filter(pk__in=activity.attempts.values("version")).order_by("-number"):
        before, after = (", ".join(o.letter for o in version.option_list if o.id in key) for key in (old, new))
        if before != after:
            return before, after
    return None
