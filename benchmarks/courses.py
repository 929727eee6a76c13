"""A simulated course of any size, written straight into a temporary database.

    temporary_site()  # before anything imports a model
    built = build_course(students=600, questions=20)

The texts are those of the demo course, so a large class repeats them.
"""

import atexit
import os
import shutil
import tempfile
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import django
import numpy as np
from django.core.management import call_command
from django.db import transaction
from django.utils import timezone

from benchmarks.rows import as_times, insert_rows
from peerlight.ml.arrays import Floats, Ints

if TYPE_CHECKING:
    from peerlight.courses.models import Activity, Assignment, Course, Member, Question

QUESTIONS = Path(__file__).parents[1] / "settings" / "demo" / "physics.toml"
SECTIONS = 4
SHOWN = 4
# As on the site, most showings go to a shortlist.
SHORTLIST = 24
# Log-odds in a simulated student's vote.
OWN_BIAS, SAME_ANSWER_BIAS, PULL_OF_TRUTH, MISLEADING_QUALITY = 1.3, 0.8, 0.9, 4.0
HABITS = ("stops", "rushes", "sticks", "switches", "is_overconfident")
HABIT_SHARE = 0.02


@dataclass
class SimulatedCourse:
    course: "Course"
    teacher: "Member"
    students: list["Member"]
    # One of HABITS, or "", for each student.
    habits: list[str]
    assignments: list["Assignment"] = field(default_factory=list)
    activities: list["Activity"] = field(default_factory=list)
    # The ids of the planted explanations, by the number of their question.
    misleading: dict[int, int] = field(default_factory=dict)


@cache
def temporary_site() -> Path:
    """Starts Django on an empty data folder that goes with the process. Child processes inherit it."""
    folder = Path(tempfile.mkdtemp(prefix="peerlight-benchmark-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return start_site(folder)


def start_site(folder: Path) -> Path:
    for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "PEERLIGHT_URL"):
        os.environ.pop(name, None)
    os.environ.update(PEERLIGHT_DATA=str(folder), DJANGO_SETTINGS_MODULE="settings.base")
    django.setup()
    call_command("migrate", verbosity=0)
    return folder


@transaction.atomic
def build_course(
    students: int,
    questions: int,
    *,
    per_assignment: int = 10,
    answering: int | None = None,
    wrong_keys: Collection[int] = (),
    misleading: Collection[int] = (),
    fitted: int | None = None,
    seed: int = 0,
) -> SimulatedCourse:
    """Everyone has an account, and the questions are ranked. Assignments fall due a week apart, the last tomorrow.

    Only the first `answering` students have done any work; by default that is all of them. `wrong_keys` and
    `misleading` plant those faults in the questions so numbered, from 0. With `fitted`, only that many of the last
    questions are ranked by the model, which is most of the time that building takes. The rest get their true scores.
    """
    from peerlight.courses.assignments.arranging import add_questions
    from peerlight.courses.models import Question
    from peerlight.courses.questions.saving import ChoiceDraft, QuestionDraft, save_question
    from tmpi_curation.refitting.jobs import rank_question

    rng = np.random.default_rng(seed)
    built = _enrol(students, rng)
    ability, habits = rng.normal(size=students), np.array(built.habits)
    entries = [
        entry
        for entry in tomllib.loads(QUESTIONS.read_text("utf-8"))["questions"]
        if any(choice.get("correct") for choice in entry["choices"])
    ]
    weeks = -(-questions // per_assignment)
    for number in range(questions):
        week, entry = number // per_assignment, entries[number % len(entries)]
        due_at = timezone.now() + timedelta(days=1, weeks=week + 1 - weeks)
        if week == len(built.assignments):
            built.assignments.append(built.course.assignments.create(title=f"Week {week + 1}", due_at=due_at))
        truth = next(place for place, choice in enumerate(entry["choices"]) if choice.get("correct"))
        key = (truth + (number in wrong_keys)) % len(entry["choices"])
        choices = [ChoiceDraft(choice["text"], place == key) for place, choice in enumerate(entry["choices"])]
        draft = QuestionDraft(entry["stem"], choices, entry["expert"], f"{number + 1}. {entry['title']}")
        question = save_question(Question(course=built.course), draft)
        built.activities += add_questions(built.assignments[week], [question], "peer")
        has_stopped = (habits == "stops") & (number >= questions / 2)
        present = rng.permutation(np.flatnonzero(~has_stopped[:answering]))
        if len(present):
            work = _simulate(entry["choices"], truth, ability[present], habits[present], number in misleading, rng)
            members = np.array([built.students[student].pk for student in present])
            explanations = _store(built.activities[-1], members, work, due_at - timedelta(days=1), rng)
            if work.planted is not None:
                built.misleading[number] = int(explanations[work.planted])
            if fitted is None or number >= questions - fitted:
                rank_question(question)
            else:
                _store_truth(question, work, explanations, key)
    return built


def _enrol(students: int, rng: np.random.Generator) -> SimulatedCourse:
    from django.contrib.auth.models import User

    from peerlight.courses.models import Course, Member, Role

    course = Course.objects.create(title=f"Simulated class of {students}", discipline="physics", is_simulated=True)
    sections = [course.sections.create(name=f"Section {number + 1}") for number in range(SECTIONS)]
    teacher, *accounts = User.objects.bulk_create(
        User(username=f"simulated-{course.pk}-{number}") for number in range(students + 1)
    )
    joined_at = timezone.now() - timedelta(days=365)
    members = Member.objects.bulk_create(
        Member(
            course=course,
            user=user,
            name=f"Simulated student {number + 1:04}",
            section=sections[number % SECTIONS],
            joined_at=joined_at,
        )
        for number, user in enumerate(accounts)
    )
    habits = rng.choice([*HABITS, ""], students, p=[*(HABIT_SHARE for _ in HABITS), 1 - HABIT_SHARE * len(HABITS)])
    lead = Member.objects.create(course=course, user=teacher, name="Simulated teacher", role=Role.TEACHER)
    return SimulatedCourse(course, lead, members, habits.tolist())


@dataclass(frozen=True)
class _Work:
    """One row for each student. Choices are positions, and explanations are their authors' rows."""

    first: Ints
    texts: Any
    confidence: Ints
    seconds: Floats
    shown: Ints
    chosen: Ints
    quality: Floats
    planted: int | None


def _simulate(
    choices: list[Any], truth: int, ability: Floats, habits: Any, misleads: bool, rng: np.random.Generator
) -> _Work:
    count, rows = len(ability), np.arange(len(ability))
    is_true = np.arange(len(choices)) == truth
    skill = rng.lognormal(0, 0.3) * (ability - rng.normal(-0.3, 0.7))
    odds = np.log([choice["share"] for choice in choices]) + skill[:, None] * is_true
    first = np.argmax(odds + rng.gumbel(size=odds.shape), axis=1)
    texts = np.empty(count, dtype=object)
    for place, choice in enumerate(choices):
        wordings = [" ".join(parts).strip() for parts in product(choice["reasons"], choice["conclusions"])]
        texts[first == place] = rng.choice(wordings, np.count_nonzero(first == place)).tolist()

    quality = rng.normal(0, 0.5, count)
    listed = min(count, SHORTLIST)
    planted = next((row for row in range(listed) if first[row] != truth), None) if misleads else None
    if planted is not None:
        quality[planted] = MISLEADING_QUALITY
    order = rng.random((count, listed)) + np.eye(count, listed)
    shown = np.argsort(order, axis=1)[:, : min(SHOWN, listed - 1)]
    if count > listed + 1:
        # The last place tries out a newcomer, who is never the reader.
        shown[listed:, -1] = listed + (rows[: count - listed] + rng.integers(1, count - listed)) % (count - listed)
    offered = np.column_stack([rows, shown])
    agrees = first[offered] == first[:, None]
    appeal = quality[offered] + PULL_OF_TRUTH * is_true[first[offered]]
    appeal += agrees * np.where(habits == "switches", -20, SAME_ANSWER_BIAS)[:, None]
    appeal[:, 0] += OWN_BIAS + 20 * (habits == "sticks")
    chosen = offered[rows, np.argmax(appeal + rng.gumbel(size=appeal.shape), axis=1)]

    confidence = 1 + np.digitize(rng.normal(size=count) + (first == truth), [-0.3, 1.2])
    confidence[habits == "is_overconfident"] = 3
    seconds = rng.lognormal(np.where(habits == "rushes", 2, 4.5)[:, None], 0.5, (count, 2))
    return _Work(first, texts, confidence, seconds, shown, chosen, quality, planted)


def _store(activity: "Activity", members: Ints, work: _Work, by: datetime, rng: np.random.Generator) -> Ints:
    count, question = len(members), activity.asked
    first = np.array(list(question.version.options))[work.first]
    finished = by.timestamp() - rng.uniform(60, 3 * 24 * 3600, count)
    answered = finished - work.seconds[:, 1]
    attempts = insert_rows(
        "peerlight_courses.Attempt",
        count,
        activity_id=activity.pk,
        member_id=members,
        question_id=question.pk,
        version_id=question.latest_id,
        first_choice_id=first,
        final_choice_id=first[work.chosen],
        confidence=work.confidence,
        started_at=as_times(answered - work.seconds[:, 0]),
        answered_at=as_times(answered),
        finished_at=as_times(finished),
        is_complete=True,
    )
    is_shared = rng.random(count) < 0.9
    is_shared[work.shown.ravel()] = True
    explanations = insert_rows(
        "peerlight_peer.Explanation",
        count,
        question_id=question.pk,
        choice_id=first,
        attempt_id=attempts,
        author_id=members,
        text=work.texts,
        is_shared=is_shared,
        verdict="passed",
        created_at=as_times(answered),
    )
    if places := work.shown.shape[1]:
        votes = {"chosen_id": explanations[work.chosen], "drawn_at": as_times(answered), "voted_at": as_times(finished)}
        reviews = insert_rows("peerlight_peer.Review", count, own_id=explanations, **votes)
        insert_rows(
            "peerlight_peer.Shown",
            work.shown.size,
            review_id=np.repeat(reviews, places),
            explanation_id=explanations[work.shown].ravel(),
            position=np.tile(np.arange(1, places + 1), count),
            backs_first_answer=(first[work.shown] == first[:, None]).ravel(),
        )
    return explanations


def _store_truth(question: "Question", work: _Work, explanations: Ints, key: int) -> None:
    """The rows that a refit would store."""
    from tmpi_curation.counting.tallies import store_counts
    from tmpi_curation.models import Pool
    from tmpi_curation.ranking.showing.entries import Candidate
    from tmpi_curation.ranking.showing.shortlist import build_shortlist

    count, now, options = len(explanations), timezone.now(), list(question.version.options)
    is_right = work.first == key
    crosses, won = is_right[work.shown] != is_right[:, None], work.shown == work.chosen[:, None]
    shown, chosen, to_other_side, won_over = (
        np.bincount(rows.ravel(), minlength=count)
        for rows in (work.shown, work.shown[won], work.shown[crosses], work.shown[crosses & won])
    )
    sd = 1 / np.sqrt(4 + shown / 5)
    insert_rows(
        "peerlight_peer.Standing",
        count,
        explanation_id=explanations,
        score=work.quality.round(2),
        sd=sd.round(2),
        times_shown=shown,
        times_chosen=chosen,
        shown_to_other_side=to_other_side,
        won_over=won_over,
    )
    columns = (explanations, np.array(options)[work.first], work.texts, work.quality, sd, shown, chosen)
    candidates = [Candidate(*row) for row in zip(*(column[:SHORTLIST].tolist() for column in columns), strict=True)]
    shortlist = build_shortlist(candidates, key=[options[key]])
    Pool.objects.create(question=question, shortlist=shortlist, as_of=now)
    store_counts(list(question.activities.values_list("pk", flat=True)))
