"""What a student learns at the last step. Nothing else hands a student the key."""

from dataclasses import dataclass

from peerlight.courses.availability.held_keys import hold_on
from peerlight.courses.models import Attempt
from peerlight.courses.models.questions import Key
from tmpi_curation.counting.askings import groups_seen_with
from tmpi_curation.counting.tallies import Tally, finished_groups, tally
from tmpi_curation.models import Explanation, Standing
from tmpi_curation.screening.verdicts import REASONS
from tmpi_curation.text.screening.reasons import Reason


@dataclass(frozen=True)
class Result:
    attempt: Attempt
    # While this is false, the key, the tallies and the expert's explanation are all empty.
    is_revealed: bool
    key: Key
    tallies: list[Tally]

    @property
    def own(self) -> Explanation:
        return self.attempt.explanation

    @property
    def expert_explanation(self) -> str:
        return self.attempt.version_seen.expert_explanation if self.is_revealed else ""

    @property
    def students(self) -> int:
        return sum(row.first for row in self.tallies)

    @property
    def is_right(self) -> bool | None:
        return self.key.is_right(self.attempt.final_choice_id)

    @property
    def standing(self) -> Standing | None:
        return getattr(self.own, "standing", None)

    @property
    def withheld_advice(self) -> str:
        return (
            str(REASONS[Reason(self.own.withheld_for)].advice)
            if self.own.withheld_for and not self.own.decision
            else ""
        )


def result_of(attempt: Attempt) -> Result:
    assert attempt.finished_at
    question, version = attempt.activity.asked, attempt.version_seen
    if hold_on(attempt):
        return Result(attempt, False, Key(), [])
    key = question.key_of(version)
    # A question previewed alone is in no asking.
    groups = finished_groups([attempt.activity.pk])[attempt.activity.pk] if attempt.activity.pk else []
    return Result(
        attempt, True, key, tally(groups_seen_with(attempt.activity, version, groups), version.option_list, key)
    )
