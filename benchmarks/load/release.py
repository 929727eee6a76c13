"""The released version's source, to be timed beside this one."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.servers import ROOT

RELEASE = "084979e"
VARIABLE = "PEERLIGHT_RELEASE_TREE"


def released_tree(scratch: Path) -> Path | None:
    """The folder that `VARIABLE` names, or else a copy in `scratch` from git's history. None if neither is there."""
    if named := os.environ.get(VARIABLE):
        return Path(named).resolve() if Path(named, "benchmarks", "load").is_dir() else None
    archive, tree = scratch / "release.zip", scratch / "release"
    export = ["git", "-C", str(ROOT), "archive", f"--output={archive}", RELEASE]
    if not shutil.which("git") or subprocess.run(export, capture_output=True, check=False).returncode:
        return None
    shutil.unpack_archive(archive, tree)
    return tree
