"""What a ranking method returns."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from peerlight.ml.arrays import Floats


@dataclass(frozen=True)
class Effects:
    """What the choice model learns across a course. The defaults are its starting beliefs.

    In the paper half of the students stick to their own against about four others for the same answer, and most keep
    their answer: hence `own` near log 4 and a positive `same`. Both are log-odds, as is each `position`.
    `careless` is a share of voters. Effects learned `from_pairs_alone` say nothing of reviews, so a fit with no pairs
    learns its own.
    """

    own: float = 1.5
    same: float = 1.0
    position: tuple[float, ...] = ()
    slope: float = 1.0
    spread: float = 1.0
    careless: float = 0.1
    from_pairs_alone: bool = False

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"position": list(self.position)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Effects":
        return replace(cls(**stored), position=tuple(stored.get("position", ())))


@dataclass(frozen=True)
class Ranking:
    """A finite score for every explanation, higher for more convincing, comparable within its topic.

    `reliability` is indexed by voter number. For `choice` it is the chance that a voter is a careful one. For
    `crowdbt` it is the chance of agreeing with the consensus, so a contrary voter is below one half.
    """

    score: Floats
    sd: Floats | None = None
    reliability: Floats | None = None
    effects: Effects | None = None
