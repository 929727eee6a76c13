"""Giving way when a worker shares its machine with a rush of students, whose pages come first.

A low priority is not enough: on two cores, the encoder running in the gaps still made pages ten times slower.
"""

import time

FAIR_SHARE = 0.8
LOOK_AGAIN_SECONDS = 40
# As a multiple of the time just worked.
REST, LONGEST_REST_SECONDS = 6, 6

_crowded_until = 0.0


class Stopwatch:
    def __init__(self) -> None:
        self._clock, self._processor = time.monotonic(), time.process_time()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._clock

    @property
    def had_a_core(self) -> bool:
        return time.process_time() - self._processor >= FAIR_SHARE * self.seconds

    def finds_crowding(self) -> bool:
        """For work that only computes, so that the rest of its time was spent waiting for a core."""
        global _crowded_until
        if not self.had_a_core:
            _crowded_until = time.monotonic() + LOOK_AGAIN_SECONDS
        return is_crowded()

    def rest_if_crowded(self) -> None:
        """Work that also waits on the database can show that a rush is over, but not that it goes on."""
        global _crowded_until
        if self.had_a_core:
            _crowded_until = 0
        elif is_crowded():
            time.sleep(min(REST * self.seconds, LONGEST_REST_SECONDS))


def is_crowded() -> bool:
    return time.monotonic() < _crowded_until
