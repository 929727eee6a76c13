import csv
import io

import pytest
from django.core.management import CommandError, call_command

from peerlight.formats.vote_sets import VoteSet
from peerlight.ml.encoder import DEFAULT_ENCODER
from tmpi_curation.text import registry
from tmpi_curation.text.corpus import Corpus

ANSWERS = {"fair": "The {} rises.", "good": "The {} rises, because the work done on it is stored.", "poor": "idk"}


@pytest.fixture(autouse=True)
def real_encoder(settings):
    settings.PEERLIGHT_ENCODER = DEFAULT_ENCODER


@pytest.fixture
def votes(tmp_path):
    """Simulated, and perverse: these voters prefer the poorest answer."""
    subjects = ["speed", "pressure", "voltage"]
    texts = [f'{subject},{key},"{text.format(subject)}"' for subject in subjects for key, text in ANSWERS.items()]
    pairs = [f"{subject},{pair}" for subject in subjects for pair in ("poor,fair", "fair,good")]
    (tmp_path / "texts.csv").write_text("\n".join(["topic,id,text", *texts]))
    (tmp_path / "pairs.csv").write_text("\n".join(["topic,winner,loser", *pairs]))
    return tmp_path


def run(*arguments, stderr=None):
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=stderr or io.StringIO())
    return list(csv.DictReader(io.StringIO(out.getvalue())))


def best_first(rows, topic="speed"):
    return [row["id"] for row in sorted(rows, key=lambda row: -float(row["score"])) if row["topic"] == topic]


def test_the_starter_model_scores_every_text_and_ignores_votes(votes):
    rows = run("score_texts", votes)
    assert (len(rows), list(rows[0])) == (9, ["topic", "id", "score"])
    assert best_first(rows) == ["good", "fair", "poor"]


def test_training_follows_the_votes(votes):
    assert best_first(run("score_texts", votes, "--train", votes, "--style-encoder=")) == ["poor", "fair", "good"]


def test_a_set_without_rows_gives_only_the_header(votes):
    (votes / "texts.csv").write_text("topic,id,text\n")
    assert run("score_texts", votes) == []


def test_evaluation_compares_models_on_held_out_topics(votes):
    rows = run("evaluate_texts", votes, "--style-encoder=")
    assert [(row["model"], row["pair_accuracy"], row["topics"]) for row in rows] == [
        ("length", "0.0", "3"),
        ("default", "1.0", "3"),
    ]


def test_a_rebuilt_starter_model_holds_no_text(votes):
    run("build_starter_model", votes, "--output", votes / "starter.zip")
    stored = (votes / "starter.zip").read_bytes()
    assert b"pressure" not in stored
    assert registry.from_bytes(stored).predict(Corpus.of_vote_set(VoteSet(votes)))[:3].argmax() == list(ANSWERS).index(
        "poor"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score_texts", "--model", "RF"], "has to be trained"),
        (["score_texts", "--encoder", "/absent/encoder"], "could not be loaded"),
        (["score_texts", "--encoder="], "No encoder is set"),
        (["evaluate_texts", "--folds", "1"], "at least 2"),
        (["evaluate_texts", "--target", "reference"], "no reference scores"),
    ],
)
def test_mistakes_get_one_clear_message(votes, arguments, message):
    with pytest.raises(CommandError, match=message):
        run(arguments[0], votes, *arguments[1:])


def test_rank_orders_unvoted_texts_by_their_text(votes):
    (votes / "pairs.csv").write_text("topic,winner,loser\nvoltage,good,poor\n")
    assert best_first(run("rank", votes)) == ["good", "fair", "poor"]
    assert len({row["score"] for row in run("rank", votes, "--votes-only") if row["topic"] == "speed"}) == 1


def test_rank_falls_back_on_votes_without_the_encoder(votes, settings):
    settings.PEERLIGHT_ENCODER = str(votes / "absent")
    told = io.StringIO()
    assert best_first(run("rank", votes, stderr=told)) == ["poor", "fair", "good"]
    assert "from votes alone" in told.getvalue()
