"""Simulated explanations for the first demo question, no two alike, so that no cache spares the encoder."""

import random
import re
from collections.abc import Iterator
from typing import NamedTuple

from peerlight.courses.models import Question

OPENINGS = [
    "",
    "",
    "{I think|I believe|I would say|My feeling is|I am fairly sure|It seems to me} that",
    "{From|Going by|According to} {the lecture|the lab|the reading|the demo with the carts|chapter four},",
    "{At first|For a while} I {was not sure|picked another answer|got this backwards}, but",
    "{If you draw|When I sketch|Once you draw} {a free-body diagram|the forces|both vehicles}, you see that",
]
# One list for each of the question's choices: the truck, neither, the car.
REASONS = [
    [
        "the {truck|lorry} {has|carries} {much|far|a lot|about # times} more {mass|weight|inertia}",
        "the car {gets|ends up|is} {crushed|wrecked|crumpled|thrown back} while the truck is {fine|barely dented}",
        "{only the truck|just one of them} is {moving|rolling|travelling} {before|going into} the {crash|impact}",
        "a {load|cargo|mass} of # tonnes {brings|delivers|builds up} {more|greater|extra} {momentum|energy|force}",
    ],
    [
        "{the third law|Newton's third law|action and reaction} {applies|holds} {in any|in this} {collision|contact}",
        "the car {accelerates|speeds up|recoils} {more|# times more} only because its mass is {smaller|lower|less}",
        "the momentum that the car {gains|picks up} is what the truck {loses|gives up} in those # milliseconds",
        "a {spring|sensor|scale} between the {bumpers|vehicles} would {show|read|register} {one|a single} value",
    ],
    [
        "the car {has to|must} {stop|slow|resist} something {huge|heavy|# times its size} {very quickly|in an instant}",
        "{the brakes|its tyres|friction} {hold|anchor|pin} the parked car {in place|to the road|where it is}",
        "the {smaller|lighter} vehicle {has|feels|undergoes} the {larger|bigger|sharper} {acceleration|jolt}",
        "all of the car's {push|resistance} acts on {a small|a narrow|one little} {area|patch|spot} of the truck",
    ],
]
ENDINGS = [
    "{So|Therefore|That means} the truck {pushes|hits|presses} {harder|with more force}.",
    "{So|Therefore|That means} {the two|both} forces {are equal|match|have the same size}.",
    "{So|Therefore|That means} the car {pushes back|presses} {harder|with more force}.",
]
SHARES = [0.45, 0.45, 0.1]


class Answer(NamedTuple):
    choice: int
    text: str

    def form(self) -> dict[str, object]:
        return {"action": "answer", "version": 1, "is_shared": "on", **self._asdict()}


def answers_to(question: Question, rng: random.Random) -> Iterator[Answer]:
    return _answers(list(question.version.options), rng)


def _answers(choices: list[int], rng: random.Random) -> Iterator[Answer]:
    written = set()
    while True:
        (place,) = rng.choices(range(len(SHARES)), SHARES)
        reasons = rng.choice([", and ", ", plus ", "; also "]).join(rng.sample(REASONS[place], rng.randint(1, 3)))
        pattern = f"{rng.choice(OPENINGS)} {reasons}. {rng.choice(['', ENDINGS[place]])}".strip()
        text = re.sub(r"\{(.*?)\}", lambda match: rng.choice(match[1].split("|")), pattern)
        text = re.sub("#", lambda match: str(rng.randint(3, 40)), text[0].upper() + text[1:])
        if text not in written:
            written.add(text)
            yield Answer(choices[place], text)
