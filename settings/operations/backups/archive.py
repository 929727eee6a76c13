"""Writing a backup while the site runs, and putting one back."""

import json
import posixpath
import shutil
import tempfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.utils import validate_file_name
from django.db import DatabaseError
from django.utils import timezone

from peerlight.formats.errors import InputError

from ...data_folder import SECRET_FILE
from . import schema, tables

MANIFEST = "peerlight-backup.json"
FILES = "files/"
TABLES = "tables/"
# Every app keeps its files below this, so a bucket can be shared with other things.
STORAGE_ROOT = "peerlight"

# Told how far the work has got.
Say = Callable[[str], None]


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


def _counting(say: Say, what: str, total: int) -> tables.Advance:
    done = 0

    def advance(more: int) -> None:
        nonlocal done
        done += more
        say(f"{what}: {done:,} of {total:,}")

    return advance


def _each(say: Say, what: str, names: Collection[str]) -> Iterator[str]:
    advance = _counting(say, what, len(names))
    for name in names:
        yield name
        advance(1)


def back_up(path: Path, say: Say) -> Contents:
    """The file appears only once it is whole, and only its owner can read it."""
    with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as draft:
        try:
            with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                contents = _write(archive, say)
            draft.close()
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    return contents


def _write(archive: ZipFile, say: Say) -> Contents:
    files = 0
    with tables.snapshot():
        manifest: dict[str, Any] = {"made_at": timezone.now().isoformat(), "migrations": tables.applied_migrations()}
        # A file is written before the row that names it, so each row in the snapshot has its file by now.
        for name in _each(say, "Copying files", list(stored_files())):
            with (
                suppress(FileNotFoundError),
                default_storage.open(name) as file,
                archive.open(FILES + name, "w", force_zip64=True) as copy,
            ):
                shutil.copyfileobj(file, copy)
                files += 1
        rows = manifest["rows"] = sum(table._base_manager.count() for table in tables.all_tables().values())
        advance = _counting(say, "Copying rows", rows)
        for name, table in tables.all_tables().items():
            with archive.open(_table_path(name), "w", force_zip64=True) as copy:
                copy.writelines(tables.lines_of(table, advance))
    # A secret that came from the environment is the operator's to keep.
    if (secret := settings.DATA / SECRET_FILE).exists() and secret.read_text().strip() == settings.SECRET_KEY:
        archive.write(secret, SECRET_FILE)
    archive.writestr(MANIFEST, json.dumps(manifest))
    return Contents(rows, files)


def restore(path: Path, say: Say) -> Contents:
    """Replaces every row and file. Nothing is touched unless the backup is whole and the database takes all of it."""
    try:
        archive = ZipFile(path)
        manifest = json.loads(archive.read(MANIFEST))
        migrations, row_count = set(manifest["migrations"]), manifest["rows"]
        say("Checking the backup")
        damaged = archive.testzip()
    except (BadZipFile, KeyError, EOFError, ValueError, zlib.error) as error:
        raise InputError("This is not a Peerlight backup, or it is damaged.", path) from error
    if damaged:
        raise InputError(f"This backup is damaged, at {damaged}.", path)
    if unknown := migrations - schema.known_migrations():
        raise InputError(
            f"A newer version of Peerlight made this backup (this one lacks {min(unknown)})."
            " Upgrade, and then restore it.",
            path,
        )
    with archive:
        files = _file_names(archive, path)
        with schema.emptied_as_of(migrations) as wanted:
            if {name for name in archive.namelist() if name.startswith(TABLES)} != set(map(_table_path, wanted)):
                raise InputError("This backup is damaged: its tables are not those of the version that made it.", path)
            advance = _counting(say, "Restoring rows", row_count)
            rows = sum(_fill(archive, table, advance, path) for table in wanted.values())
            for name in _each(say, "Restoring files", files):
                default_storage.delete(name)
                with archive.open(FILES + name) as file:
                    default_storage.save(name, File(file))
            say("Checking that the rows fit together, and upgrading them")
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


def _fill(archive: ZipFile, table: tables.Table, advance: tables.Advance, path: Path) -> int:
    name = table._meta.db_table
    try:
        with archive.open(_table_path(name)) as lines:
            return tables.fill(table, lines, advance)
    except (DatabaseError, ValueError) as error:
        raise InputError(f"The database refused a row of {name}, so nothing was restored: {error}", path) from error


def _table_path(name: str) -> str:
    return f"{TABLES}{name}.jsonl"
