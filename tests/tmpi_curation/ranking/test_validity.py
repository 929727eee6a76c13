import json
from xml.etree import ElementTree

import numpy as np
import pytest

from benchmarks.simulation.classes import Setup, course_votes, simulate_course
from benchmarks.simulation.worlds import draw_pairs
from tmpi_curation.ranking.methods import METHODS
from tmpi_curation.ranking.plots import validity_svg
from tmpi_curation.ranking.simulation import World
from tmpi_curation.ranking.validity import external_validity, internal_validity
from tmpi_curation.ranking.votes import Votes


def test_external_validity_is_within_topics():
    votes, quality = draw_pairs(4, 20, 2000, 0, np.random.default_rng(0))
    reference = np.where(votes.topic == 3, np.nan, quality + 100 * votes.topic)
    rows = {row["method"]: row for row in external_validity(votes, reference, words=np.full(80, 7))}
    assert rows.keys() == {*METHODS, "length"}
    assert rows["length"]["per_topic"] == [0, 0, 0]
    assert all(rows[method]["value"] > 0.85 and rows[method]["count"] == 3 for method in METHODS)


def test_internal_validity_scores_every_method_on_the_same_pairs():
    questions = simulate_course(World(students=200, refit_every=50), Setup("most-voted"), 2, seed=100)
    votes = course_votes(questions)
    rows = internal_validity(votes, words=np.full(votes.size, 7))
    assert json.loads(json.dumps(rows, allow_nan=False)) == rows
    counts = {(row["subset"], row["count"]) for row in rows}
    assert len(counts) == 5 and sum(count for _, count in counts) == 2 * dict(counts)["all"]
    overall = {row["method"]: row for row in rows if row["subset"] == "all"}
    assert overall["length"]["value"] == 0.5
    assert overall["choice"]["value"] - overall["choice"]["margin"] > 0.5


def test_no_voter_helps_to_predict_their_own_votes():
    first, second = ([0] * 20 + [1] * 20, [1] * 20 + [0] * 20)
    [row] = internal_validity(Votes.from_pairs([0, 0], first, second, voter=first), methods=["bt"])
    assert (row["value"], row["count"]) == (0, 40)


@pytest.mark.parametrize("votes", [Votes.from_reviews([], []), Votes.from_pairs([0, 0], [0], [1])])
def test_too_few_votes_give_no_figures(votes):
    assert internal_validity(votes) == []
    assert external_validity(votes, np.arange(votes.size, dtype=float)) == []


def test_the_plot_has_a_panel_for_each_check():
    votes, quality = draw_pairs(3, 10, 300, 20, np.random.default_rng(0))
    internal, external = internal_validity(votes, methods=["bt"]), external_validity(votes, quality, methods=["bt"])
    for arguments, panels in [((internal, external), 2), ((internal,), 1)]:
        groups = ElementTree.fromstring(validity_svg(*arguments)).iter("{http://www.w3.org/2000/svg}g")
        assert sum(group.get("id", "").startswith("axes_") for group in groups) == panels
