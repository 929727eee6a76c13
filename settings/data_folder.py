"""The one folder that holds all of a site's state."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
IS_CHECKOUT = (PACKAGE.parent / "manage.py").exists()
SECRET_FILE = "secret-key"


def data_folder() -> Path:
    default = PACKAGE.parent / "data" if IS_CHECKOUT else Path.home() / ".peerlight"
    folder = Path(os.environ.get("PEERLIGHT_DATA") or default).resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def stored_secret(folder: Path) -> str:
    path = folder / SECRET_FILE
    if not path.exists():
        # Linked into place, so that processes starting together agree on one complete secret.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()
