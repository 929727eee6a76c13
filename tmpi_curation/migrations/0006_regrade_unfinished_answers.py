"""An unfinished answer now stands once its assignment has closed, and a live one earns all of taking part.

Grades are worked out when read, so this only stores live votes on their attempts, writes the audit trail, and has the
grades sent again. The arithmetic is repeated here because a migration must outlive the code of its day.
"""

from datetime import timedelta
from math import ceil
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from peerlight.jobs.kinds import KINDS

STANDS = "It had closed before the student finished. Their answer now stands, and is marked."
TAKES_PART = "The teacher had not revealed the results. Answering in class now earns all of taking part."


def regrade(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    def rows(label: str) -> Any:
        return apps.get_model(label).objects.using(schema_editor.connection.alias)

    unfinished = rows("peerlight_courses.Attempt").filter(answered_at__isnull=False, finished_at=None)
    votes = rows("peerlight_peer.Review").filter(own__attempt=OuterRef("pk")).values("chosen__choice")
    unfinished.update(final_choice=Subquery(votes))

    extensions = rows("peerlight_courses.Extension").filter(
        assignment=OuterRef("activity__assignment"), member=OuterRef("member")
    )
    correct = set(rows("peerlight_courses.Choice").filter(is_correct=True).values_list("pk", flat=True))
    counting = unfinished.filter(activity__is_removed=False).annotate(extended_to=Subquery(extensions.values("due_at")))
    entries, assignments = rows("peerlight_courses.AuditEntry"), set()
    for attempt in counting.select_related("activity__assignment", "member", "question", "version").iterator():
        assignment = attempt.activity.assignment
        assignments.add(assignment.pk)
        # For right and wrong answers alike, or the entry in a student's data download would give the key away.
        if change := describe(attempt, correct):
            about = {"course_id": assignment.course_id, "assignment": assignment, "member": attempt.member}
            entries.create(kind="upgrade", subject=attempt.question.title, **about, **change)

    # Those still open too, since each run books the next for the moment of closing.
    jobs = rows("peerlight_jobs.Job")
    for kind in KINDS.keys() & {"lti_grades", "announce_grades"}:
        jobs.bulk_create((jobs.model(kind=kind, scope=pk) for pk in sorted(assignments)), batch_size=200)


def describe(attempt: Any, correct: set[int]) -> dict[str, object] | None:
    """The question's per cent before and after, or None if it counts as it did."""
    assignment, is_live = attempt.activity.assignment, attempt.activity.kind == "live"
    has_closed, kept = False, 1.0
    if assignment.due_at:
        due_at = assignment.due_at + timedelta(hours=attempt.member.extra_hours)
        late_after = max(due_at, attempt.extended_to or due_at) + timedelta(minutes=assignment.grace_minutes)
        has_closed = timezone.now() > late_after + timedelta(hours=assignment.late_hours)
        days_late = max(ceil((attempt.answered_at - late_after) / timedelta(days=1)), 0)
        kept = max(1 - assignment.late_penalty * days_late / 100, 0)
    if not (has_closed or is_live):
        return None
    before = assignment.completion_weight / 2
    after = assignment.completion_weight if is_live else before
    if has_closed:
        key = correct & {choice["id"] for choice in attempt.version.wording}
        all_count = not key or attempt.version.marking == "all"
        first, final = attempt.first_choice_id, attempt.final_choice_id or attempt.first_choice_id
        after += assignment.first_answer_weight * (all_count or first in key)
        after += assignment.final_answer_weight * (all_count or final in key)
    reason = STANDS if has_closed else TAKES_PART
    return {"before": round(before * kept, 2), "after": round(after * kept, 2), "reason": reason}


class Migration(migrations.Migration):
    dependencies = [
        ("peerlight_peer", "0005_count_each_asking"),
        ("peerlight_courses", "0006_date_stored_holds"),
        ("peerlight_jobs", "0001_initial"),
    ]

    operations = [migrations.RunPython(regrade, migrations.RunPython.noop)]
