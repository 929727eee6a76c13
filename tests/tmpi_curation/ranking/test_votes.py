import numpy as np
import pytest

from tmpi_curation.ranking.presets import paper_preset
from tmpi_curation.ranking.votes import ABSENT, Review, Votes


def pairs_of(votes):
    return list(zip(votes.all_pairs.winner.tolist(), votes.all_pairs.loser.tolist(), strict=True))


def test_a_chosen_peer_beats_the_others_shown_and_the_voters_own():
    votes = Votes.from_reviews([7] * 5, [Review(3, 0, [1, 2, 4], [True, False, False], 2, "wr")])
    assert pairs_of(votes) == [(2, 0), (2, 1), (2, 4)]
    assert votes.all_pairs.voter.tolist() == [3, 3, 3]
    assert votes.all_pairs.transition.tolist() == [2, 2, 2]


def test_sticking_to_ones_own_makes_no_pair_but_counts_as_shown():
    votes = Votes.from_reviews([0] * 3, [Review(0, 0, [1, 2], [True, False], 0)])
    assert pairs_of(votes) == []
    assert votes.times_shown().tolist() == [0, 1, 1]
    assert votes.times_chosen().tolist() == [0, 0, 0]


def test_erased_explanations_and_empty_reviews_drop_out():
    reviews = [Review(0, ABSENT, [1, ABSENT, 2], [True] * 3, 1), Review(1, 0, [], [], 0)]
    votes = Votes.from_reviews([0] * 3, reviews)
    assert pairs_of(votes) == [(1, 2)]
    assert len(votes.reviews) == 1


def test_bare_pairs_come_before_reviews():
    votes = Votes.from_reviews([0] * 3, [Review(0, 0, [1], [True], 1)]).with_pairs([2], [1], [4])
    assert pairs_of(votes) == [(2, 1), (1, 0)]
    assert votes.voters == 5


@pytest.mark.parametrize(
    "build",
    [
        lambda: Votes.from_pairs([0, 0], [1], [1]),
        lambda: Votes.from_pairs([0, 0], [1], [0], voter=[1, 2]),
        lambda: Votes.from_reviews([0] * 3, [Review(0, 0, [1], [True], 2)]),
    ],
)
def test_impossible_votes_are_refused(build):
    with pytest.raises(ValueError):
        build()


def test_the_papers_preset_applies_each_filter():
    def ring(start, size):
        return [(start + i, start + (i + step) % size) for i in range(size) for step in (1, 2, 3)]

    short, seldom_shown = 0, 101
    pairs = [*ring(0, 101), (seldom_shown, 5), (1, 2), (2, 1), *ring(102, 99)]
    words = np.full(201, 10)
    words[short] = 9
    votes, kept = paper_preset(Votes.from_pairs([0] * 102 + [1] * 99, *zip(*pairs, strict=True)), words)
    assert np.flatnonzero(kept).tolist() == list(range(1, 101))
    assert pairs_of(votes) == [pair for pair in ring(0, 101) if short not in pair] + [(2, 1)]
