import json
import random
from collections import Counter
from hashlib import sha1
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tmpi_curation.ranking.showing.entries import Candidate
from tmpi_curation.ranking.showing.selection import draw
from tmpi_curation.ranking.showing.shortlist import CONVINCING, TEACHING, build_shortlist, under_policy

RIGHT, WRONG, OTHER = range(3)


def candidate(number, choice, length=40, **fields):
    text = sha1(b"%d" % number).hexdigest().ljust(length, ".")
    return Candidate(number, choice, text, **{"score": 0.0, "sd": 0.1, "shown": 20} | fields)


def graded(size=90, choices=3):
    """The higher the id, the more convincing."""
    return [candidate(i, i % choices, score=i / size) for i in range(size)]


def pages(candidates, times=100, *, key=(RIGHT,), doubts_key=False, count=6):
    rng = random.Random(0)
    shortlist = json.loads(json.dumps(build_shortlist(candidates, rng=rng, key=key, doubts_key=doubts_key)))
    request = {"first_choice": WRONG, "correct": key, "own_id": -1, "own_text": "mine", "count": count}
    return [draw(shortlist, rng=rng, **request) for _ in range(times)]


def shown_for(choice, drawn):
    return Counter(pick.id for page in drawn for pick in page if pick.choice == choice)


def most_shown(choice, drawn):
    return {number for number, _ in shown_for(choice, drawn).most_common(2)}


@given(
    rows=st.lists(st.tuples(st.integers(0, 4), st.integers(40, 900), st.booleans(), st.booleans()), max_size=30),
    key=st.sets(st.integers(0, 4), min_size=1),
    doubts_key=st.booleans(),
    count=st.integers(2, 12),
)
def test_every_answer_gets_the_same_number_whatever_the_key(rows, key, doubts_key, count):
    everyone = [candidate(i, c, length, pinned=pin, sample=sample) for i, (c, length, pin, sample) in enumerate(rows)]
    [page], [under_another] = (pages(everyone, 1, key=each, doubts_key=doubts_key, count=count) for each in (key, [0]))
    numbers = Counter(pick.choice for pick in page)
    assert numbers.keys() == {each.choice for each in everyone}
    assert len(set(numbers.values())) <= 1
    assert len({pick.id for pick in page}) == len(page)
    if max(Counter(each.choice for each in everyone).values(), default=0) <= 8:
        assert numbers == Counter(pick.choice for pick in under_another)
    assert {each.choice for each in everyone if each.pinned} == {p.choice for p in page if p.reason == "pinned"}


@pytest.mark.parametrize(("choices", "count", "each"), [(2, 6, 3), (3, 6, 2), (4, 6, 2), (5, 6, 1), (8, 2, 1)])
def test_the_number_to_show_is_shared_out_to_the_nearest_whole_text(choices, count, each):
    [page] = pages(graded(80, choices), 1, count=count)
    assert Counter(pick.choice for pick in page) == dict.fromkeys(range(choices), each)


def test_a_copy_of_ones_own_text_does_not_leave_one_answer_short():
    [page] = pages([*graded(4), Candidate(9, WRONG, "mine"), candidate(10, OTHER)], 1)
    assert sorted(pick.choice for pick in page) == [RIGHT, WRONG, OTHER]


def test_the_right_answer_gets_its_best_and_a_wrong_one_its_middle():
    drawn = pages(graded())
    assert most_shown(RIGHT, drawn) == {84, 87}
    wrong = list(shown_for(WRONG, drawn).elements())
    assert min(wrong) >= 18 and max(wrong) <= 72 and len(set(wrong)) > 10
    assert fmean(wrong) == pytest.approx(45, abs=4)


def test_each_of_several_right_answers_gets_its_best():
    drawn = pages(graded(), key=(RIGHT, OTHER))
    assert (most_shown(RIGHT, drawn), most_shown(OTHER, drawn)) == ({84, 87}, {86, 89})


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ({"soundness": 0.9}, {"soundness": 0.2}),
        ({"shown_to_other_side": 20, "won_over": 12}, {"shown_to_other_side": 20, "won_over": 1}),
    ],
)
def test_among_equally_convincing_ones_the_sound_and_those_that_turned_students_lead(better, worse):
    right = [candidate(100 + i, RIGHT, sd=0.5, **(better if i < 2 else worse)) for i in range(10)]
    assert most_shown(RIGHT, pages([*right, *(each for each in graded() if each.choice)])) == {100, 101}


def test_a_key_in_doubt_gets_nothing_that_the_others_do_not():
    everyone = [each._replace(soundness=1 - each.score) if each.choice == RIGHT else each for each in graded()]
    drawn = pages(everyone, doubts_key=True)
    assert drawn == pages(everyone, key=(WRONG,), doubts_key=True)
    assert (most_shown(RIGHT, drawn), most_shown(WRONG, drawn)) == ({84, 87}, {85, 88})


def test_a_wrong_answers_texts_come_from_different_lines_and_most_from_the_largest():
    wrong = [candidate(100 + i, WRONG, line=(0, 0, 0, 1, 2)[i % 5]) for i in range(200)]
    line_of = {each.id: each.line for each in wrong}
    drawn = pages([*wrong, *(each for each in graded() if each.choice != WRONG)], 200)
    lines = [[line_of[pick.id] for pick in page if pick.choice == WRONG] for page in drawn]
    # Two drawn blindly would differ 56% of the time.
    assert fmean(first != second for first, second in lines) > 0.7
    assert Counter(line for pair in lines for line in pair).most_common(1)[0][0] == 0


def test_a_wrong_answers_best_is_shown_only_until_it_has_had_its_votes():
    def times(shown):
        return shown_for(WRONG, pages([*graded(), candidate(500, WRONG, score=3.0, shown=shown)], 200))[500]

    assert 5 < times(shown=0) < 40
    assert times(shown=12) == 0


def test_samples_fill_only_what_peers_cannot():
    samples = [candidate(100 + choice, choice, score=9.0, sample=True) for choice in range(3)]
    assert {pick.id for page in pages([*graded(5), *samples]) for pick in page} & {100, 101, 102} == {102}
    assert not {pick.id for page in pages([*graded(), *samples]) for pick in page} & {100, 101, 102}


def test_the_right_answer_is_no_longer_though_its_texts_are_and_its_best_more_so():
    rng, everyone = random.Random(1), []
    for number in range(300):
        score = rng.gauss()
        length = 150 * 1.4**score * rng.lognormvariate(0.2 * (number % 3 == RIGHT), 0.4)
        everyone.append(candidate(number, number % 3, int(length), score=score, sd=0.8))
    longest = Counter(
        max(range(3), key=lambda choice: sum(len(everyone[pick.id].text) for pick in page if pick.choice == choice))
        for page in pages(everyone, 400)
    )
    assert longest[RIGHT] / 400 == pytest.approx(1 / 3, abs=0.1)


def test_with_no_key_it_goes_by_convincingness():
    assert build_shortlist(graded(), TEACHING, random.Random(0)) == build_shortlist(
        graded(), CONVINCING, random.Random(0)
    )


def test_a_student_under_another_policy_gets_its_shortlist_once_there_is_one():
    own, other = build_shortlist(graded(), key=[RIGHT]), build_shortlist(graded(), CONVINCING)
    assert under_policy(own, CONVINCING) is own
    assert under_policy(own | {"alternatives": {CONVINCING: other}}, CONVINCING) is other
    assert under_policy(None, CONVINCING) == {"policy": CONVINCING, "entries": []}
