"""A past week, in which the teacher edited questions that the class had answered."""

from dataclasses import replace
from datetime import timedelta
from itertools import chain, cycle

from django.db.models import F
from django.utils import timezone

from peerlight.courses.assignments.arranging import add_questions
from peerlight.courses.availability.visibility import get_activity
from peerlight.courses.grading.adjustments import adjust, extend
from peerlight.courses.models import Activity, Assignment, Attempt, Member, Question
from peerlight.courses.questions.editing import Change, EarlierAnswers, Intent
from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, draft_of, save_question
from tmpi_curation.activities import open_question
from tmpi_curation.answering import flow
from tmpi_curation.kinds import PEER_QUESTION
from tmpi_curation.models import Explanation, Review

TITLE = "Units"
# As first written, with a star on the key: a typo in the first, and the wrong key in the second.
QUESTIONS = {
    "Which is the unit of energy?": ["*Joul", "Newton", "Watt"],
    "Which is the unit of power?": ["*Joule", "Watt", "Volt"],
    "Which is a unit of pressure?": ["*Pascal", "Newton", "Volt"],
}
REASONS = {
    "Joul": "Work is force times distance, and a newton times a metre has this name.",
    "Joule": "It measures how much energy is moved from one store to another.",
    "Newton": "It comes down to how hard something is pushed, and that is a force.",
    "Watt": "It counts the energy that is delivered in each second.",
    "Volt": "Batteries are labelled with it, and a higher number pushes harder.",
    "Pascal": "Pressure is force over area, which gives newtons per square metre.",
    "Bar": "Tyre gauges use it, since it is close to the pressure of the air around us.",
}
# Each student's answers. One that ends in "…" stopped at the review.
STOPPED = [("Joul", "Watt", "Pascal…"), ("Newton", "Volt…")]
USUAL = [("Joul", "Watt", "Pascal"), ("Joul", "Joule", "Pascal"), ("Newton", "Watt", "Volt")]
AFTER_THE_EDITS = ("Joule", "Watt", "Bar")


def add_last_week(teacher: Member, classmates: list[Member], newcomer: Member) -> None:
    """The first classmate has an extension, and the next two stop at a review."""
    course, due_at = teacher.course, timezone.now() + timedelta(hours=1)
    week = course.assignments.create(title=TITLE, due_at=due_at)
    drafts = [
        QuestionDraft(stem, [ChoiceDraft(text.lstrip("*"), text[0] == "*") for text in texts])
        for stem, texts in QUESTIONS.items()
    ]
    energy, power, pressure = questions = [save_question(Question(course=course), draft) for draft in drafts]
    activities = add_questions(week, questions, PEER_QUESTION.name)
    extended, *others = classmates
    for student, answers in zip(others, chain(STOPPED, cycle(USUAL)), strict=False):
        _work(student, activities, answers)
    _move_into_the_past(week, timedelta(days=2))

    _edit(energy, ["*Joule", "Newton", "Watt"], Intent(changes={0: Change.TYPO}))
    _edit(power, ["Joule", "*Watt", "Volt"], Intent(EarlierAnswers.CORRECTED_KEY))
    _edit(pressure, ["*Pascal", "Newton", "*Bar"], Intent(EarlierAnswers.CORRECTED_KEY, {2: Change.DIFFERENT}))
    extend(week, extended, due_at + timedelta(days=1))
    _work(extended, activities, AFTER_THE_EDITS)
    adjust(week, newcomer, None, "Joined the course after this week.")
    course.audit_entries.filter(assignment=week).update(actor=teacher, actor_name=teacher.name)


def _work(student: Member, activities: list[Activity], answers: tuple[str, ...]) -> None:
    for activity, answer in zip(activities, answers, strict=False):
        attempt, picked = open_question(student, get_activity(student, activity.pk)), answer.rstrip("…")
        version, text = attempt.version_seen, REASONS[picked]
        (choice,) = (option.id for option in version.option_list if option.text == picked)
        # Shared once, or the moderation queue would fill with copies.
        is_new = not Explanation.objects.filter(question=activity.asked, text=text).exists()
        flow.submit_answer(attempt, version=version.number, choice=choice, text=text, is_shared=is_new)
        if answer != picked:
            continue
        if flow.items_to_review(attempt):
            flow.submit_vote(attempt, None)
        else:
            flow.finish_without_review(attempt)


def _edit(question: Question, texts: list[str], intent: Intent) -> None:
    """Types over each choice in turn."""
    draft = draft_of(question)
    rows = zip(draft.choices, texts, strict=True)
    choices = [replace(choice, text=text.lstrip("*"), is_correct=text[0] == "*") for choice, text in rows]
    save_question(question, replace(draft, choices=choices), intent)


def _move_into_the_past(week: Assignment, by: timedelta) -> None:
    """The services stamp the present time, so this is how the deadline comes to have passed."""
    for rows, names in (
        (Assignment.objects.filter(pk=week.pk), ["due_at"]),
        (Attempt.objects.filter(activity__assignment=week), ["started_at", "answered_at", "finished_at"]),
        (Review.objects.filter(own__attempt__activity__assignment=week), ["drawn_at", "voted_at"]),
    ):
        rows.update(**{name: F(name) - by for name in names})
    week.refresh_from_db()
