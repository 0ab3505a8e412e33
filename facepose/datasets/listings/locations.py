"""Folders and archives in which the files of a list or table are looked for."""

import os
import posixpath
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from facepose.datasets.archives import File, Files, Unpacker
from facepose.datasets.dataset import Skipped
from facepose.errors import FaceposeError
from facepose.imaging.folders import is_junk

# The folder above a list may be a whole home folder, so a search has to end somewhere.
MAX_SEARCHED = 500_000


class Match(NamedTuple):
    """A file, how many parts of the path it agrees with, and the folders that it adds."""

    file: File
    agreed: int
    added: Sequence[str] = ()


class Location:
    """Some files, by their paths below a folder called `name`."""

    def __init__(self, files: Iterable[tuple[str, File]], name: str = "") -> None:
        self._files, self._name = files, folded(name)

    def exact(self, path: str) -> File | None:
        return None

    def search(self, parts: list[str], loosely: bool) -> Iterator[list[Match]]:
        """Ever looser matches for a path, whatever its case."""
        yield [Match(file, len(parts)) for file in self._by_path.get("/".join(parts), ())]
        if loosely:
            yield self._by_ending.get("/".join(parts), [])
            for start in range(1, len(parts)):
                files = self._by_path.get("/".join(parts[start:]), ())
                yield [Match(file, len(parts) - start, [self._name]) for file in files]

    def named(self, name: str) -> list[Match]:
        return self._by_ending.get(name, [])

    @cached_property
    def _by_path(self) -> dict[str, list[File]]:
        index = defaultdict(list)
        for path, file in self._files:
            index[folded(path)].append(file)
        return index

    @cached_property
    def _by_ending(self) -> dict[str, list[Match]]:
        index: dict[str, list[Match]] = defaultdict(list)
        for path, files in self._by_path.items():
            parts = path.split("/")
            for start in range(max(len(parts) - 8, 0), len(parts)):
                matches = (Match(file, len(parts) - start, parts[:start]) for file in files)
                index["/".join(parts[start:])] += matches
        return index


class InArchive(Location):
    """The files of an archive, as seen from one `folder` in it."""

    def __init__(self, files: Files, folder: str, *, searched: bool = True) -> None:
        top = f"{folder}/".lstrip("/")
        below = ((path[len(top) :], file) for path, file in files.items() if path.startswith(top))
        super().__init__(below if searched else (), posixpath.basename(folder))
        self._all, self._top = files, top

    def exact(self, path: str) -> File | None:
        return self._all.get(posixpath.normpath(self._top + path)) if self._all else None


class OnDisk(Location):
    """The files in and below `folder`. Unless `searched`, only a right path finds one."""

    def __init__(self, folder: Path, *, searched: bool = True) -> None:
        super().__init__(_nearest_first(folder) if searched else (), folder.resolve().name)
        self._folder = str(folder)

    def exact(self, path: str) -> File | None:
        joined = os.path.join(self._folder, path)  # noqa: PTH118
        if not os.path.isfile(joined):  # noqa: PTH113 (pathlib is slower, and raises on long names)
            return None
        return os.path.realpath(joined) if ".." in joined else os.path.normpath(joined)


class InZips(Location):
    """The zips in `folder`, as if each had been unpacked there. They are opened only if needed."""

    def __init__(self, folder: Path, unpacker: Unpacker) -> None:
        super().__init__(self._contents(folder, unpacker))
        self.unread: list[Skipped] = []

    def search(self, parts: list[str], loosely: bool) -> Iterator[list[Match]]:
        return super().search(parts, loosely=False)  # They may hold anything at all.

    def _contents(self, folder: Path, unpacker: Unpacker) -> Iterator[tuple[str, File]]:
        for archive in sorted(folder.glob("[!.]*.[zZ][iI][pP]")):
            try:
                files = unpacker.unpack(str(archive))
            except FaceposeError as error:
                reason = str(error).removeprefix(f"{archive}: ")
                self.unread.append(Skipped(str(archive), reason, harmless=True))
                continue
            for path, file in files.items():
                yield (path if "/" in path else f"{archive.stem}/{path}"), file
                if "/" not in path:
                    yield path, file


def folded(path: str) -> str:
    return unicodedata.normalize("NFC", path.casefold())


def _nearest_first(top: Path) -> Iterator[tuple[str, File]]:
    """Files below `top`, by relative path. Folders that cannot be read are passed over."""
    queue, seen, count = deque([(str(top), "")]), set(), 0
    while queue and count < MAX_SEARCHED:
        folder, prefix = queue.popleft()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                count += 1
                if is_junk(entry.name):
                    continue
                if entry.is_dir():
                    queue.append((entry.path, f"{prefix}{entry.name}/"))
                elif entry.is_file():
                    yield prefix + entry.name, os.path.normpath(entry.path)
