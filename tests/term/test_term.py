"""PEERLIGHT_SEQUENCES and PEERLIGHT_SEED choose the run. With -s, it prints how often each act and state came up."""

import os

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.term.machine import TermMachine, reached

SEQUENCES = int(os.environ.get("PEERLIGHT_SEQUENCES", 40))
SEED = int(os.environ.get("PEERLIGHT_SEED", 1))
STEPS = 10


def test_no_grade_is_wrong_and_no_word_is_lost_whatever_happens_in_a_term(term):
    run = settings(
        max_examples=SEQUENCES,
        stateful_step_count=STEPS,
        suppress_health_check=list(HealthCheck),
        # Other dice give another sequence altogether, so shrinking would take minutes and gain little.
        phases=[Phase.generate],
        report_multiple_bugs=False,
    )
    run_state_machine_as_test(seed(SEED)(lambda: TermMachine(term)), settings=run)
    print(*(f"{count:7,} {name}" for name, count in sorted(reached.items())), sep="\n")
