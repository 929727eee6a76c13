"""A zip or a folder as one set of named files that nothing can reach outside of."""

import os
import posixpath
import zipfile
import zlib
from abc import ABC, abstractmethod
from pathlib import Path, PureWindowsPath
from typing import BinaryIO
from urllib.parse import unquote

from peerlight.formats.documents import limits
from peerlight.formats.errors import InputError
from peerlight.formats.wording import gettext, grouped


class Bundle(ABC):
    def __init__(self, source: str) -> None:
        self.source = source
        self._bytes_read = self._markup_read = 0

    @abstractmethod
    def names(self) -> list[str]:
        """Every file, sorted, without the hidden ones that operating systems add."""

    @abstractmethod
    def _size(self, name: str) -> int | None: ...

    @abstractmethod
    def _load(self, name: str) -> bytes: ...

    def __contains__(self, name: str) -> bool:
        return self._size(name) is not None

    def place(self, name: str) -> str:
        return f"{self.source}/{name}"

    def read(self, name: str) -> bytes:
        if (size := self._size(name)) is None:
            raise InputError(gettext("The file %(name)s is missing from it.") % {"name": name}, self.source)
        # Counted on every read, since a small archive can refer to one large file many times.
        self._bytes_read += size
        limits.check_size(self._bytes_read, limits.UNPACKED_BYTES, self.source)
        return self._load(name)

    def read_markup(self, name: str) -> bytes:
        size = self._size(name) or 0
        self._markup_read += size
        limits.check_size(size, limits.MARKUP_BYTES, self.place(name))
        limits.check_size(self._markup_read, limits.TOTAL_MARKUP_BYTES, self.source)
        return self.read(name)

    def resolve(self, reference: str, referrer: str) -> str | None:
        """The file that a relative address in the file `referrer` points at, if it is here."""
        for spelling in (unquote(reference.partition("#")[0].partition("?")[0]), reference):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(referrer), spelling.replace("\\", "/")))
            if not _escapes(name) and name in self:
                return name
        return None


class Archive(Bundle):
    def __init__(self, file: BinaryIO, source: str) -> None:
        super().__init__(source)
        packed = file.seek(0, os.SEEK_END)
        try:
            self._zip = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise InputError(gettext("This archive is damaged or incomplete."), source) from error
        entries = self._zip.infolist()
        limits.check_count(len(entries), limits.ARCHIVE_ENTRIES, gettext("files"), source)
        unpacked = sum(entry.file_size for entry in entries)
        if unpacked > min(limits.UNPACKED_BYTES, max(limits.MARKUP_BYTES, limits.COMPRESSION_RATIO * packed)):
            raise InputError(
                gettext("This archive unpacks to %(size)s MB, over the limit.")
                % {"size": grouped(unpacked // limits.MEGABYTE)},
                source,
            )
        if outside := next((entry.filename for entry in entries if _escapes(entry.filename)), None):
            raise InputError(gettext("The entry %(name)s points outside the archive.") % {"name": outside}, source)
        self._entries = {
            posixpath.normpath(entry.filename.replace("\\", "/")): entry for entry in entries if not entry.is_dir()
        }

    def names(self) -> list[str]:
        return sorted(name for name in self._entries if not any(map(_is_hidden, name.split("/"))))

    def _size(self, name: str) -> int | None:
        return self._entries[name].file_size if name in self._entries else None

    def _load(self, name: str) -> bytes:
        entry = self._entries[name]
        # Python unpacks the other methods with no bound on memory.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(
                gettext("This archive uses an unusual compression. Save it as an ordinary zip."), self.source
            )
        try:
            with self._zip.open(entry) as member:
                return member.read(entry.file_size + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
            raise InputError(gettext("This file is damaged or needs a password."), self.place(name)) from error


class Folder(Bundle):
    def __init__(self, root: Path) -> None:
        super().__init__(str(root))
        self._root = root.resolve()

    def names(self) -> list[str]:
        found: list[str] = []
        for folder, subfolders, files in os.walk(self._root):
            subfolders[:] = [name for name in subfolders if not _is_hidden(name)]
            found += [Path(folder, name).relative_to(self._root).as_posix() for name in files if not _is_hidden(name)]
            limits.check_count(len(found), limits.ARCHIVE_ENTRIES, gettext("files"), self.source)
        return sorted(name for name in found if name in self)

    def _size(self, name: str) -> int | None:
        try:
            path = (self._root / name).resolve()
            return path.stat().st_size if path.is_relative_to(self._root) and path.is_file() else None
        except (OSError, ValueError, RuntimeError):
            return None

    def _load(self, name: str) -> bytes:
        return (self._root / name).read_bytes()


def _escapes(name: str) -> bool:
    path = PureWindowsPath(name)  # which understands both kinds of slash, and drive letters
    return bool(path.anchor) or ".." in path.parts


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"
