import pytest

from peerlight.jobs.queueing import enqueue
from tests.classroom import RIGHT_TEXTS
from tmpi_curation.kinds import REFIT_QUESTION
from tmpi_curation.models import Explanation, TextScore
from tmpi_curation.scoring import scores
from tmpi_curation.scoring.scorers import Scorer


def test_a_run_scores_only_what_is_new_among_a_fixed_few(classroom, text_models, add_votes, monkeypatch):
    add_votes(classroom.question, classroom.right)
    scores.score_all(classroom.question)
    before = dict(TextScore.objects.values_list("pk", "value"))
    sizes, score = [], Scorer.score
    monkeypatch.setattr(
        Scorer, "score", lambda self, batch, topic: sizes.append(len(batch)) or score(self, batch, topic)
    )
    monkeypatch.setattr(scores, "SCORED_WITH", 12)
    monkeypatch.setattr(scores, "BATCH", 2)
    twin = Explanation.objects.get(text="the box is heavier")
    student, *_ = [classroom.answered(classroom.right, text) for text in (twin.text, *RIGHT_TEXTS[:2])]
    classroom.work()
    enqueue(REFIT_QUESTION, classroom.question.pk)
    classroom.work()
    assert sizes == [14, 13]
    assert before.items() <= dict(TextScore.objects.values_list("pk", "value")).items()
    assert student.explanation.text_score.value == pytest.approx(before[twin.pk], abs=0.3)

    for _ in range(2):
        scores.score_all(classroom.question)
    assert sizes == [14, 13, 27]
