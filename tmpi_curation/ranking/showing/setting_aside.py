"""Convincing is not correct: finding the explanations that pull students off the right answer."""

from collections.abc import Sequence

from peerlight.ml.intervals import wilson

MIN_PULL = 0.25
USUAL_PULL = 0.1
TIMES_THE_OTHERS = 2.0
MIN_MISLED = 3
Z = 2.33  # 99% one-sided, stricter than usual because the test is repeated after every few votes


def misleading(seen_by_right: Sequence[int], misled: Sequence[int]) -> list[bool]:
    """Which of one question's explanations to rest.

    For each explanation of a wrong answer, `seen_by_right` counts the students who saw it after a right first answer,
    and `misled` those of them who then chose it. Give 0 and 0 for an explanation of a right answer.

    Its pull must be credibly over a quarter and over twice that of the question's other wrong explanations. The second
    bar keeps a merely hard question from losing them all, which would give its key away.
    """
    all_seen, all_misled = sum(seen_by_right), sum(misled)

    def misleads(seen: int, pulled: int) -> bool:
        # Ten imagined showings steady the others' rate while they have hardly been seen.
        others = (all_misled - pulled + 10 * USUAL_PULL) / (all_seen - seen + 10)
        return pulled >= MIN_MISLED and wilson(pulled, seen, Z)[0] > max(MIN_PULL, TIMES_THE_OTHERS * others)

    return [bool(misleads(seen, pulled)) for seen, pulled in zip(seen_by_right, misled, strict=True)]
