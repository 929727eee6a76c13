import csv
import io
import json
import random

import pytest
from django.core.management import CommandError, call_command

from tmpi_curation.ranking.methods import METHODS

PAIRS = "topic,winner,loser\nsky,a,b\nsea,b,a\nsky,b,c\nsky,a,c\n"
TEXTS = """topic,id,text,reference
sky,c,No.,1
sea,a,Salt.,
sky,a,Blue light scatters.,3
sky,b,Air.,2
sea,b,Sky.,
sea,new,Depth.,
"""
REVIEWS = "topic,voter,own,shown,same,chosen,transition\nsky,v1,c,a,0,a,wr\nsky,v1,c,b,1,a,wr\nsky,v2,a,b,0,a,rr\n"


@pytest.fixture
def run(tmp_path):
    def run(command, *options, **files):
        for name, content in files.items():
            (tmp_path / f"{name}.csv").write_text(content)
        out = io.StringIO()
        call_command(command, str(tmp_path), *options, stdout=out, stderr=io.StringIO())
        return json.loads(out.getvalue()) if "--json" in options else list(csv.DictReader(io.StringIO(out.getvalue())))

    return run


def scores(rows):
    return {(row["topic"], row["id"]): float(row["score"]) for row in rows}


@pytest.mark.parametrize("method", METHODS)
def test_rank_needs_only_pairs(run, method):
    rows = run("rank", "--method", method, pairs=PAIRS)
    score = scores(rows)
    assert list(rows[0]) == ["topic", "id", "score", "sd"]
    assert score["sky", "a"] > score["sky", "b"] > score["sky", "c"] and score["sea", "b"] > score["sea", "a"]
    assert {bool(row["sd"]) for row in rows} == {method in ("choice", "bt")}


def test_rank_lists_every_text_in_order(run):
    without_texts = scores(run("rank", "--method", "bt", pairs=PAIRS))
    rows = run("rank", "--method", "bt", texts=TEXTS)
    assert [row["id"] for row in rows] == ["c", "a", "a", "b", "b", "new"]
    assert scores(rows) == pytest.approx(without_texts | {("sea", "new"): 0}, abs=1e-6)


def test_rank_reads_reviews(run):
    score = scores(run("rank", reviews=REVIEWS))
    assert score["sky", "a"] > 0 > max(score["sky", "b"], score["sky", "c"])


def test_the_preset_needs_texts_and_leaves_nothing_of_a_small_class(run):
    with pytest.raises(CommandError, match=r"needs texts\.csv"):
        run("rank", "--preset", "paper", pairs=PAIRS)
    assert run("rank", "--preset", "paper", "--method", "bt", texts=TEXTS) == []


@pytest.mark.parametrize("command", ["rank", "validity"])
def test_bad_input_is_named(run, command):
    with pytest.raises(CommandError, match=r"pairs\.csv or reviews\.csv is missing"):
        run(command)
    with pytest.raises(CommandError, match=r"pairs\.csv, line 6"):
        run(command, pairs=PAIRS + "sky,a,a\n")


def test_an_impossibly_long_review_is_refused(run):
    with pytest.raises(CommandError, match="'v3' is shown over 50"):
        run("rank", reviews=REVIEWS + "".join(f"sky,v3,b,e{i},0,b,rr\n" for i in range(51)))


def test_validity_prints_and_plots(run, tmp_path):
    plot = tmp_path / "validity.svg"
    rows = run("validity", "--method", "winrate", "--plot", str(plot), pairs=PAIRS + "sky,a,b\n" * 20, texts=TEXTS)
    values = {(row["check"], row["method"]): float(row["value"]) for row in rows}
    assert values["external", "winrate"] > 0.85 and values["internal", "length"] > 0.9
    assert "<svg" in plot.read_text()
    assert run("validity", "--method", "winrate", "--json")["external"][0]["count"] == 1
    for bad, problem in [("plot.png", r"must end in \.svg"), ("absent/plot.svg", "cannot be written")]:
        with pytest.raises(CommandError, match=problem):
            run("validity", "--method", "winrate", "--plot", str(tmp_path / bad))


def test_three_quarters_of_ukp_predict_the_rest(run, shared_data):
    with (shared_data / "votes/ukp/pairs.csv").open(encoding="utf-8") as file:
        pairs = [(row["topic"], row["winner"], row["loser"]) for row in csv.DictReader(file)]
    random.Random(0).shuffle(pairs)
    held_out, fitted = pairs[: len(pairs) // 4], io.StringIO()
    csv.writer(fitted, lineterminator="\n").writerows([("topic", "winner", "loser"), *pairs[len(held_out) :]])
    score = scores(run("rank", pairs=fitted.getvalue()))
    assert sum(score[topic, winner] > score[topic, loser] for topic, winner, loser in held_out) >= 0.93 * len(held_out)
