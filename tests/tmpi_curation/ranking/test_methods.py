import subprocess
import sys
from dataclasses import replace

import choix
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime

from benchmarks.simulation.worlds import draw_pairs
from peerlight.formats.errors import InputError
from peerlight.ml.metrics import pearson
from tmpi_curation.ranking import ilsr
from tmpi_curation.ranking.bradley_terry import ALPHA, bradley_terry
from tmpi_curation.ranking.crowd_bt import CrowdLoss
from tmpi_curation.ranking.likelihoods import BATCH, PairLikelihood
from tmpi_curation.ranking.methods import METHODS, rank
from tmpi_curation.ranking.votes import ABSENT, Review, Votes

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
every_method = pytest.mark.parametrize("method", METHODS)


def as_list(votes):
    return list(zip(votes.pairs.winner.tolist(), votes.pairs.loser.tolist(), strict=True))


@pytest.mark.parametrize(("pairs", "alpha"), [(15, ALPHA), (300, ALPHA), (40, 0.01), (300, 1.0)])
def test_bt_equals_choix(pairs, alpha):
    votes, _ = draw_pairs(2, 15, pairs, 0, np.random.default_rng(pairs))
    theirs = choix.opt_pairwise(votes.size, as_list(votes), alpha=alpha, tol=1e-10)
    assert bradley_terry(votes, alpha).score == pytest.approx(theirs, abs=1e-5)


def test_bt_sd_is_close_to_the_inverse_hessians():
    votes, _ = draw_pairs(1, 40, 400, 0, np.random.default_rng(0))
    ranking = rank(votes, "bt")
    exact = np.linalg.inv(choix.opt.PairwiseFcts(as_list(votes), ALPHA).hessian(ranking.score))
    assert ranking.sd == pytest.approx(np.sqrt(np.diag(exact)), rel=0.1)


def test_ilsr_is_choix_on_each_topic():
    votes = Votes.from_pairs([0, 1, 0, 1, 0, 0], [0, 3, 2, 0], [2, 1, 4, 4])
    first = choix.ilsr_pairwise(3, [(0, 1), (1, 2), (0, 2)], alpha=0.01)
    second = choix.ilsr_pairwise(2, [(1, 0)], alpha=0.01)
    assert rank(votes, "bt-ilsr").score == pytest.approx([first[0], second[0], first[1], second[1], first[2], 0])


def test_ilsr_refuses_a_topic_too_large_for_dense_matrices():
    size = ilsr.MAX_EXPLANATIONS + 1
    with pytest.raises(InputError, match="Use bt or choice"):
        rank(Votes.from_pairs(np.zeros(size), np.arange(1, size), np.arange(size - 1)), "bt-ilsr")


def test_elo_moves_more_points_for_an_upset():
    upset = 24 / (1 + 10 ** (-24 / 400))
    assert rank(Votes.from_pairs([0] * 3, [0, 1], [1, 0]), "elo").score == pytest.approx(
        [1512 - upset, 1488 + upset, 1500]
    )


def test_the_two_win_rates():
    reviews = [Review(0, 0, [1, 2], [True, True], 1), Review(1, 3, [1, 2], [True, True], 3)]
    votes = Votes.from_reviews([0] * 4, reviews)
    assert rank(votes, "winrate").score.tolist() == [0, 1, 0, 0.5]
    assert rank(votes, "chosen-rate").score.tolist() == [0.25, 0.5, 0, 0.25]


def test_crowdbt_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    votes = draw_pairs(2, 5, 40, 4, rng)[0].with_pairs([0, 6], [1, 7])
    loss, point = CrowdLoss(votes), rng.standard_normal(14)
    assert loss(point)[1] == pytest.approx(approx_fprime(point, lambda at: loss(at)[0]), abs=1e-4)


def test_crowdbt_finds_contrary_voters_and_uses_their_votes():
    votes, quality = draw_pairs(4, 20, 2400, 30, np.random.default_rng(0))
    pairs, flip = votes.pairs, votes.pairs.voter < 9
    winner, loser = np.where(flip, [pairs.loser, pairs.winner], [pairs.winner, pairs.loser])
    votes = replace(votes, pairs=replace(pairs, winner=winner, loser=loser))
    ranking = rank(votes, "crowdbt")
    assert np.flatnonzero(ranking.reliability < 0.5).tolist() == list(range(9))
    assert pearson(ranking.score, quality) > pearson(rank(votes, "bt").score, quality) + 0.1


@every_method
def test_with_no_votes_all_score_alike(method):
    assert rank(Votes.from_reviews([], []), method).score.size == 0
    assert np.ptp(rank(Votes.from_reviews([0, 0, 1], []), method).score) == 0


@every_method
@pytest.mark.parametrize("times", [1, 2000])
def test_an_unseen_explanation_lies_between_an_unbeaten_one_and_its_victim(method, times):
    score = rank(Votes.from_pairs([0] * 5, [0, 3] * times, [1, 4] * times), method).score
    assert score[0] > score[2] > score[1]
    assert score[3:] == pytest.approx(score[:2])


@st.composite
def any_votes(draw):
    reviews = []
    for own, *shown in draw(st.lists(st.lists(st.integers(0, 6), min_size=1, max_size=5, unique=True), max_size=12)):
        own = draw(st.sampled_from([own, ABSENT]))
        same = [draw(st.booleans()) for _ in shown]
        reviews.append(Review(draw(st.integers(ABSENT, 3)), own, shown, same, draw(st.sampled_from([own, *shown]))))
    pairs = draw(st.lists(st.tuples(st.permutations(range(5, 9)), st.integers(ABSENT, 5)), max_size=8))
    return Votes.from_reviews([0] * 9 + [1], reviews).with_pairs(
        [order[0] for order, _ in pairs], [order[1] for order, _ in pairs], [voter for _, voter in pairs]
    )


@given(any_votes())
def test_every_method_scores_any_mixture_of_votes(votes):
    for method in METHODS:
        ranking = rank(votes, method)
        assert ranking.score.shape == (10,) and np.isfinite(ranking.score).all()
        assert ranking.sd is None or ((ranking.sd > 0) & (ranking.sd < 10)).all()
        if ranking.reliability is not None:
            assert len(ranking.reliability) == votes.voters
            assert ((ranking.reliability >= 0) & (ranking.reliability <= 1)).all()


def test_what_a_web_process_imports_needs_no_scipy():
    names = ("methods", "showing.selection", "showing.setting_aside", "showing.shortlist", "validity")
    modules = ", ".join(f"tmpi_curation.ranking.{name}" for name in names)
    code = f"import sys, {modules}; print(*{{'scipy', 'choix', 'matplotlib'}} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True, text=True).stdout.strip() == ""


def test_the_loss_is_the_same_across_batches():
    votes, quality = draw_pairs(3, 50, 2 * BATCH + 5, 0, np.random.default_rng(0))
    margins = quality[votes.pairs.winner] - quality[votes.pairs.loser]
    assert PairLikelihood(votes.pairs, 150).expand(quality).value == pytest.approx(np.logaddexp(0, -margins).sum())


def test_topics_need_not_lie_side_by_side():
    votes, _ = draw_pairs(3, 10, 200, 0, np.random.default_rng(0))
    place = np.random.default_rng(1).permutation(30)
    mixed = Votes.from_pairs(votes.topic[place.argsort()], place[votes.pairs.winner], place[votes.pairs.loser])
    assert rank(mixed).score[place] == pytest.approx(rank(votes).score)
    assert rank(mixed).sd[place] == pytest.approx(rank(votes).sd)
