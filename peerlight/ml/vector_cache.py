"""Where an encoder keeps its vectors, so that each text is embedded once."""

import json
import sqlite3
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol


class VectorCache(Protocol):
    """Opaque bytes, keyed by encoder and by the text's SHA-256 in hex. Either call may carry thousands of keys."""

    def get_many(self, encoder: str, digests: Sequence[str]) -> Mapping[str, bytes]:
        """Those of `digests` that are held."""

    def put_many(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        """Another process may have stored the same key meanwhile; either value will do."""


class SqliteCache:
    """A cache in one file, or, given no path, in a temporary one that goes with the object."""

    def __init__(self, path: Path | None = None) -> None:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        self._db = sqlite3.connect(path or "", timeout=60, check_same_thread=False)
        # In whichever thread collects the object.
        weakref.finalize(self, self._db.close)
        self._db.execute("CREATE TABLE IF NOT EXISTS vectors (encoder, digest, vector, PRIMARY KEY (encoder, digest))")

    def get_many(self, encoder: str, digests: Sequence[str]) -> dict[str, bytes]:
        query = "SELECT digest, vector FROM vectors WHERE encoder = ? AND digest IN (SELECT value FROM json_each(?))"
        return dict(self._db.execute(query, (encoder, json.dumps(list(digests)))))

    def put_many(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        with self._db:
            rows = ((encoder, digest, vector) for digest, vector in vectors.items())
            self._db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)", rows)
