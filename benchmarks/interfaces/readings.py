"""A reading, its highlights and a quiz for each week of a simulated course."""

import tomllib
from datetime import timedelta
from functools import cache
from typing import Any

import numpy as np

from benchmarks.courses import QUESTIONS, SimulatedCourse
from benchmarks.rows import as_times, insert_rows
from highlights.anchoring import select
from highlights.models import Highlight, Reading
from highlights.models.highlights import Place
from highlights.readings.assigning import assign_readings
from highlights.readings.importing import save_pasted
from highlights.readings.library import link_questions
from peerlight.courses.models import Activity, Assignment, Question
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
from peerlight.ml.arrays import Floats, Ints

# Both of the demo's readings this many times over are about as long as a section of a textbook.
COPIES = 3
QUIZ_QUESTIONS, HIGHLIGHTS_EACH = 3, 5
# The share of the class that has done the last week's reading, so that the rest get predictions.
UP_TO_DATE = 0.7


@cache
def demo_readings() -> list[dict[str, Any]]:
    return list(tomllib.loads(QUESTIONS.with_name("readings.toml").read_text("utf-8"))["readings"])


def section_text() -> str:
    return "\n\n".join(entry["text"] for entry in demo_readings() * COPIES)


def add_readings(built: SimulatedCourse, rng: np.random.Generator) -> None:
    entries = [question for entry in demo_readings() for question in entry["questions"]]
    members = np.array([student.pk for student in built.students])
    ability = rng.normal(0.5, 1, len(members))
    for week, assignment in enumerate(built.assignments):
        reading = Reading(course=built.course, title=f"Reading {week + 1}", chapter="Mechanics")
        save_pasted(reading, section_text())
        link_questions(reading, [_question(reading, entry) for entry in rng.choice(entries, QUIZ_QUESTIONS, False)])
        assign_readings(assignment, [reading], "quiz")
        readers = round(len(members) * (UP_TO_DATE if assignment == built.assignments[-1] else 1))
        _read(assignment, reading, members[:readers], ability[:readers], rng)
    link_questions(reading, [activity.asked for activity in assignment.activities.filter(kind="peer")])


def _question(reading: Reading, entry: dict[str, Any]) -> Question:
    choices = [ChoiceDraft(entry["right"], is_correct=True), *map(ChoiceDraft, entry["wrong"])]
    draft = QuestionDraft(entry["stem"], choices, title=entry["title"], bloom=entry["bloom"])
    return save_question(Question(course=reading.course), draft)


def _read(assignment: Assignment, reading: Reading, members: Ints, ability: Floats, rng: np.random.Generator) -> None:
    assert assignment.due_at
    opened = (assignment.due_at - timedelta(days=5)).timestamp() + rng.uniform(0, 24 * 3600, len(members))
    _highlight(reading, members, opened, rng)
    for step, activity in enumerate(assignment.activities.exclude(kind="peer")):
        started, finished = as_times(opened + 600 * step), as_times(opened + 600 * step + 500)
        insert_rows(
            "peerlight_courses.Attempt",
            len(members),
            activity_id=activity.pk,
            member_id=members,
            started_at=started,
            finished_at=finished,
            is_complete=True,
            **(_answers(activity, ability, rng) | {"answered_at": finished} if activity.question else {}),
        )


def _answers(activity: Activity, ability: Floats, rng: np.random.Generator) -> dict[str, Any]:
    right, *wrong = activity.asked.version.options
    choice = np.where(rng.logistic(size=len(ability)) < ability, right, rng.choice(wrong, len(ability)))
    asked = {"question_id": activity.question_id, "version_id": activity.asked.latest_id}
    return asked | {"first_choice_id": choice, "final_choice_id": choice}


def _highlight(reading: Reading, members: Ints, opened: Floats, rng: np.random.Generator) -> None:
    text, sentences = reading.text, []
    for sentence in text.sentences:
        sentences.append(Highlight())
        sentences[-1].place(text, select(text, sentence.start, sentence.end))
    count = len(members) * HIGHLIGHTS_EACH
    marked = rng.choice(len(sentences), count, p=rng.dirichlet(np.ones(len(sentences))))
    insert_rows(
        "peerlight_highlights.Highlight",
        count,
        reading_id=reading.pk,
        member_id=np.repeat(members, HIGHLIGHTS_EACH),
        key=np.array([f"{number:032x}" for number in range(count)]),
        created_at=np.repeat(as_times(opened + 60), HIGHLIGHTS_EACH),
        **{name: np.array([getattr(each, name) for each in sentences], object)[marked] for name in Place._fields},
    )
