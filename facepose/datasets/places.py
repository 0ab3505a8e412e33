"""Finding the file that a list or table means, though its paths come from another machine."""

import os
import posixpath
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from facepose.datasets.archives import File, Files
from facepose.datasets.cmu import cmu_name
from facepose.datasets.dataset import Skipped
from facepose.imaging.folders import is_junk

# The folder above a list may be a whole home folder, so a search has to end somewhere.
MAX_SEARCHED = 500_000


class Place:
    """Some files, in which one is found by the end of its path, whatever its case."""

    def __init__(self, files: Iterable[tuple[str, File]]) -> None:
        self._unread = files
        self._by_ending: dict[str, list[File]] = defaultdict(list)
        self._folders: set[str] = set()

    def exact(self, path: str) -> File | None:
        return None

    def search(self, path: str) -> list[File]:
        """The files that share the longest ending with `path`."""
        for found, file in self._unread:
            parts = _parts(found)
            self._folders.update(parts[-2:-1])
            for ending in _endings(parts):
                self._by_ending[ending].append(file)
        self._unread = ()
        parts = _parts(path)
        endings = _endings(parts)
        # If left/ is here and lacks 1.jpg, then right/1.jpg is not it. A CMU name is unique.
        if len(parts) > 1 and parts[-2] in self._folders and not cmu_name(path):
            endings.pop()
        return next((self._by_ending[end] for end in endings if end in self._by_ending), [])


class InArchive(Place):
    """The files of an archive, as seen from one `folder` in it."""

    def __init__(self, files: Files, folder: str) -> None:
        super().__init__(files.items())
        self._files, self._folder = files, folder

    def exact(self, path: str) -> File | None:
        return self._files.get(posixpath.normpath(posixpath.join(self._folder, path)))


class OnDisk(Place):
    """The files in and below `folder`. Unless `searched`, only a right path finds one."""

    def __init__(self, folder: Path, *, searched: bool = True) -> None:
        super().__init__(_nearest_first(folder) if searched else ())
        self._folder = folder

    def exact(self, path: str) -> File | None:
        joined = os.path.join(self._folder, path)  # noqa: PTH118
        if not os.path.isfile(joined):  # noqa: PTH113 (pathlib is slower, and raises on long names)
            return None
        return os.path.realpath(joined) if ".." in joined else os.path.normpath(joined)


def find(written: str, places: Sequence[Place], where: str) -> File | Skipped:
    """The file that `written` means in the first place that has it. `where` names the row."""
    path = written.replace("\\", "/")
    for place in places:
        if file := place.exact(path):
            return file
        # A list's own relative path beats a namesake that a search would turn up.
        if "/" in path and (file := next(filter(None, (p.exact(path) for p in places)), None)):
            return file
        matches = place.search(path)
        if len(matches) > 1 and not cmu_name(path):
            return Skipped(f"{written} ({where})", f"could be {matches[0]} or {matches[1]}")
        if matches:
            return matches[0]
    return Skipped(f"{written} ({where})", "was not found")


def _parts(path: str) -> list[str]:
    return unicodedata.normalize("NFC", path.casefold()).split("/")


def _endings(parts: list[str]) -> list[str]:
    return ["/".join(parts[-length:]) for length in range(min(len(parts), 4), 0, -1)]


def _nearest_first(top: Path) -> Iterator[tuple[str, File]]:
    """Files below `top`, by full path. Folders that cannot be read are passed over."""
    queue, seen, count = deque([str(top)]), set(), 0
    while queue and count < MAX_SEARCHED:
        folder = queue.popleft()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        full = Path(folder).absolute().as_posix()
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                count += 1
                if is_junk(entry.name):
                    continue
                if entry.is_dir():
                    queue.append(entry.path)
                elif entry.is_file():
                    yield f"{full}/{entry.name}", os.path.normpath(entry.path)
