"""The default model: one fit across all of a course's sections.

    log-odds = intercept + delay weight * log(1 + days) + ability[student] - difficulty[question]
               + (course weights + question's deviation) @ highlight features

The highlight features are zero for a student who marked nothing. Their weights have fitted scales, so they fade out
of a course where highlights say nothing.
"""

import io
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from highlights.model.answers import Answers
from highlights.model.inference import fit
from highlights.model.rasch import ONE_SCALE
from highlights.model.terms import Belief, Prediction, Term, log_odds, prediction
from peerlight.ml.arrays import Floats

FORMAT = 1
# Columns of the course term. The priors are an intercept of 0 +- 2 and a delay weight of 0 +- 0.5.
INTERCEPT_SD, DELAY_SD = 2.0, 0.5
# Limits on standardising. While the few highlights seen are all alike, any other would look infinitely unusual.
MIN_SPREAD, MAX_DEVIATIONS = 0.01, 5.0


class Ability(NamedTuple):
    """In log-odds, where the course's average student is at zero."""

    mean: float
    sd: float


@dataclass(frozen=True)
class PooledModel:
    """The beliefs about students and questions end with one extra unit, the prior, which stands for any new one."""

    student_index: dict[str, int]
    question_index: dict[str, int]
    beliefs: dict[str, Belief]
    feature_centre: Floats
    feature_spread: Floats

    def predict(self, answers: Answers) -> Prediction:
        """Predict every row. Outcomes in `answers` are not looked at: `with_students` learns from them."""
        terms = self._terms(answers)
        return prediction(log_odds([terms[name] for name in self.beliefs], list(self.beliefs.values()), len(answers)))

    def ability(self, student: str) -> Ability:
        belief, unit = self.beliefs["ability"], self.student_index.get(student, -1)
        return Ability(float(belief.mean[unit, 0]), float(np.sqrt(belief.covariance[unit, 0, 0])))

    def with_students(self, answers: Answers) -> Self:
        """A copy with the abilities of the students in `answers` estimated afresh, and all else held fixed.

        Pass all of a student's answers, old and new. Nothing is counted twice, however often this is called.
        """
        terms, old = self._terms(answers), self.beliefs["ability"]
        held = {name: belief for name, belief in self.beliefs.items() if name != "ability"}
        offset = log_odds([terms[name] for name in held], list(held.values()), len(answers))
        term = Term(answers.student, len(answers.student_ids), np.ones((len(answers), 1)), sd=old.prior_sd[-1, 0])
        (fresh,) = fit([term], answers.correct, offset)
        index = dict(self.student_index)
        units = [index.setdefault(student, len(index)) for student in answers.student_ids]
        merged = Belief(*(part[np.minimum(np.arange(len(index) + 1), len(self.student_index))] for part in old))
        merged.mean[units], merged.covariance[units] = fresh.mean, fresh.covariance
        return replace(self, student_index=index, beliefs=self.beliefs | {"ability": merged})

    def to_bytes(self) -> bytes:
        """An npz archive of plain arrays."""
        arrays = {
            f"{name}.{field}": part for name, belief in self.beliefs.items() for field, part in belief._asdict().items()
        }
        buffer = io.BytesIO()
        np.savez(
            buffer,
            allow_pickle=False,
            format=FORMAT,
            students=list(self.student_index),
            questions=list(self.question_index),
            terms=list(self.beliefs),
            feature_centre=self.feature_centre,
            feature_spread=self.feature_spread,
            **arrays,
        )
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as saved:
            if saved["format"] != FORMAT:
                raise ValueError(f"The stored model has format {saved['format']}, not {FORMAT}. Fit it again.")
            names = saved["terms"].tolist()
            return cls(
                _index(saved["students"].tolist()),
                _index(saved["questions"].tolist()),
                {name: Belief(*(saved[f"{name}.{field}"] for field in Belief._fields)) for name in names},
                saved["feature_centre"],
                saved["feature_spread"],
            )

    def _terms(self, answers: Answers) -> dict[str, Term]:
        students, questions = len(self.student_index), len(self.question_index)
        student = np.array([self.student_index.get(name, students) for name in answers.student_ids], dtype=np.int64)
        question = np.array([self.question_index.get(name, questions) for name in answers.question_ids], dtype=np.int64)
        student, question = student[answers.student], question[answers.question]
        ones, course, rows = np.ones((len(answers), 1)), np.zeros(len(answers), dtype=np.int64), answers.markings.rows
        general = np.column_stack([INTERCEPT_SD * ones, DELAY_SD * np.log1p(answers.delay_days)])
        standardised = (_highlight_features(answers) - self.feature_centre) / self.feature_spread
        features = np.column_stack([ones[rows], standardised.clip(-MAX_DEVIATIONS, MAX_DEVIATIONS)])
        return {
            "course": Term(course, 1, general),
            "ability": Term(student, students + 1, ones, scale=ONE_SCALE, scale_prior=1.5),
            "difficulty": Term(question, questions + 1, -ones, scale=ONE_SCALE, scale_prior=1.5),
            "highlights": Term(course[rows], 1, features, rows, sd=0.05, scale=ONE_SCALE, scale_prior=0.1),
            "deviation": Term(
                question[rows], questions + 1, features, rows, sd=0.03, scale=ONE_SCALE, scale_prior=0.05
            ),
        }


def fit_pooled(answers: Answers, *, highlights: bool = True) -> PooledModel:
    """Fit on the rows whose outcome is known. With none, the model predicts from its priors."""
    features = _highlight_features(answers)
    seen = features[answers.known[answers.markings.rows]]
    use_highlights = highlights and len(seen) > 0
    centre, spread = np.zeros(features.shape[1]), np.ones(features.shape[1])
    if use_highlights:
        centre, spread = seen.mean(axis=0), np.maximum(seen.std(axis=0), MIN_SPREAD)
    model = PooledModel(_index(answers.student_ids), _index(answers.question_ids), {}, centre, spread)
    terms = model._terms(answers)
    if not use_highlights:
        del terms["highlights"], terms["deviation"]
    return replace(model, beliefs=dict(zip(terms, fit(list(terms.values()), answers.correct), strict=True)))


def _highlight_features(answers: Answers) -> Floats:
    """HMS and NHMS are taken relative to the whole section's score, which makes them comparable across questions."""
    markings = answers.markings
    relative = markings.scores - answers.unmarked_scores[answers.question[markings.rows]]
    return np.column_stack([relative, markings.coverage, markings.share])


def _index(ids: list[str]) -> dict[str, int]:
    return {name: position for position, name in enumerate(ids)}
