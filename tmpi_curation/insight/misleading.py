"""Whether one explanation of a wrong answer stands out for pulling students off the right one.

Setting one aside acts on students unasked and is tested after every few votes, so it needs more proof than this,
which only points a teacher at it.
"""

from collections.abc import Sequence

import numpy as np
from scipy.stats import hypergeom

from tmpi_curation.ranking.showing.setting_aside import MIN_MISLED, MIN_PULL, TIMES_THE_OTHERS

ALPHA = 0.05


def stands_out(seen_by_right: Sequence[int], misled: Sequence[int]) -> list[bool]:
    """Fisher's exact test of each against the question's others, with Bonferroni's correction."""
    seen, pulled = np.array(seen_by_right, dtype=int), np.array(misled, dtype=int)
    others = (pulled.sum() - pulled) / np.maximum(seen.sum() - seen, 1)
    is_strong = (pulled >= MIN_MISLED) & (pulled >= seen * np.maximum(MIN_PULL, TIMES_THE_OTHERS * others))
    chance = np.ones(len(seen))
    chance[is_strong] = hypergeom.sf(pulled[is_strong] - 1, seen.sum(), pulled.sum(), seen[is_strong])
    return (chance * max(int(np.count_nonzero(seen >= MIN_MISLED)), 1) < ALPHA).tolist()
