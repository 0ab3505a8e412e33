"""Working out what labels the files of a folder or an archive: an index, tables, or the layout."""

import os
import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from facepose.datasets.archives import File, Files, Member, Unpacker
from facepose.datasets.dataset import Example, Skipped
from facepose.datasets.labelling import Labelling, NeedsOption, Request
from facepose.datasets.layouts import labels_itself, read_layout
from facepose.datasets.listings.locations import InArchive, InZips, Location, OnDisk
from facepose.datasets.listings.paths import Wanted, find_all
from facepose.datasets.listings.tables import kind_of_table, read_list, read_table
from facepose.datasets.parts import Entry, part_among
from facepose.datasets.saving import INDEX, read_index
from facepose.files import PathLike
from facepose.imaging.folders import has_picture_suffix, has_video_suffix
from facepose.imaging.reading import is_picture

TABLES = (".csv", ".tsv")
LISTS = (".list", ".lst")
_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz))$", re.IGNORECASE)


class DataReader:
    """Reads one DATA. `pictures` is one more folder for the files that a listing names."""

    def __init__(
        self, request: Request, unpacker: Unpacker, pictures: PathLike | None = None
    ) -> None:
        self.request, self.unpacker = request, unpacker
        self._given: list[Location] = [] if pictures is None else [OnDisk(Path(pictures))]
        self._listings: list[File] = []

    @property
    def origins(self) -> list[str]:
        """The archives, tables and lists on disk that have been read."""
        return self.unpacker.origins + [file for file in self._listings if isinstance(file, str)]

    def read_files(self, files: Files) -> Labelling:
        """Read the content of a folder or an archive."""
        for path in _inner_archives(files):
            inner = self.unpacker.unpack(files.pop(path))
            files |= {f"{_ARCHIVE.sub('', path)}/{name}": file for name, file in inner.items()}
        pictures = {path: file for path, file in files.items() if is_picture(file)}
        others = {path: file for path, file in files.items() if path not in pictures}
        listings = _listings(pictures, others, self.request)
        if listings:
            found = self._merged({path: self._read_in(files, path) for path in listings})
            if not listings[0].lower().endswith(LISTS):  # A list is meant to be a selection.
                found.entries.extend(_left_out(pictures, found.entries, " or ".join(listings)))
        else:
            found = read_layout(pictures, others, self.request)
        stems = {path.rpartition(".")[0] for path in pictures} if found.target == "angles" else ()
        for path, file in others.items():
            # The angle collections keep a file of notes beside every picture.
            if path not in listings and path.rpartition(".")[0] not in stems:
                found.entries.append(Entry(Skipped(str(file), _what_else(file), harmless=True)))
        return found

    def read_listing(self, file: File, files: Files | None = None, folder: str = "") -> Labelling:
        """Read a list or table, which lies in `folder` of `files` if it came with any."""
        self._listings.append(file)
        name = str(file).lower()
        is_list = name.endswith(LISTS) or (name.endswith(".txt") and not kind_of_table(file))
        zips = None
        if isinstance(file, Member):
            places: list[Location] = [InArchive(files or {}, folder)]
            further: list[Location] = [InArchive(files or {}, "", searched=is_list)]
            further += [InArchive(files or {}, posixpath.dirname(folder), searched=False)]
        else:
            beside = Path(file).parent
            above, zips = beside.resolve().parent, InZips(beside, self.unpacker)
            places = [OnDisk(beside), *([InArchive(files, folder)] if files else [])]
            further = [OnDisk(above, searched=is_list and above != above.parent), zips]
        # A table's names, such as 1.jpg, are not unique, so the folder asked for comes first.
        places = [*places, *self._given] if is_list else [*self._given, *places]
        own_part = _part_of(str(file) if isinstance(file, Member) else Path(file).absolute())

        def find(rows: Sequence[Wanted]) -> list[File | Skipped]:
            if own_part:
                rows = [row._replace(part=row.part or own_part) for row in rows]
            return find_all(rows, places, further)

        found = read_list(file, find) if is_list else read_table(file, find, self.request)
        found.entries.extend(map(Entry, zips.unread if zips else ()))
        return found

    def _read_in(self, files: Files, path: str) -> Labelling:
        folder, name = posixpath.split(path)
        if name == INDEX:
            self._listings.append(files[path])
            found = read_index(files[path], InArchive(files, folder))
        else:
            found = self.read_listing(files[path], files, folder)
        if part := _part_of(path):
            return replace(found, entries=[Entry(item, own or part) for item, own in found.entries])
        return found

    def _merged(self, by_listing: dict[str, Labelling]) -> Labelling:
        """Join the listings of one folder, unless they are different labellings of its pictures."""
        first, *more = by_listing.values()
        if not more:
            return first
        named: dict[str, tuple[str, str | None]] = {}
        kinds: dict[tuple[bool, bool], str] = {}
        for path, found in by_listing.items():
            kinds.setdefault((found.target == "angles", found.pitch_first), path)
            for item, part in found.entries:
                other, other_part = named.setdefault(item.name, (path, part))
                # A picture that is in two parts is a leak, which the evaluation reports.
                in_two_parts = part and other_part and part != other_part
                if isinstance(item, Example) and other != path and not in_two_parts:
                    raise self._two_listings(other, path)
        if len(kinds) > 1:
            raise self._two_listings(*list(kinds.values())[:2])
        return Labelling(
            [entry for found in by_listing.values() for entry in found.entries],
            f"{first.labelled_by}, and {len(more)} more like it",
            first.target if all(found.target == first.target for found in more) else None,
            first.pitch_first,
            all(found.synthetic for found in by_listing.values()),
        )

    def _two_listings(self, one: str, other: str) -> NeedsOption:
        problem = f"{self.request.name}: could be labelled by {one} or by {other}"
        return NeedsOption(problem, "give one of them as DATA")


def _inner_archives(files: Files) -> list[str]:
    """The archives that are the data, as in the CMU download, and not backups beside it."""
    archives = [path for path in files if _ARCHIVE.search(path)]
    if any(map(has_picture_suffix, files)):
        return [path for path in archives if posixpath.basename(path) == "faces.tar.gz"]
    return archives


def _listings(pictures: Files, others: Files, request: Request) -> list[str]:
    """The indexes or tables that label the pictures around them, or else an archive's only list."""
    if indexes := [path for path in others if posixpath.basename(path) == INDEX]:
        return indexes
    kinds = {path: kind_of_table(others[path]) for path in others if path.lower().endswith(TABLES)}
    tables = [path for path in kinds if kinds[path]]
    if "angles" in kinds.values() and (request.folders or labels_itself(pictures, others)):
        tables = [path for path in tables if kinds[path] == "classes"]
    lists = [p for p in others if p.lower().endswith(LISTS) and isinstance(others[p], Member)]
    return tables or (lists if len(lists) == 1 else [])


def _part_of(listing: PathLike) -> str | None:
    """The part that a listing such as train.csv or test/labels.csv is for."""
    return part_among((Path(listing).stem, Path(listing).parent.name))


def _left_out(pictures: Files, entries: list[Entry], listing: str) -> list[Entry]:
    named = {os.path.abspath(entry.item.name) for entry in entries}  # noqa: PTH100
    return [
        Entry(Skipped(str(file), f"is not named in {listing}"))
        for file in pictures.values()
        if os.path.abspath(str(file)) not in named  # noqa: PTH100
    ]


def _what_else(file: File) -> str:
    name = str(file).lower()
    if name.endswith(".bad"):
        return "is a camera glitch"
    if name.endswith(TABLES) and kind_of_table(file):
        return "is a table of other labels, which are used only if it is given as the data"
    return "is a video, not a picture" if has_video_suffix(name) else "is not a picture"
