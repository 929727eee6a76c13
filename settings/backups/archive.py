"""Writing a backup while the site runs, and putting one back."""

import json
import posixpath
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedWriter
from pathlib import Path
from typing import IO, Any, NamedTuple, cast
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.utils import validate_file_name
from django.db import DatabaseError, transaction
from django.utils import timezone

from peerlight.formats.errors import InputError

from ..data_folder import SECRET_FILE
from . import tables

MANIFEST = "peerlight-backup.json"
FILES = "files/"
# Every app keeps its files below this, so a bucket can be shared with other things.
STORAGE_ROOT = "peerlight"


class Contents(NamedTuple):
    rows: int
    files: int


def stored_files(folder: str = STORAGE_ROOT) -> Iterator[str]:
    try:
        folders, names = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (posixpath.join(folder, name) for name in names)
    for name in folders:
        yield from stored_files(posixpath.join(folder, name))


def back_up(path: Path) -> Contents:
    """The file appears only once it is whole, and only its owner can read it."""
    with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as draft:
        try:
            with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                contents = _write(archive)
            draft.close()
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    return contents


def _write(archive: ZipFile) -> Contents:
    rows = files = 0
    with tables.snapshot():
        manifest = {"made_at": timezone.now().isoformat(), "migrations": tables.applied_migrations()}
        # A file is written before the row that names it, so each row in the snapshot has its file by now.
        for name in stored_files():
            with (
                suppress(FileNotFoundError),
                default_storage.open(name) as file,
                archive.open(FILES + name, "w", force_zip64=True) as copy,
            ):
                shutil.copyfileobj(file, copy)
                files += 1
        for name, table in tables.all_tables().items():
            with BufferedWriter(cast(Any, archive.open(_table_path(name), "w", force_zip64=True))) as copy:
                rows += sum(1 for line in tables.lines_of(table) if copy.write(line)) - 1
    # A secret that came from the environment is the operator's to keep.
    if (secret := settings.DATA / SECRET_FILE).exists() and secret.read_text().strip() == settings.SECRET_KEY:
        archive.write(secret, SECRET_FILE)
    archive.writestr(MANIFEST, json.dumps(manifest))
    return Contents(rows, files)


def restore(path: Path) -> Contents:
    """Replaces every row and file. Nothing is touched unless the backup is whole and the database takes all of it."""
    try:
        archive = ZipFile(path)
        manifest = json.loads(archive.read(MANIFEST))
        damaged = archive.testzip()
    except (BadZipFile, KeyError, EOFError, zlib.error) as error:
        raise InputError("This is not a Peerlight backup, or it is damaged.", path) from error
    if damaged:
        raise InputError(f"This backup is damaged, at {damaged}.", path)
    if differing := set(manifest["migrations"]) ^ set(tables.applied_migrations()):
        raise InputError(
            f"Another version of Peerlight made this backup (they differ in {min(differing)})."
            " Restore it with that version, and upgrade afterwards.",
            path,
        )
    with archive:
        files = _file_names(archive, path)
        with transaction.atomic():
            tables.empty_tables()
            rows = sum(_fill(name, archive.open(_table_path(name)), path) for name in tables.all_tables())
            for name in files:
                default_storage.delete(name)
                default_storage.save(name, File(archive.open(FILES + name)))
        for name in set(stored_files()) - files:
            default_storage.delete(name)
        if SECRET_FILE in archive.namelist():
            (settings.DATA / SECRET_FILE).touch(0o600)
            (settings.DATA / SECRET_FILE).write_bytes(archive.read(SECRET_FILE))
    return Contents(rows, len(files))


def _file_names(archive: ZipFile, path: Path) -> set[str]:
    inside = (name for name in archive.namelist() if name.startswith(f"{FILES}{STORAGE_ROOT}/"))
    try:
        return {str(validate_file_name(name.removeprefix(FILES), allow_relative_path=True)) for name in inside}
    except SuspiciousFileOperation as error:
        raise InputError("This backup names a file outside the site's storage.", path) from error


def _fill(name: str, lines: IO[bytes], path: Path) -> int:
    try:
        return tables.fill(tables.all_tables()[name], lines)
    except (DatabaseError, ValueError) as error:
        raise InputError(f"The database refused a row of {name}, so nothing was restored: {error}", path) from error


def _table_path(name: str) -> str:
    return f"tables/{name}.jsonl"
