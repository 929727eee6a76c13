"""The demo's readings. Its simulated students do better on a question if they marked the sentences behind it."""

import random
import tomllib
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from uuid import UUID

import numpy as np
from django.utils import timezone

from highlights.anchoring import select
from highlights.kinds import QUIZ
from highlights.model import answers, simulation
from highlights.models import Highlight, Reading
from highlights.quizzes.later import schedule_later_quiz
from highlights.readings.assigning import assign_readings
from highlights.readings.importing import save_pasted
from highlights.readings.library import link_questions
from peerlight.courses.models import Activity, Assignment, Attempt, Course, Member, Question
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question

LICENCE = "Written for Peerlight's demo."
LATER_DAYS = 14
# Stronger than the benchmark's, so that a class this small can show it.
EFFECT = 2.5


def add_readings(course: Course, classmates: list[Member], rng: random.Random) -> None:
    """The class has finished the first reading and its later quiz, and is part-way through the second."""
    entries = tomllib.loads(Path(__file__).with_name("readings.toml").read_text("utf-8"))["readings"]
    now = timezone.now()
    finished, current = (_Lesson(course, entry, rng) for entry in entries)
    readers = simulation.Readers(len(classmates), EFFECT, highlighting=0.88, delays=(0, LATER_DAYS))
    simulated = defaultdict(list)
    for attempt, _ in simulation.simulate_attempts([finished.material, current.material], readers, seed=1):
        simulated[classmates[int(attempt.student)]].append(attempt)

    later = schedule_later_quiz(finished.assign(), LATER_DAYS)
    later.opens_at, later.due_at = now - timedelta(days=3), now + timedelta(days=12)
    later.save()
    finished.record(simulated, classmates, classmates, now - timedelta(days=LATER_DAYS + 2), later)
    current.assign()
    have_read = classmates[: round(0.9 * len(classmates))]
    current.record(simulated, have_read, have_read[: round(0.7 * len(classmates))], now - timedelta(days=4))


class _Lesson:
    def __init__(self, course: Course, entry: dict[str, Any], rng: random.Random) -> None:
        self.entry, self.rng = entry, rng
        self.reading = Reading(course=course, title=entry["title"], licence=LICENCE)
        save_pasted(self.reading, entry["text"])
        sentences = self.reading.text.readable_sentences()
        questions = [self._write_question(each) for each in entry["questions"]]
        link_questions(self.reading, questions)
        keys = {
            str(question.pk): [n for n, text in enumerate(sentences) if any(part in text for part in each["rests_on"])]
            for question, each in zip(questions, entry["questions"], strict=True)
        }
        unmatched = answers.Question(match=np.zeros(len(sentences)))
        self.material = simulation.Material(dict.fromkeys(keys, unmatched), keys)

    def assign(self) -> Assignment:
        course = self.reading.course
        self.assignment, _is_new = course.assignments.get_or_create(title=self.entry["assignment"])
        assign_readings(self.assignment, [self.reading], QUIZ.name)
        link_questions(self.reading, course.questions.filter(title__in=self.entry["peer_questions"]))
        return self.assignment

    def record(
        self,
        simulated: dict[Member, list[answers.Attempt]],
        have_read: list[Member],
        have_answered: list[Member],
        start: datetime,
        later: Assignment | None = None,
    ) -> None:
        """Straight into the tables, since the services would stamp everything with the present time."""
        reading_activity, *quiz = self.assignment.live_activities()
        activities = {(str(each.question_id), 0): each for each in quiz}
        activities |= {(str(each.question_id), LATER_DAYS): each for each in later.live_activities()} if later else {}
        highlights, attempts = [], []
        for member in have_read:
            own = [each for each in simulated[member] if (each.question, each.delay_days) in activities]
            opened = start + timedelta(hours=self.rng.uniform(0, 20))
            highlights += [self._highlight(member, position, opened) for position in own[0].marked]
            done = opened + timedelta(minutes=6)
            attempts.append(
                Attempt(activity=reading_activity, member=member, started_at=opened, finished_at=done, is_complete=True)
            )
            attempts += [
                self._answer(member, activities[each.question, int(each.delay_days)], each, done)
                for each in (own if member in have_answered else [])
            ]
        Highlight.objects.bulk_create(highlights)
        Attempt.objects.bulk_create(attempts)

    def _write_question(self, entry: dict[str, Any]) -> Question:
        choices = [ChoiceDraft(entry["right"], is_correct=True), *map(ChoiceDraft, entry["wrong"])]
        self.rng.shuffle(choices)
        draft = QuestionDraft(entry["stem"], choices, title=entry["title"], bloom=entry["bloom"])
        return save_question(Question(course=self.reading.course), draft)

    def _highlight(self, member: Member, position: int, moment: datetime) -> Highlight:
        text, key = self.reading.text, UUID(int=self.rng.getrandbits(128))
        highlight = Highlight(member=member, reading=self.reading, key=key, created_at=moment)
        highlight.place(text, select(text, text.sentences[position].start, text.sentences[position].end))
        return highlight

    def _answer(self, member: Member, activity: Activity, simulated: answers.Attempt, read_at: datetime) -> Attempt:
        question = activity.asked
        choice = self.rng.choice([pk for pk in question.version.options if (pk in question.key) == simulated.correct])
        started = read_at + timedelta(days=simulated.delay_days, minutes=activity.position)
        answered = started + timedelta(seconds=self.rng.lognormvariate(3.2, 0.4))
        return Attempt(
            activity=activity,
            member=member,
            question=question,
            version=question.version,
            first_choice_id=choice,
            final_choice_id=choice,
            started_at=started,
            answered_at=answered,
            finished_at=answered,
            is_complete=True,
        )
