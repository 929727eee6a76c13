import json
import random
from collections import Counter
from hashlib import sha1

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tmpi_curation.ranking.showing.entries import Candidate
from tmpi_curation.ranking.showing.fingerprints import fingerprint, is_near_copy
from tmpi_curation.ranking.showing.selection import draw
from tmpi_curation.ranking.showing.setting_aside import misleading
from tmpi_curation.ranking.showing.shortlist import MYDALITE, POLICIES, build_shortlist

FALLING = "Both balls land together because gravity gives every mass the same acceleration when we ignore the air."


def candidate(number, choice=0, text=None, **fields):
    return Candidate(number, choice, sha1(b"%d" % number).hexdigest() if text is None else text, **fields)


def pool(size, choices=3):
    return [candidate(i, i % choices, score=i / size, sd=0.1, shown=10, chosen=i) for i in range(size)]


def pages(candidates, times=200, policy="adaptive", **request):
    rng = random.Random(0)
    shortlist = json.loads(json.dumps(build_shortlist(candidates, policy, rng)))
    request = {"first_choice": 0, "correct": [1], "own_id": -1, "own_text": "mine", "count": 6} | request
    return [draw(shortlist, rng=rng, **request) for _ in range(times)]


def times_shown(drawn):
    return Counter(pick.id for page in drawn for pick in page)


@given(
    rows=st.lists(st.tuples(st.integers(0, 4), st.integers(0, 15), st.booleans(), st.booleans()), max_size=25),
    listed=st.integers(0, 25),
    policy=st.sampled_from([*POLICIES, MYDALITE]),
    first_choice=st.integers(0, 4),
    count=st.integers(0, 9),
    exclude=st.sets(st.integers(0, 24)),
)
def test_a_page_never_repeats_a_text_or_shows_what_it_must_not(rows, listed, policy, first_choice, count, exclude):
    texts = [candidate(i).text for i in range(16)]
    everyone = [candidate(i, c, texts[t], pinned=pin, sample=sample) for i, (c, t, pin, sample) in enumerate(rows)]
    request = {"first_choice": first_choice, "count": count, "exclude": exclude, "own_id": 0, "own_text": texts[0]}
    [page] = pages(everyone[:listed], 1, policy, newcomers=everyone[max(listed - 2, 0) :], **request)
    read = [texts[0], *(everyone[pick.id].text for pick in page)]
    assert len(set(read)) == len(read) <= count + 1
    assert not {pick.id for pick in page} & (exclude | {0})
    assert all(pick.choice == everyone[pick.id].choice for pick in page)


@pytest.mark.parametrize("policy", POLICIES)
def test_the_shortlist_is_bounded_and_holds_no_text(policy):
    shortlist = build_shortlist([*pool(3000), candidate(-5, text=FALLING, pinned=True)], policy)
    assert 36 <= len(shortlist["entries"]) <= 100
    assert "gravity" not in json.dumps(shortlist)


def test_an_unknown_policy_is_refused():
    with pytest.raises(ValueError, match="no selection policy"):
        build_shortlist([], "best")


@pytest.mark.parametrize("choices", [2, 3, 4, 6])
def test_the_key_changes_nothing_when_every_choice_fits(choices):
    by_key = [pages(pool(60, choices), 30, correct=key) for key in ([0], [1], [], [0, 1])]
    assert all(drawn == by_key[0] for drawn in by_key)
    assert all(len(page) == 6 and len({pick.choice for pick in page}) == choices for page in by_key[0])


def test_the_students_own_choice_gets_half_of_the_page():
    assert {sum(pick.choice == 0 for pick in page) for page in pages(pool(60, 4))} == {3}


@pytest.mark.parametrize("limit", [{"count": 2}, {"count": 3}, {"max_choices": 2}])
def test_a_crowded_page_keeps_the_own_choice_and_a_correct_one(limit):
    for page in pages(pool(80, 8), 50, correct=[5, 6], **limit):
        shown = {pick.choice for pick in page}
        assert 0 in shown and shown & {5, 6}


def test_position_tells_nothing_of_choice_or_score():
    drawn = pages(pool(60), 900)
    assert all(250 < times < 350 for times in Counter(page[0].choice for page in drawn).values())
    own = [[pick.id for pick in page if pick.choice == 0] for page in drawn]
    assert 250 < sum(ids[0] == max(ids) for ids in own) < 350


def test_the_best_are_shown_most_and_untried_ones_get_a_share():
    untried = [candidate(100 + i, i % 3, score=0.0, sd=0.1) for i in range(30)]
    drawn = pages([*pool(90), *untried])
    shown = times_shown(drawn)
    assert shown[87] > 100 and shown[0] == 0
    assert 0.05 < sum(pick.reason == "untried" for page in drawn for pick in page) / 1200 < 0.15


def test_a_methods_scale_does_not_matter():
    plain = [c._replace(sd=None) for c in pool(60)]
    assert pages(plain, 20) == pages([c._replace(score=1500 + 400 * c.score) for c in plain], 20)


def test_most_voted_and_random_do_as_they_say():
    assert times_shown(pages(pool(30, 1), policy="most-voted")).keys() == set(range(24, 30))
    assert all(40 < times < 80 for times in times_shown(pages(pool(20, 1), policy="random")).values())


@pytest.mark.parametrize("policy", POLICIES)
def test_a_pin_is_always_shown(policy):
    drawn = pages([*pool(300), candidate(-7, 2, score=-9.0, sd=0.1, pinned=True)], 20, policy)
    assert all((-7, 2, "pinned") in page for page in drawn)


def test_samples_appear_only_while_peers_are_scarce():
    samples = [candidate(100 + choice, choice, score=9.0, sd=1.0, sample=True) for choice in range(3)]
    assert not times_shown(pages([*pool(9), *samples])).keys() & {100, 101, 102}
    assert times_shown(pages([*pool(2), *samples])).keys() == {0, 1, 100, 101, 102}


def test_the_first_students_draw_from_newcomers_alone():
    request = {"first_choice": 0, "correct": [], "own_id": 9, "own_text": "", "count": 6, "rng": random.Random(0)}
    assert draw(None, **request) == []
    assert {pick.id for pick in draw(None, newcomers=pool(2), **request)} == {0, 1}


def test_near_copies_are_skipped_unless_they_back_another_answer():
    edited = FALLING.replace("balls", "stones")
    texts = [candidate(1, 0, FALLING, score=2.0), candidate(2, 0, edited, score=0.0), candidate(3, 1, edited)]
    assert times_shown(pages(texts, 5)).keys() == {1, 3}
    assert times_shown(pages(texts, 5, own_text=FALLING + " Truly.")).keys() == {3}


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("F = ma, so a = F/m.", "f=ma so  A=F/M", True),
        ("Énergie conservée", "E\u0301nergie conserve\u0301e", True),
        ("a > b", "a < b", False),
        (FALLING, "Both balls land together because the heavy one has more weight but also more inertia.", False),
        ("因为重力加速度与质量无关", "因为空气阻力可以忽略不计", False),
        ("", "...", False),
    ],
)
def test_near_copies(first, second, alike):
    assert is_near_copy(fingerprint(first), fingerprint(second)) is alike


@pytest.mark.parametrize(
    ("seen", "misled", "set_aside"),
    [
        ([20, 40, 40, 0], [14, 3, 2, 0], [True, False, False, False]),
        ([2, 40], [2, 1], [False, False]),
        ([500, 500], [60, 5], [False, False]),
        ([100, 100], [45, 45], [False, False]),
        ([], [], []),
    ],
    ids=["misleads", "too few to tell", "a small pull", "a hard question", "none"],
)
def test_only_a_credible_and_unusual_pull_is_set_aside(seen, misled, set_aside):
    assert misleading(seen, misled) == set_aside
