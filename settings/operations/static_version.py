"""Static files have a version in their address, so that browsers keep them and a class does not ask again each step."""

import hashlib

from ..data_folder import PACKAGE

OUR_FILES = ("peerlight/*/static", "tmpi_curation/static", "highlights/static", f"{PACKAGE.name}/static")


def static_version() -> str:
    """From the contents, so that every machine of a site has the same."""
    digest = hashlib.sha256()
    for path in sorted(path for folder in OUR_FILES for path in PACKAGE.parent.glob(f"{folder}/**/*.*")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:10]
