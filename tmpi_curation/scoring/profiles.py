"""What the votes say about good explanations: hints for a question's students, and traits for a course's teachers."""

from collections import defaultdict

import numpy as np

from peerlight.courses.models import Course, Question
from peerlight.ml.arrays import Floats
from tmpi_curation.models import CourseTraits, HintProfile
from tmpi_curation.scoring.traits import find_traits
from tmpi_curation.screening.verdicts import question_words
from tmpi_curation.selection.stored_votes import StoredVotes
from tmpi_curation.text.hints import FEWEST_EXPLANATIONS, build_profile

# The fast job rebuilds a question's hints when its votes have grown by this factor, so a rush needs few rebuilds.
GROWTH = 1.25


def refresh_hints(question: Question, stored: StoredVotes) -> None:
    built_on = HintProfile.objects.filter(question=question).values_list("votes", flat=True).first() or 0
    if _votes_on(question, stored) > GROWTH * built_on:
        rebuild_hints(question, stored)


def rebuild_hints(question: Question, stored: StoredVotes) -> None:
    """From right answers only, where there are such, so that a hint never teaches a persuasive misconception."""
    rows = _judged(stored, stored.by_question[question.pk])
    if key := question.current_key:
        rows = [row for row in rows if stored.rows[row].choice_id in key]
    profile = None
    if len(rows) >= FEWEST_EXPLANATIONS:
        stem, choices = question_words(question.version)
        profile = build_profile(*_texts_and_scores(stored, rows), " ".join([stem, *choices]))
    HintProfile(question=question, profile=profile, votes=_votes_on(question, stored)).save()


def rebuild_traits(course: Course, stored: StoredVotes) -> None:
    # Right answers are compared with right ones, or the findings would be about being right.
    groups = defaultdict(list)
    for row in _judged(stored, list(range(len(stored.rows)))):
        groups[stored.rows[row].question_id, stored.rows[row].choice_id in stored.correct].append(row)
    findings = find_traits(_texts_and_scores(stored, rows) for rows in groups.values())
    CourseTraits(course=course, findings=findings).save()


def _votes_on(question: Question, stored: StoredVotes) -> int:
    return int(stored.times_shown[stored.by_question[question.pk]].sum())


def _judged(stored: StoredVotes, rows: list[int]) -> list[int]:
    return [row for row in rows if stored.rows[row].is_learnable and stored.times_shown[row]]


def _texts_and_scores(stored: StoredVotes, rows: list[int]) -> tuple[list[str], Floats]:
    return [stored.rows[row].text for row in rows], stored.labels.scores[np.array(rows)]
