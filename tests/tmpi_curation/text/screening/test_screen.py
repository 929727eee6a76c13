import csv
import io

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from peerlight.ml.encoder import Encoder
from peerlight.ml.vector_cache import SqliteCache
from tmpi_curation.text.screening.copies import PeerTexts
from tmpi_curation.text.screening.meaning import MOST_PEERS
from tmpi_curation.text.screening.reasons import Reason
from tmpi_curation.text.screening.screen import Screen

QUESTION = "A cart rolls down a ramp. What happens to its acceleration if its mass is doubled?"
CLASS = [
    "The mass cancels out of the equation of motion",
    "Gravity accelerates every object at the same rate",
    "Twice the mass means twice the force, so the acceleration is unchanged",
    "Acceleration depends only on the angle of the ramp",
    "A heavier cart has more weight but also more inertia",
    "The component of gravity along the slope is proportional to mass",
    "It speeds up just as quickly as the light cart",
    "Heavier carts roll faster since gravity pulls harder",
    "More mass gives more momentum down the incline",
    "Force over mass stays constant",
]
LONG = "Doubling the load doubles the downhill pull, yet the cart also resists twice as stubbornly, so nothing changes"
JUNK = [
    "I really want a burger and fries for lunch",
    "burgers are so tasty, I want one for lunch",
    "who else wants a cheeseburger right now",
    "let's all go get burgers after class",
    "burger and a milkshake would be amazing",
    "I am craving a big juicy burger",
    "best burgers in town, I am starving",
    "lunch is burgers today my friends",
    "I could eat three burgers",
    "nothing beats a burger with my buddies",
]


@pytest.fixture(scope="module")
def screen():
    return Screen(Encoder(cache=SqliteCache()))


@pytest.mark.parametrize("question", [QUESTION, ""])
@pytest.mark.parametrize("earlier", [CLASS, []], ids=["in a class", "first answer"])
def test_chatter_is_withheld_and_reasoning_kept(screen, question, earlier):
    kept = [
        "a = g sin(x)",
        "Galileo dropped two balls from a tower and they landed together",
        "The wheels get squashed, so friction eats the gain",
        "La masse se simplifie des deux côtés de l'équation",
        "质量被约掉了",
        "La masa no cambia la aceleración del carrito",
    ]
    for text in kept:
        assert screen.check([text], earlier=earlier, question=question) == [None], text
    for text in ["my little brother keeps stealing my snacks", "j'adore les frites et le gâteau au chocolat"]:
        assert screen.check([text], earlier=earlier, question=question) == [Reason.OFF_TASK], text


@pytest.mark.parametrize("question", [QUESTION, ""])
def test_a_class_that_agrees_on_junk_is_overruled(screen, question):
    assert screen.check([*JUNK, CLASS[0]], question=question) == [Reason.OFF_TASK] * len(JUNK) + [None]


def test_another_subjects_prose_is_off_task(screen):
    text = "The parliament passed the reform act after years of petitions"
    assert screen.check([text], earlier=CLASS, question=QUESTION) == [Reason.OFF_TASK]


def test_the_original_is_shown_and_its_copies_are_not():
    copies = [LONG, LONG.upper() + "!", "I think " + LONG, LONG.replace("stubbornly", "much")]
    assert Screen(None).check([LONG, *copies], question=QUESTION) == [None] + [Reason.PEER_COPIED] * 4
    assert Screen(None).check([LONG], earlier=[*CLASS, LONG]) == [Reason.PEER_COPIED]


def test_a_peers_sentence_turned_into_another_claim_is_not_a_copy():
    opposite = LONG.replace("doubles", "halves").replace("twice", "half")
    assert Screen(None).check([LONG, opposite], question=QUESTION) == [None, None]


def test_short_answers_and_shared_working_are_not_copies():
    working = "F = m g sin(30) = 2 * 9.8 * 0.5 = 9.8 N and a = F / m = 9.8 / 2 = 4.9 m/s^2"
    assert Screen(None).check([CLASS[0], working] * 5, question=QUESTION) == [None] * 10


def test_a_pasted_question_is_recognised_without_the_question_text():
    assert Screen(None).check([QUESTION, CLASS[0], QUESTION]) == [Reason.QUESTION_COPIED, None, Reason.QUESTION_COPIED]


@given(st.lists(st.text("abcdefgh", min_size=3, max_size=6), min_size=30, max_size=60), st.integers(0, 10))
def test_a_long_text_is_traced_to_its_source(words, place):
    peers = PeerTexts()
    for text in [*CLASS[:place], " ".join(words), *CLASS[place:]]:
        peers.add(text)
    assert peers.original_of(",  ".join(words).upper()) == place
    assert peers.original_of(" ".join(word + "x" for word in words)) is None


def test_a_large_class_is_sampled():
    class Counting(SqliteCache):
        asked = 0

        def get_many(self, encoder, digests):
            self.asked += len(digests)
            return super().get_many(encoder, digests)

    cache = Counting()
    screen = Screen(Encoder(cache=cache))
    screen.check([CLASS[0]])
    cache.asked = 0
    assert screen.check([CLASS[0]], earlier=[f"mass {n}" for n in range(3000)]) == [None]
    assert cache.asked <= MOST_PEERS + 1


def write_set(folder, texts):
    with (folder / "texts.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("topic", "id", "text"), *texts])
    return str(folder)


def test_the_command_keeps_the_files_order_and_says_when_the_encoder_is_missing(tmp_path):
    folder = write_set(tmp_path, [("a", "1", LONG), ("b", "1", LONG), ("a", "2", ""), ("a", "3", LONG)])
    out, err = io.StringIO(), io.StringIO()
    call_command("screen_texts", folder, encoder=str(tmp_path / "absent"), stdout=out, stderr=err)
    assert out.getvalue().splitlines() == [
        "topic,id,verdict,reason",
        "a,1,shown,",
        "b,1,shown,",
        "a,2,withheld,blank",
        "a,3,withheld,peer_copied",
    ]
    assert err.getvalue().count("rules alone") == 1


def test_the_command_names_a_missing_file(tmp_path):
    with pytest.raises(CommandError, match=r"texts\.csv"):
        call_command("screen_texts", str(tmp_path))
