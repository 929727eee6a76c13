import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.servers import ROOT

HERE = Path(__file__).parent


@pytest.mark.parametrize(("apps", "passed"), [("tmpi_curation peerlight.lti", 4), ("highlights", 3)])
def test_a_host_project_with_one_feature(apps, passed, tmp_path):
    """In a process of its own, since a user model cannot be swapped in a running one."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
    environment = inherited | {"CAMPUS_APPS": apps, "CAMPUS_FILES": str(tmp_path), "PYTHONPATH": str(HERE)}
    options = [
        "--ds=campus.settings",
        "--noconftest",
        "-q",
        "--tb=short",
        "-pno:cacheprovider",
        "-pno:hypothesispytest",
    ]
    command = [sys.executable, "-m", "pytest", *options, "--no-migrations", str(HERE / "scenario.py")]
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert f"{passed} passed" in result.stdout
