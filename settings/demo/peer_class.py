"""Simulated students who answer and review through the same services as real ones."""

import math
import random
from datetime import timedelta
from itertools import product
from typing import Any

from peerlight.courses.availability.visibility import get_activity
from peerlight.courses.models import Activity, Attempt, Member
from tmpi_curation.activities import open_question
from tmpi_curation.answering import flow
from tmpi_curation.models import Explanation, Review
from tmpi_curation.ranking.simulation import CALIBRATED, Argument, appeals
from tmpi_curation.refitting.jobs import rank_question
from tmpi_curation.screening.standing_in import screen_by_rules

THIN = ["idk", "I guessed", "because", "asdfgh", ""]
THIN_SHARE = 0.08
REFIT_EVERY = 5
THIN_QUALITY, SAMPLE_QUALITY = -2.0, -0.5
NO_LINE = -1


def simulate_answers(
    activity: Activity, choices: list[dict[str, Any]], ability: dict[Member, float], rng: random.Random
) -> None:
    question = activity.asked
    by_id = dict(zip(question.version.options, choices, strict=True))
    unused = {pk: _texts(choice, rng) for pk, choice in by_id.items()}
    traits = dict.fromkeys(THIN, (THIN_QUALITY, NO_LINE))
    for count, (member, skill) in enumerate(ability.items(), start=1):
        weights = [
            choice["share"] * math.exp(skill * choice.get("correct", 0)) * bool(unused[pk])
            for pk, choice in by_id.items()
        ]
        (first,) = rng.choices(list(by_id), weights)
        text, traits[text] = unused[first].pop()
        text = rng.choice(THIN) if rng.random() < THIN_SHARE else text
        attempt = open_question(member, get_activity(member, activity.pk))
        flow.submit_answer(
            attempt, version=question.version.number, choice=first, text=text, is_shared=rng.random() < 0.92
        )
        _review(attempt, traits, rng)
        _spread_out_times(attempt, rng)
        if count % REFIT_EVERY == 0 or count == len(ability):
            # The rules are screen enough for the demo's own texts, so it starts without waiting for a model.
            screen_by_rules(
                question,
                dict(question.explanations.filter(verdict=Explanation.Verdict.PENDING).values_list("pk", "text")),
                Explanation.Verdict.PASSED,
            )
            rank_question(question)


def _texts(choice: dict[str, Any], rng: random.Random) -> list[tuple[str, tuple[float, int]]]:
    """Each with its quality and its line of reasoning."""
    texts = [
        (f"{reason} {conclusion}".strip(), (1.2 - 0.7 * place + 0.3 * bool(conclusion), place))
        for (place, reason), conclusion in product(enumerate(choice["reasons"]), choice["conclusions"])
    ]
    return rng.sample(texts, len(texts))


def _review(attempt: Attempt, traits: dict[str, tuple[float, int]], rng: random.Random) -> None:
    items, own = flow.items_to_review(attempt), attempt.explanation
    if not items:
        return flow.finish_without_review(attempt)

    key = attempt.activity.asked.key

    def argument(explanation: Explanation) -> Argument:
        quality, line = traits.get(explanation.text, (SAMPLE_QUALITY, NO_LINE))
        is_sound = explanation.choice_id in key and explanation.text not in THIN
        return Argument(explanation.choice_id or 0, quality, is_sound, line)

    shown = [argument(item.explanation) for item in items]
    odds = map(math.exp, appeals(CALIBRATED, argument(own), shown, is_right=own.choice_id in key))
    (position,) = rng.choices([None, *(item.position for item in items)], list(odds))
    return flow.submit_vote(attempt, position)


def _spread_out_times(attempt: Attempt, rng: random.Random) -> None:
    assert attempt.finished_at
    finished = attempt.finished_at - timedelta(hours=rng.uniform(1, 60))
    answered = finished - timedelta(seconds=rng.lognormvariate(4, 0.5))
    started = answered - timedelta(seconds=rng.lognormvariate(4.6, 0.5))
    Attempt.objects.filter(pk=attempt.pk).update(started_at=started, answered_at=answered, finished_at=finished)
    Review.objects.filter(own__attempt=attempt).update(drawn_at=answered, voted_at=finished)
