"""For each release, all that today's code reports otherwise, as (then, now). The changelog names each correction."""

CORRECTIONS = {"084979e": {}}
