"""The nightly job: fit a course's model again, use it if it is no worse, and test whether highlights help."""

from typing import NamedTuple

import numpy as np
from django.utils import timezone
from django.utils.translation import gettext as _

from highlights.kinds import COMPREHENSION
from highlights.model.answers import Answers
from highlights.model.evaluation import evaluate
from highlights.model.folds import assign_folds
from highlights.model.pooled import PooledModel, fit_pooled
from highlights.models import Analysis
from highlights.predictions.forecasting import fit_and_store, forecast
from highlights.predictions.history import History
from highlights.predictions.matching import match_questions
from highlights.predictions.tables import answered_table
from peerlight.jobs.models import Job, StoredModel
from peerlight.jobs.store import active_model
from peerlight.ml.arrays import Bools

# With fewer new answers a comparison is noise, and the model that has seen more is the better bet.
MIN_NEW_ANSWERS = 30


class Comparison(NamedTuple):
    """Log loss on the same held-out answers, and the standard error of the difference."""

    new_loss: float
    old_loss: float
    se: float

    @property
    def is_no_worse(self) -> bool:
        return self.new_loss <= self.old_loss + self.se


def refit(job: Job) -> None:
    course_id = int(job.scope)
    before = History(course_id)
    # The night always tries the encoder again, and its name may have changed.
    Analysis.objects.filter(course=course_id).update(encoder_failed_at=None)
    reading_ids = sorted({link.reading_id for link in before.links.values()})
    for done, reading_id in enumerate(reading_ids):
        job.report(0.1 * done / len(reading_ids), _("Matching questions with sentences"))
        match_questions(before, reading_id, afresh=True)
    history = History(course_id)
    if not history.links:
        return
    job.report(0.1, _("Fitting the model"))
    answers, current = answered_table(history), active_model(COMPREHENSION, course_id)
    comparison = current and compare(answers, PooledModel.from_bytes(current.read()), _unseen(history, current))
    promote = not comparison or comparison.is_no_worse
    fitted = fit_and_store(history, promote=promote, **(comparison._asdict() if comparison else {}))
    forecast(history, current if current and not promote else fitted)
    stage = _("Testing whether highlights help")
    job.report(0.2, stage)
    evaluation = evaluate(answers, progress=lambda done, total: job.report(0.2 + 0.8 * done / total, stage))
    Analysis.objects.filter(course=course_id).update(evaluation=evaluation, evaluated_at=timezone.now())


def compare(answers: Answers, old: PooledModel, unseen: Bools) -> Comparison | None:
    """Cross-validates on the answers that the old model never saw. It gets the fast update, as it does in service."""
    if unseen.sum() < MIN_NEW_ANSWERS:
        return None
    fold = np.where(unseen, assign_folds(answers, "student-questions"), -1)
    p = np.empty((2, len(answers)))
    for number in np.unique(fold[unseen]):
        rows = fold == number
        training = answers.hiding(rows)
        p[:, rows] = [model.predict(training).p[rows] for model in (fit_pooled(training), old.with_students(training))]
    new_loss, old_loss = -np.log(np.where(answers.correct[unseen] == 1, p[:, unseen], 1 - p[:, unseen]))
    se = np.std(new_loss - old_loss, ddof=1) / np.sqrt(unseen.sum())
    return Comparison(float(new_loss.mean()), float(old_loss.mean()), float(se))


def _unseen(history: History, stored: StoredModel) -> Bools:
    times = np.array([each.answered_at.timestamp() for each in history.answered() if each.answered_at])
    return times > float(stored.figures["newest_answer"])
