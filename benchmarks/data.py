"""Where the public data sets are. They are not in the repository, since several licences forbid it."""

import os
from pathlib import Path

PUBLIC_DATA = Path(os.environ.get("PEERLIGHT_PUBLIC_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")


class DataMissing(Exception):
    pass


def public_data(name: str) -> Path:
    """A set such as "votes/ukp"."""
    if not (path := PUBLIC_DATA / name).exists():
        raise DataMissing(f"{path} is absent. Set PEERLIGHT_PUBLIC_DATA to the folder of public data sets.")
    return path
