"""A course's history as the table that the models read."""

from collections.abc import Iterable
from datetime import datetime

import numpy as np

from highlights.model.answers import Answers, Attempt, Question, tabulate
from highlights.predictions.history import History


def answered_table(history: History) -> Answers:
    """A row for each of `history.answered()`, in order."""
    return _table(
        history,
        (
            _attempt(history, each.member_id, each.question_id, each.seen_at)._replace(
                correct=each.correct, delay_days=history.delay_days(each)
            )
            for each in history.answered()
        ),
    )


def waiting_table(history: History, waiting: Iterable[tuple[int, int, datetime]]) -> Answers:
    """A row to predict for each member, question and moment at which their highlights are taken."""
    return _table(history, (_attempt(history, *row) for row in waiting))


def _attempt(history: History, member_id: int, question_id: int, seen_at: datetime) -> Attempt:
    link = history.links[question_id]
    marked = history.marked(member_id, link.reading_id, seen_at) if link.match else []
    return Attempt(str(member_id), str(question_id), None, marked)


def _table(history: History, attempts: Iterable[Attempt]) -> Answers:
    questions = {
        str(question_id): Question(str(link.reading_id), np.array(link.match or []), link.question.bloom)
        for question_id, link in history.links.items()
    }
    return tabulate(questions, attempts)
