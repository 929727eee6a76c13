"""All of a course's finished work as arrays, read in one pass."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from peerlight.courses.models import Activity, Attempt, Course, Member
from peerlight.courses.models.activity_kinds import ACTIVITY_KINDS
from peerlight.courses.models.courses import counted
from peerlight.courses.models.functions import UnixTime
from peerlight.courses.models.questions import Key
from peerlight.courses.questions.editions import Edition, editions_of
from tmpi_curation.counting.tallies import KEPT_OWN, WENT_THROUGH

# Takes the share that is done.
Progress = Callable[[float], None]

ROW = np.dtype(
    [(name, np.int64) for name in ("student", "activity", "assignment", "question", "edition", "first", "final")]
    + [(name, np.float64) for name in ("finished", "seconds")]
    + [
        (name, np.bool_)
        for name in ("is_marked", "first_right", "final_right", "was_certain", "has_reviewed", "kept_own")
    ]
)


@dataclass(frozen=True)
class Work:
    students: list[Member]
    activities: list[Activity]
    # By question.
    editions: dict[int, list[Edition]]
    # Of ROW, oldest first. `student` is a position in `students`. A reading has 0 for its question and answers.
    rows: NDArray[np.void]


def load_work(course: Course, progress: Progress) -> Work:
    students = list(course.members.filter(counted()).order_by("pk"))
    assigned = Activity.objects.filter(
        assignment__course=course, assignment__is_archived=False, is_removed=False, kind__in=ACTIVITY_KINDS
    )
    activities = list(assigned.select_related("assignment"))
    editions = editions_of({activity.question_id for activity in activities if activity.question_id})
    edition_of = {version.pk: each for own in editions.values() for each in own for version in each.versions}
    rows = np.fromiter(_rows(students, activities, edition_of, progress), ROW)
    return Work(students, activities, editions, rows[np.argsort(rows["finished"], kind="stable")])


def _rows(
    students: list[Member], activities: list[Activity], edition_of: dict[int, Edition], progress: Progress
) -> Iterator[tuple[float, ...]]:
    places = {student.pk: place for place, student in enumerate(students)}
    certain = Attempt.Confidence.CERTAIN.value
    # One activity at a time, which bounds the memory and holds no cursor open for long.
    for done, activity in enumerate(activities):
        if done % 10 == 9:
            progress(done / len(activities))
        attempts = (
            activity.attempts.filter(WENT_THROUGH if activity.question_id else Q(finished_at__isnull=False))
            .annotate(kept_own=KEPT_OWN)
            .values_list(
                *("member", "version", "first_choice", "final_choice", "confidence"),
                *(UnixTime("started_at"), UnixTime("finished_at"), "kept_own"),
            )
        )
        where = activity.pk, activity.assignment_id, activity.question_id or 0
        for member, version, first, final, confidence, started, finished, kept_own in attempts:
            if member in places:
                edition = edition_of.get(version)
                key = edition.key if edition else Key()
                answers = (edition.id, first, final) if edition else (0, 0, 0)
                marks = key.is_graded, bool(key.is_right(first)), bool(key.is_right(final))
                flags = confidence == certain, kept_own is not None, bool(kept_own)
                yield places[member], *where, *answers, finished, finished - started, *marks, *flags
