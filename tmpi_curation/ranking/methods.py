"""The ranking methods by name. Listing them imports no scipy, since web processes do that."""

from pkgutil import resolve_name
from typing import Any, NamedTuple

from peerlight.formats.wording import gettext_noop
from peerlight.ml.arrays import Floats
from tmpi_curation.ranking.results import Effects, Ranking
from tmpi_curation.ranking.votes import Votes


class Method(NamedTuple):
    title: str
    function: str


DEFAULT_METHOD = "choice"
METHODS = {
    "choice": Method(gettext_noop("Choice model (recommended)"), "choice:choice_model"),
    "bt": Method("Bradley-Terry", "bradley_terry:bradley_terry"),
    "bt-ilsr": Method(gettext_noop("Bradley-Terry, as in the paper (ILSR)"), "ilsr:ilsr"),
    "crowdbt": Method("CrowdBT", "crowd_bt:crowd_bt"),
    "elo": Method("Elo", "elo:elo"),
    "winrate": Method(gettext_noop("Share of pairs won"), "rates:win_rate"),
    "chosen-rate": Method(gettext_noop("Times chosen over times shown"), "rates:chosen_rate"),
}


def rank(
    votes: Votes,
    method: str = DEFAULT_METHOD,
    text_scores: Floats | None = None,
    effects: Effects | dict[str, Any] | None = None,
) -> Ranking:
    """Scores every explanation. Only `choice` uses the last two arguments.

    `text_scores` are a text model's predictions of scores standardised within topics, and NaN where it has none.
    `effects`, or their JSON, are held as given. With None or {} they are learned, starting from the defaults.
    """
    fit = resolve_name(f"{__package__}.{METHODS[method].function}")
    if method != "choice":
        return fit(votes)
    given = Effects.from_json(effects) if effects and isinstance(effects, dict) else effects
    return fit(votes, text_scores, given or None)
