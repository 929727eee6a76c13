"""Storing a course's figures: for each question, each student and each week."""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone
from numpy.typing import NDArray

from peerlight.courses.availability.deadlines import Windows
from peerlight.courses.models import Adjustment, Course
from peerlight.courses.writes.locks import share_course
from peerlight.jobs.models import Job
from peerlight.ml.arrays import Ints
from peerlight.ml.metrics import group_rows
from tmpi_curation.counting.tallies import store_counts
from tmpi_curation.insight.counts import Row
from tmpi_curation.insight.habits import Answers, Finding, find_habits, find_stopped
from tmpi_curation.insight.quality import Item, analyse_items
from tmpi_curation.models.reports import CourseFigures, Habit, QuestionFigures, StudentFigures
from tmpi_curation.reports.course.progress import SCORES, StoredWeek
from tmpi_curation.reports.course.work import Progress, Work, load_work

# A course waits this many times as long as it took, so a huge one cannot crowd its queue.
PAUSE = 20
# An assignment with no deadline is expected of everyone once this share of the class has worked on it.
MOST_OF_THE_CLASS = 0.7


def count(job: Job) -> None:
    if course := Course.objects.filter(pk=job.scope).first():
        count_course(course, job.report)
        job.report(1, course.title)


def count_course(course: Course, progress: Progress = lambda share: None) -> None:
    as_of = timezone.now()
    # First, so that a change made while this runs marks it again.
    CourseFigures.objects.filter(course=course).update(is_stale=False)
    work = load_work(course, lambda share: progress(0.8 * share))
    store_counts([activity.pk for activity in work.activities if activity.question_id])
    questions = list(_question_figures(work))
    doubted = [figures.question_id for figures in questions if figures.rival]
    habits = [
        Habit(member=work.students[student], kind=kind.value, times=times, out_of=out_of)
        for student, kind, times, out_of in (*_stopped(work), *_habits(work, doubted))
    ]
    students = list(_student_figures(work))
    values = {
        "as_of": as_of,
        "weeks": list(_weeks(work, course.zone)),
        "next_count_at": as_of + PAUSE * (timezone.now() - as_of),
    }
    with share_course(course.pk, "figures"):
        figures, _ = CourseFigures.objects.get_or_create(course=course, defaults=values)
        # The nightly count and another can overlap; the one that read the work later wins.
        if figures.as_of <= as_of:
            CourseFigures.objects.filter(course=course).update(**values)
            _replace(QuestionFigures.objects.filter(question__course=course), questions)
            # Someone may have been erased during the count.
            members = set(course.members.values_list("pk", flat=True))
            students = [row for row in students if row.member_id in members]
            _replace(StudentFigures.objects.filter(member__course=course), students)
            _replace(Habit.objects.filter(member__course=course), [row for row in habits if row.member_id in members])


def _replace(old: QuerySet[Any], new: list[Any]) -> None:
    """Only the rows that differ are written, since SQLite's one write lock is held meanwhile."""
    # By `repr`, since some values are lists.
    names = [field.attname for field in old.model._meta.concrete_fields if not field.auto_created]
    stored = {repr(values): pk for pk, *values in old.values_list("pk", *names)}
    added = [row for row in new if stored.pop(repr([getattr(row, name) for name in names]), None) is None]
    old.model.objects.filter(pk__in=stored.values()).delete()
    old.model.objects.bulk_create(added, 500)


def _split(rows: NDArray[np.void], column: str) -> Iterator[NDArray[np.void]]:
    return (rows[places] for places in group_rows(rows[column]))


def _question_figures(work: Work) -> Iterator[QuestionFigures]:
    answered = set(np.unique(work.rows["edition"]).tolist())
    latest = {question: each for question, own in work.editions.items() for each in own if each.id in answered}
    answers = work.rows[np.isin(work.rows["edition"], [edition.id for edition in latest.values()])]
    # Meeting a question a second time says little about its quality.
    meeting = answers["question"] * len(work.students) + answers["student"]
    firsts = answers[np.unique(meeting, return_index=True)[1]]
    marked = firsts[firsts["is_marked"]]
    correct = [choice for edition in latest.values() for choice in edition.key]
    items = analyse_items(marked["student"], marked["question"], marked["first"], correct)
    for rows in _split(firsts, "question"):
        question = int(rows["question"][0])
        yield QuestionFigures(
            question_id=question,
            version_id=latest[question].version.pk,
            first_meetings=_tally(rows),
            key=sorted(latest[question].key),
            **items.get(question, Item(None, None))._asdict(),
        )


def _tally(rows: NDArray[np.void]) -> list[Row]:
    cells = (cell for same_first in _split(rows, "first") for cell in _split(same_first, "final"))
    return [
        Row(*map(int, (c["first"][0], c["final"][0], len(c), c["has_reviewed"].sum(), c["was_certain"].sum())))
        for c in cells
    ]


def _scores(work: Work, group: Ints) -> Iterator[tuple[Ints, list[int]]]:
    """Each group's rows, and how many of them are finished, marked, right at first and right in the end."""
    flags = np.column_stack([work.rows[name] for name in ("is_marked", "first_right", "final_right")])
    return ((places, [len(places), *flags[places].sum(axis=0).tolist()]) for places in group_rows(group))


def _student_figures(work: Work) -> Iterator[StudentFigures]:
    for places, scores in _scores(work, work.rows["student"]):
        last = work.rows[places[-1]]
        yield StudentFigures(
            member_id=work.students[last["student"]].pk,
            last_finished_at=datetime.fromtimestamp(last["finished"], UTC),
            **dict(zip(SCORES, scores, strict=True)),
        )


def _weeks(work: Work, zone: ZoneInfo) -> Iterator[StoredWeek]:
    if not len(work.rows):
        return
    first, last = (datetime.fromtimestamp(moment, zone).date() for moment in work.rows["finished"][[0, -1]])
    first -= timedelta(days=first.weekday())
    mondays = [first + timedelta(weeks=number) for number in range((last - first).days // 7 + 1)]
    starts = [datetime.combine(monday, time(), zone).timestamp() for monday in mondays]
    week = np.searchsorted(starts, work.rows["finished"], side="right") - 1
    section = np.array([student.section_id or 0 for student in work.students])[work.rows["student"]]
    for places, scores in _scores(work, section * len(mondays) + week):
        active = len(np.unique(work.rows["student"][places]))
        yield StoredWeek(mondays[week[places[0]]].isoformat(), int(section[places[0]]) or None, active, *scores)


def _habits(work: Work, doubted_questions: list[int]) -> Iterator[Finding]:
    """Nobody is called wrong on a question whose key is in doubt."""
    rows = work.rows[work.rows["first"] > 0]
    was_wrong = rows["is_marked"] & ~rows["first_right"] & ~np.isin(rows["question"], doubted_questions)
    copied = {
        name: rows[name] for name in ("student", "activity", "seconds", "has_reviewed", "kept_own", "was_certain")
    }
    return find_habits(Answers(has_switched=rows["first"] != rows["final"], was_wrong=was_wrong, **copied))


def _stopped(work: Work) -> Iterator[Finding]:
    """An assignment is expected of those who had joined by its deadline, have no more time and are not excused."""
    owners = [activity.assignment for activity in work.activities if activity.assignment.is_published]
    assignments = sorted(set(owners), key=lambda each: (each.due_at or each.created_at, each.pk))
    windows, now = Windows(assignments), timezone.now()
    excused = set(Adjustment.objects.filter(assignment__in=assignments).values_list("assignment", "member"))
    has_worked, was_expected = np.zeros((2, len(work.students), len(assignments)), dtype=bool)
    for column, assignment in enumerate(assignments):
        has_worked[work.rows["student"][work.rows["assignment"] == assignment.pk], column] = True
        is_mostly_done = has_worked[:, column].sum() >= MOST_OF_THE_CLASS * len(work.students)
        for row, student in enumerate(work.students):
            due_at = windows.of(assignment, student.pk).due_at
            is_due = student.joined_at < due_at <= now if due_at else is_mostly_done
            was_expected[row, column] = is_due and (assignment.pk, student.pk) not in excused
    return find_stopped(has_worked, was_expected, np.array([owners.count(each) for each in assignments], dtype=int))
