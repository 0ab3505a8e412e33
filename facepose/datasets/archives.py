"""Zip and tar archives, unpacked into one nameless temporary file or read where they lie.

No name in an archive ever reaches the file system, so none can write or read outside it.
"""

import io
import posixpath
import shutil
import tarfile
import tempfile
import threading
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from facepose.errors import FaceposeError
from facepose.imaging.folders import is_junk, natural_order
from facepose.progress import counted

MAX_ENTRIES = 500_000
MAX_BYTES = 20 * 2**30
MAX_FILE_BYTES = 2**30
# Pictures hardly compress. Past a harmless size, an archive that swells this much is a bomb.
MAX_SWELLING = 200
_HARMLESS_BYTES = 256 * 2**20
# A zip of more files is left open and read as needed. Small ones come by the hundred, and a
# process may not hold that many open.
_FEW_FILES = 500
_DAMAGED = "it is damaged in the archive"
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")


@dataclass(frozen=True, slots=True, eq=False)
class Member:
    """A file from an archive."""

    name: str
    read_bytes: Callable[[], bytes]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def unreadable(cls, name: str, problem: str) -> "Member":
        def complain() -> bytes:
            raise OSError(0, problem)

        return cls(name, complain)


class _Spool:
    """The unpacked bytes of one data set. The disk space is freed with its last `Member`."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def add(self, name: str, content: IO[bytes]) -> Member:
        start = self._file.tell()
        with content:
            shutil.copyfileobj(content, self._file)
        return Member(name, partial(self._read, start, self._file.tell() - start))

    def _read(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            content = self._file.read(size)
            self._file.seek(0, io.SEEK_END)
            return content


File = str | Member
"""A path on disk or a file from an archive."""

Files = dict[str, File]
"""The content of a folder or an archive, by relative path with "/"."""


def open_file(file: File) -> IO[bytes]:
    return io.BytesIO(file.read_bytes()) if isinstance(file, Member) else Path(file).open("rb")


class Unpacker:
    """Unpacks the archives of one data set, which share the limits.

    With `detached`, an archive is not needed once it has been unpacked.
    """

    def __init__(self, *, progress: bool = False, detached: bool = False) -> None:
        self.origins: list[str] = []
        self._progress, self._detached = progress, detached
        self._lock = threading.Lock()
        self._spool: _Spool | None = None
        self._entries = self._bytes = self._packed_bytes = 0

    def unpack(self, archive: File, name: str | None = None) -> Files:
        """Every file in `archive` but junk, in natural order. `name` is for messages."""
        shown = name or (archive.name if isinstance(archive, Member) else Path(archive).name)
        try:
            with open_file(archive) as file:
                if not isinstance(archive, Member):
                    self._packed_bytes += Path(archive).stat().st_size
                    self.origins.append(archive)
                is_zip = file.read(4) in _ZIP_STARTS
                file.seek(0)
                members = self._zip(archive, file, shown) if is_zip else self._tar(file, shown)
                found = dict(counted(members, "unpacking", "files", self._progress))
        except Exception as error:  # Each kind of compression has errors of its own.
            raise FaceposeError(f"{name or archive}: {_cause(error)}") from error
        return {path: found[path] for path in sorted(found, key=_tree_order)}

    def _zip(self, source: File, file: IO[bytes], shown: str) -> Iterator[tuple[str, File]]:
        # Opening a zip parses its whole index, so count the index's records first.
        file.seek(max(0, file.seek(0, io.SEEK_END) - 64 * 2**20))
        if file.read().count(b"PK\x01\x02") > MAX_ENTRIES:
            self._count(MAX_ENTRIES + 1, 0)
        opened = source if isinstance(source, str) and not self._detached else file
        try:  # macOS writes UTF-8 names without saying so.
            archive = zipfile.ZipFile(opened, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(opened)
        entries = archive.infolist()
        stays_open = opened is source and len(entries) > _FEW_FILES
        self._count(len(entries), sum(entry.file_size for entry in entries))
        for entry in entries:
            if not (name := _tidy(entry.filename)):
                continue
            if entry.flag_bits & 1:
                raise FaceposeError("needs a password: unpack it, and give the folder")
            # The other methods unpack without heed to the size that an entry declares.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise FaceposeError("has an unusual compression: unpack it, and give the folder")
            if stays_open and entry.file_size <= MAX_FILE_BYTES:
                yield name, Member(f"{shown}/{name}", partial(_unzip, archive, entry, self._lock))
                continue
            try:
                yield name, self._keep(f"{shown}/{name}", entry.file_size, archive.open(entry))
            except (zipfile.BadZipFile, zlib.error):
                yield name, Member.unreadable(f"{shown}/{name}", _DAMAGED)

    def _tar(self, file: IO[bytes], shown: str) -> Iterator[tuple[str, File]]:
        start = file.read(512)
        file.seek(0)
        # Left to itself, `tarfile` tries each compression, and xz wades through a file of zeros.
        if not any(start) or not tarfile.is_tarfile(file):
            raise FaceposeError("is not a zip or tar archive, or is damaged")
        kept: dict[str, Member] = {}
        links: dict[str, str] = {}
        with tarfile.open(fileobj=file) as archive:
            for entry in archive:
                self._count(1, max(entry.size, 0))
                name = _tidy(entry.name)
                if name and (entry.issym() or entry.islnk()):
                    folder = posixpath.dirname(entry.name) if entry.issym() else ""
                    links[name] = _tidy(posixpath.join(folder, entry.linkname))
                elif name and entry.isfile() and (content := archive.extractfile(entry)):
                    kept[name] = self._keep(f"{shown}/{name}", entry.size, content)
                    yield name, kept[name]
            # `tarfile` takes a cut or damaged header for the end. The true end is zeros.
            if not archive.fileobj.read(2**20).startswith(bytes(512)):
                raise EOFError
        for name, target in links.items():
            outside = Member.unreadable(f"{shown}/{name}", "it is a link to no file in the archive")
            yield name, kept.get(target, outside)

    def _keep(self, name: str, size: int, content: IO[bytes]) -> Member:
        if size > MAX_FILE_BYTES:
            return Member.unreadable(
                name, f"it is over the limit of {MAX_FILE_BYTES >> 30} GB a file"
            )
        self._spool = self._spool or _Spool()
        return self._spool.add(name, content)

    def _count(self, entries: int, size: int) -> None:
        self._entries += entries
        self._bytes += size
        if self._entries > MAX_ENTRIES:
            excess = f"has more entries than the limit of {MAX_ENTRIES:,}"
        elif self._bytes > MAX_BYTES:
            excess = f"unpacks to more than the limit of {MAX_BYTES >> 30} GB"
        elif self._bytes > max(_HARMLESS_BYTES, MAX_SWELLING * self._packed_bytes):
            excess = f"unpacks to more than the limit of {MAX_SWELLING} times its size"
        else:
            return
        raise FaceposeError(f"{excess}; if you trust it, unpack it and give the folder")


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, lock: threading.Lock) -> bytes:
    try:
        with lock, archive.open(entry) as content:
            return content.read(entry.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise OSError(0, _DAMAGED) from error


def _tidy(name: str) -> str:
    """An entry's path inside the archive, or "" for junk and folders."""
    name = name.replace("\\", "/")
    parts = [part for part in posixpath.normpath(name).split("/") if part not in ("", ".", "..")]
    return "" if name.endswith("/") or any(map(is_junk, parts)) else "/".join(parts)


def _tree_order(path: str) -> tuple[str, str]:
    return natural_order(path.replace("/", "\0"))


def _cause(error: Exception) -> str:
    match error:
        case FaceposeError():
            return str(error)
        case OSError(strerror=str(reason)):
            return f"cannot be unpacked: {reason}"
    return "is damaged or cut short"
