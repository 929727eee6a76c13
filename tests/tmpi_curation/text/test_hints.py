import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tmpi_curation.text.hints import Hint, HintCode, build_profile, give_hints

THINGS = ["cart", "wagon", "trolley", "block", "crate", "sled", "box", "ball"]
GOOD = [f"The {thing} keeps its acceleration because its inertia grows with its weight, a = F/m" for thing in THINGS]
WEAK = [f"the {thing} {does}" for thing in THINGS for does in ("is heavier", "rolls downhill")]
TEXTS, SCORES = GOOD + WEAK, np.arange(24.0)[::-1]
PROFILE = json.loads(json.dumps(build_profile(TEXTS, SCORES, "What happens to the acceleration?")))


def test_the_profile_holds_what_the_best_share_and_the_question_does_not_give_away():
    assert PROFILE["habits"] == {"give_reason": 8, "use_equation": 8}
    assert {"inertia", "weight"} <= set(PROFILE["terms"])
    assert not {"acceleration", "cart", "heavier"} & set(PROFILE["terms"])
    assert PROFILE["words"] == 15


def test_hints_name_only_what_the_text_lacks():
    first, second = give_hints(PROFILE, "it rolls")
    assert first.code == HintCode.KEY_TERMS
    assert "inertia" in first.params["terms"]
    assert second == Hint(HintCode.GIVE_REASON, {"used": 8, "of": 8})
    assert give_hints(PROFILE, "Inertia is growing since weights grow") == [
        Hint(HintCode.USE_EQUATION, {"used": 8, "of": 8}),
        Hint(HintCode.SAY_MORE, {"words": 15, "yours": 6}),
    ]
    assert give_hints(PROFILE, GOOD[0]) == []


def test_thin_evidence_gives_no_hints():
    assert build_profile(GOOD[:4] + WEAK[:6], SCORES[:10]) is None
    assert build_profile(TEXTS, np.zeros(24)) is None
    assert build_profile(TEXTS, np.where(np.arange(24) % 3, np.nan, SCORES)) is None
    assert build_profile([GOOD[0]] * 8 + [WEAK[0]] * 16, SCORES) is None
    assert give_hints(None, "it rolls") == []


def test_scores_that_are_noise_seldom_give_a_profile():
    random = np.random.default_rng(0)
    assert sum(build_profile(TEXTS, random.permutation(SCORES)) is not None for _ in range(100)) <= 10


def test_french_terms_keep_their_accents():
    good = [f"L'énergie du {thing} se conserve" for thing in THINGS]
    assert "énergie" in build_profile(good + WEAK, SCORES)["terms"]


@given(st.text(max_size=100))
def test_taking_a_hint_removes_it(text):
    hints = give_hints(PROFILE, text)
    assert len(hints) <= 2
    improved = " ".join([text, "because", *PROFILE["terms"]])
    assert not {HintCode.KEY_TERMS, HintCode.GIVE_REASON} & {hint.code for hint in give_hints(PROFILE, improved)}
