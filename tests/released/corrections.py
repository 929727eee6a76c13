"""For each release, all that today's code reports otherwise, as (then, now). The changelog names each correction."""

from unittest.mock import ANY

import pytest

REGRADED = {"at": ANY, "kind": "upgrade", "assignment": "Stopped", "reason": ANY}
ACCOMMODATED = {"at": "2025-09-15T13:00:00.789000+00:00", "kind": "accommodation", "assignment": None, "reason": ""}

# S0 answered right and S1 wrong, and both stopped at the review. Seven assignments count for S0.
FIRST_ANSWER_STANDS = {
    "/Physics/gradebook/S0/percent": (63.09523809523809, pytest.approx(63.09523809523809 + 50 / 7)),
    "/Physics/gradebook/S0/grades/Stopped/finished": (0, 1),
    "/Physics/gradebook/S0/grades/Stopped/points": (0.25, 0.75),
    "/Physics/gradebook/S1/grades/Stopped/finished": (0, 1),
    "/Physics/grades file/S0/Course grade": ("63.1", "70.24"),
    "/Physics/grades file/S0/Stopped": ("25.0", "75.0"),
    "/Physics/answers file/S0, Stopped, Left/First answer right": ("", "Yes"),
    "/Physics/answers file/S0, Stopped, Left/Final answer": ("", "A"),
    "/Physics/answers file/S0, Stopped, Left/Final answer right": ("", "Yes"),
    "/Physics/answers file/S0, Stopped, Left/Points": ("0.25", "0.75"),
    "/Physics/answers file/S1, Stopped, Left/First answer right": ("", "No"),
    "/Physics/answers file/S1, Stopped, Left/Final answer": ("", "B"),
    "/Physics/answers file/S1, Stopped, Left/Final answer right": ("", "No"),
    "/Physics/students/S0/grades/Stopped/0": (0.25, 0.75),
    "/Physics/students/S0/data/grade_changes": ([], [REGRADED]),
    "/Physics/students/S1/data/grade_changes": ([ACCOMMODATED], [REGRADED, ACCOMMODATED]),
}

CORRECTIONS = {"084979e": FIRST_ANSWER_STANDS}
