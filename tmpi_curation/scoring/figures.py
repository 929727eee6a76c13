"""What a retraining records, for the admin's page."""

from typing import TYPE_CHECKING, NotRequired, TypedDict

# A web process reads these, and must not load the feature models.
if TYPE_CHECKING:
    from tmpi_curation.text.paper.importance import Importance


class TrialFigures(TypedDict):
    model: str
    pearson: float
    pair_accuracy: float | None
    seconds: float | None
    notes: list[str]
    # The incumbent's id, or None for the starter model.
    version: NotRequired[int | None]


class Importances(TypedDict):
    model: str
    features: list["Importance"]


class Size(TypedDict):
    questions: int
    texts: int


class Comparison(TypedDict):
    trained: Size
    held_out: Size
    incumbent: TrialFigures | None
    length: TrialFigures
    candidates: list[TrialFigures]
    best: TrialFigures
    # Why, by model.
    left_out: dict[str, str]
    importances: Importances | None
