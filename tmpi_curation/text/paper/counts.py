"""Named values for one text, kept compact because tens of thousands stay in memory between folds."""

import sys
from array import array
from collections.abc import Mapping
from typing import NamedTuple

REMEMBERED_TEXTS = 60_000


class Counts(NamedTuple):
    names: tuple[str, ...]
    values: "array[float]"

    @classmethod
    def of(cls, group: str, values: Mapping[str, float]) -> "Counts":
        return cls(tuple(sys.intern(f"{group}:{name}") for name in values), array("f", values.values()))
