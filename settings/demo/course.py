"""The demo course and its people."""

import random
import tomllib
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.course.saving import start_course
from peerlight.courses.models import Course, Member, Question
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
from peerlight.jobs.queueing import retrain
from tmpi_curation.kinds import PEER_QUESTION
from tmpi_curation.reports.course.counting import count_course

from .last_week import add_last_week
from .peer_class import simulate_answers
from .reading_class import add_readings

TITLE = "Introductory Physics (demo)"
CLASS_SIZE = 48
# For each assignment: the days until it is due, and the share of the class that has done it.
ASSIGNMENTS = {"Forces and motion": (2, 0.95), "Energy": (1, 0.6)}


@transaction.atomic
def make_demo_course(teacher: User, student: User, class_size: int = CLASS_SIZE) -> Course:
    """Made once. The demo student has answered nothing, so that a visitor can."""
    if existing := Course.objects.filter(is_simulated=True, members__user=teacher).first():
        return existing
    rng = random.Random(2)
    owner = start_course(Course(title=TITLE, discipline="physics", is_simulated=True), teacher)
    course = owner.course
    visitor = Member.objects.create(course=course, user=student, name=student.get_full_name())
    classmates = Member.objects.bulk_create(
        Member(course=course, name=f"Simulated student {n:02}") for n in range(1, class_size + 1)
    )
    ability = {member: rng.gauss(0, 1) for member in classmates}
    entries = tomllib.loads(Path(__file__).with_name("physics.toml").read_text("utf-8"))["questions"]
    evening = timezone.localtime().replace(hour=21, minute=0, second=0, microsecond=0)
    for title, (days, _share_done) in ASSIGNMENTS.items():
        course.assignments.create(title=title, due_at=evening + timedelta(days=days))
    questions = [_write_question(course, entry) for entry in entries]
    # First, so that an assignment's reading and quiz come before its peer questions.
    add_readings(course, classmates, rng)
    for question, entry in zip(questions, entries, strict=True):
        assignment = course.assignments.get(title=entry["assignment"])
        (activity,) = add_questions(assignment, [question], PEER_QUESTION.name)
        done = round(ASSIGNMENTS[assignment.title][1] * class_size)
        taking_part = rng.sample(classmates[:done], done)
        simulate_answers(activity, entry["choices"], {member: ability[member] for member in taking_part}, rng)
    add_last_week(owner, classmates, visitor)
    count_course(course)
    retrain(course.pk)
    return course


def _write_question(course: Course, entry: dict[str, Any]) -> Question:
    choices = [ChoiceDraft(c["text"], c.get("correct", False), c.get("samples", [])) for c in entry["choices"]]
    draft = QuestionDraft(entry["stem"], choices, entry["expert"], entry["title"], entry.get("bloom"))
    return save_question(Question(course=course), draft)
