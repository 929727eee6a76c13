"""What the votes say about good explanations: hints for a question's students, and traits for a course's teachers."""

from collections import defaultdict

import numpy as np

from peerlight.courses.models import Course, Question
from peerlight.ml.arrays import Floats
from tmpi_curation.models import CourseTraits, HintProfile
from tmpi_curation.scoring.traits import find_traits
from tmpi_curation.screening.verdicts import question_words
from tmpi_curation.selection.stored_votes import Ledger
from tmpi_curation.text.hints import FEWEST_EXPLANATIONS, build_profile

# The fast job rebuilds a question's hints when its votes have grown by this factor, so a rush needs few rebuilds.
GROWTH = 1.25


def refresh_hints(question: Question, ledger: Ledger) -> None:
    built_on = HintProfile.objects.filter(question=question).values_list("votes", flat=True).first() or 0
    if _votes_on(question, ledger) > GROWTH * built_on:
        rebuild_hints(question, ledger)


def rebuild_hints(question: Question, ledger: Ledger) -> None:
    """From right answers only, where there are such, so that a hint never teaches a persuasive misconception."""
    rows = _judged(ledger, ledger.by_question[question.pk])
    if key := question.current_key:
        rows = [row for row in rows if ledger.rows[row].choice_id in key]
    profile = None
    if len(rows) >= FEWEST_EXPLANATIONS:
        stem, choices = question_words(question.version)
        profile = build_profile(*_texts_and_scores(ledger, rows), " ".join([stem, *choices]))
    HintProfile(question=question, profile=profile, votes=_votes_on(question, ledger)).save()


def rebuild_traits(course: Course, ledger: Ledger) -> None:
    # Right answers are compared with right ones, or the findings would be about being right.
    groups = defaultdict(list)
    for row in _judged(ledger, list(range(len(ledger.rows)))):
        groups[ledger.rows[row].question_id, ledger.rows[row].choice_id in ledger.correct].append(row)
    findings = find_traits(_texts_and_scores(ledger, rows) for rows in groups.values())
    CourseTraits(course=course, findings=findings).save()


def _votes_on(question: Question, ledger: Ledger) -> int:
    return int(ledger.times_shown[ledger.by_question[question.pk]].sum())


def _judged(ledger: Ledger, rows: list[int]) -> list[int]:
    return [row for row in rows if ledger.rows[row].is_learnable and ledger.times_shown[row]]


def _texts_and_scores(ledger: Ledger, rows: list[int]) -> tuple[list[str], Floats]:
    return [ledger.rows[row].text for row in rows], ledger.labels.scores[np.array(rows)]
