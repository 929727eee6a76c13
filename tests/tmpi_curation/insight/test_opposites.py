import numpy as np
import pytest

from peerlight.ml.encoder import Encoder
from peerlight.ml.entailment import Entailment
from tmpi_curation.insight.opposites import stances_of
from tmpi_curation.insight.reasoning import find_lines

TOPIC = "Why does the meter read as it does? Because of the wiring."
# Model-written.
GAP = ["There is a gap between the terminals.", "there is a gap in the circuit", "The terminals have a gap."]
NO_GAP = ["There is no gap between the terminals.", "there isn't a gap in the circuit", "The terminals have no gap."]
RISES = ["The resistance increases as the wire heats up.", "resistance rises when the wire is hot"]
FALLS = ["The resistance decreases as the wire heats up.", "resistance drops when the wire is hot"]


def lines_of(texts, entailment):
    return {frozenset(texts[row] for row in line.texts) for line in find_lines(texts, TOPIC, "", Encoder(), entailment)}


@pytest.mark.parametrize(
    ("text", "claim", "stance"),
    [
        ("There is a gap.", "gap", True),
        ("There isn’t any gap", "gap", False),
        ("They are not separated by a gap", "gap", False),
        ("It does not light because of gaps", "gap", True),
        ("a gap here and no gap there", "gap", None),
        ("the switch is not open", "closed", True),
        ("il n'y a pas de courant", "couran", False),
    ],
)
def test_a_denial_reaches_to_the_end_of_its_phrase(text, claim, stance):
    assert stances_of(text).get(claim) is stance


@pytest.mark.parametrize("entailment", [None, Entailment()], ids=["encoder alone", "with entailment"])
@pytest.mark.parametrize("sides", [(GAP, NO_GAP), (RISES, FALLS)], ids=["gap", "rises"])
def test_texts_that_deny_each_other_are_in_different_lines(sides, entailment):
    assert lines_of([*sides[0], *sides[1]], entailment) == set(map(frozenset, sides))


def test_one_idea_said_with_opposite_words_stays_one_line():
    texts = [
        "The thick wire has less resistance than the thin wire.",
        "The thin wire has more resistance than the thick wire.",
        "A thick wire has lower resistance than a thin one.",
        "A thin wire has higher resistance than a thick one.",
    ]
    assert lines_of(texts, Entailment()) == {frozenset(texts)}


def test_a_line_far_less_sound_than_another_is_unlike_the_expert():
    texts, soundness = GAP + NO_GAP, np.array([0.8, np.nan, 0.7, 0.1, 0.2, np.nan])
    lines = find_lines(texts, TOPIC, "A gap separates the terminals.", Encoder(), None, soundness)
    assert {texts[min(line.texts)]: line.is_unlike_expert for line in lines} == {GAP[0]: False, NO_GAP[0]: True}
