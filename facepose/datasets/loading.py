"""Telling what kind of DATA was given, and reading it."""

import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from facepose.datasets import cmu
from facepose.datasets.archives import File, Files, Member, Unpacker
from facepose.datasets.dataset import TARGETS, Dataset, Example, Skipped
from facepose.datasets.layouts import read_layout
from facepose.datasets.parts import CHOICES, Entry, choose_part, items_in, part_named
from facepose.datasets.places import InArchive, OnDisk, Place
from facepose.datasets.saving import INDEX, read_index
from facepose.datasets.tables import is_label_table, read_list, read_table
from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.imaging.folders import files_in, has_picture_suffix
from facepose.imaging.reading import is_picture

_TABLES = (".csv", ".tsv")
_LISTS = (".list", ".lst")
_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz))$", re.IGNORECASE)
_SPREADSHEETS = (".xlsx", ".xls", ".ods", ".numbers")


def load_dataset(
    data: PathLike,
    *,
    target: str | None = None,
    pictures: PathLike | None = None,
    part: str | None = None,
    progress: bool = False,
) -> Dataset:
    """List the examples of a folder, an archive, a CSV, a `.list`, or the name `cmu`.

    `target` picks the label of CMU pictures: direction, expression, eyes or person.
    `pictures` is one more folder in which to look for the files that a list or CSV names.
    `part` is "train", "validation" or "test" (which falls back on validation). Data that is not
    divided is given whole, and then the result's `part` is None.
    """
    name, path = os.fspath(data), Path(os.path.expanduser(data))  # noqa: PTH111
    if pictures is not None and not os.path.isdir(pictures):  # noqa: PTH112
        raise FaceposeError(f"{pictures}: is not a folder")
    reader = _Reader(
        name, target or "direction", part, [] if pictures is None else [OnDisk(Path(pictures))]
    )
    unpacker, suffix = Unpacker(progress=progress), path.suffix.lower()
    if name and os.path.isdir(path):  # noqa: PTH112
        prefix = os.path.join(path, "") if path != Path() else ""  # noqa: PTH118
        files: Files = {file: prefix + file.replace("/", os.sep) for file in files_in(path)}
        return reader.read_files(files, unpacker, [])
    if not os.path.isfile(path):  # noqa: PTH113
        if name != "cmu":
            raise FaceposeError(f"{name}: no such file or folder")
        path = Path(cmu.download(progress=progress))
    elif suffix in (*_TABLES, *_LISTS, ".txt"):
        return reader.gather(list(reader.read_listing(str(path), {})), [str(path)])
    elif suffix in _SPREADSHEETS:
        raise FaceposeError(f"{name}: is a spreadsheet; save it as CSV")
    elif has_picture_suffix(name):
        raise FaceposeError(f"{name}: is one picture; give a folder, an archive, a CSV or a list")
    return reader.read_files(unpacker.unpack(str(path)), unpacker, [str(path)])


def as_dataset(
    data: Dataset | PathLike,
    *,
    target: str | None = None,
    pictures: PathLike | None = None,
    part: str | None = None,
    progress: bool = False,
) -> Dataset:
    """`data` itself if it is a `Dataset`, and otherwise what `load_dataset` reads from it."""
    if isinstance(data, Dataset):
        return data
    if not isinstance(data, str | os.PathLike):
        raise FaceposeError(f"data must be a Dataset or a path, not {type(data).__name__}")
    return load_dataset(data, target=target, pictures=pictures, part=part, progress=progress)


def load_archive(path: PathLike, *, target: str = "direction", part: str | None = None) -> Dataset:
    """Read a zip or tar from someone else: whatever it is called, no other file is touched.

    The file may be deleted as soon as this returns.
    """
    reader, unpacker = _Reader(Path(path).name, target, part, []), Unpacker()
    return reader.read_files(unpacker.unpack(os.fspath(path)), unpacker, [os.fspath(path)])


@dataclass(frozen=True)
class _Reader:
    name: str
    target: str
    part: str | None
    extra_places: list[Place]

    def __post_init__(self) -> None:
        if self.target not in TARGETS:
            raise FaceposeError(f"target {self.target}: must be one of {', '.join(TARGETS)}")
        if self.part is not None and self.part not in CHOICES:
            raise FaceposeError(f"part {self.part}: must be one of {', '.join(CHOICES)}")

    def read_files(self, files: Files, unpacker: Unpacker, origins: list[File]) -> Dataset:
        """Read the content of a folder or an archive."""
        for path in _inner_archives(files):
            origins = [*origins, files[path]]
            inner = unpacker.unpack(files.pop(path))
            files |= {f"{_ARCHIVE.sub('', path)}/{name}": file for name, file in inner.items()}
        pictures = {path: file for path, file in files.items() if is_picture(file)}
        others = {path: file for path, file in files.items() if path not in pictures}
        indexes = [path for path in others if posixpath.basename(path) == INDEX]
        listings = indexes or _listings(others)
        entries: list[Entry] = []
        saved = []
        for path in listings:
            file, folder = others.pop(path), posixpath.dirname(path)
            if indexes:
                saved.append(read_index(file, InArchive(files, folder), self.target))
                found = (Entry(item) for item in saved[-1].items)
            else:
                found = (entry for entry in self.read_listing(file, files, folder))
            part = part_named(Path(path).stem) or part_named(posixpath.basename(folder))
            entries += (Entry(entry.item, entry.part or part) for entry in found)
        if not listings:
            entries += read_layout(pictures, self.target)
        elif not listings[0].lower().endswith(_LISTS):  # A list is meant to be a selection.
            entries += _left_out(pictures, entries, " or ".join(listings))
        for path, file in others.items():
            reason = "is a camera glitch" if path.endswith(".bad") else "is not a picture"
            entries.append(Entry(Skipped(str(file), reason, harmless=True)))
        dataset = self.gather(entries, [*origins, *(files[path] for path in listings)])
        if len(saved) == 1 and self.target == "direction":
            exact = tuple(item for item in saved[0].items if isinstance(item, Example))
            dataset = replace(dataset, examples=exact, classes=saved[0].classes)
        return replace(dataset, synthetic=any(index.synthetic for index in saved))

    def read_listing(self, file: File, files: Files, folder: str = "") -> Iterator[Entry]:
        """Read a list or table, which lies in `folder` of `files` if it came with any."""
        is_list = str(file).lower().endswith(_LISTS) or (
            str(file).lower().endswith(".txt") and not is_label_table(file)
        )
        places: list[Place] = [InArchive(files, folder)]
        if not isinstance(file, Member):
            beside = Path(file).parent
            above = beside.resolve().parent
            searched = is_list and above != above.parent
            places = [OnDisk(beside), *places, OnDisk(above, searched=searched)]
        if is_list:
            return read_list(file, [*places, *self.extra_places], self.target)
        # A table's names, such as 1.jpg, are not unique, so the folder asked for comes first.
        return read_table(file, [*self.extra_places, *places], self.target)

    def gather(self, entries: list[Entry], origins: list[File]) -> Dataset:
        part = choose_part(entries, self.part, self.name)
        items = list(items_in(entries, part))
        dataset = replace(
            Dataset.of(self.name, (item for item in items if isinstance(item, Example))),
            skipped=tuple(item for item in items if isinstance(item, Skipped)),
            part=part,
            target=self.target,
            origins=tuple(Path(file) for file in origins if isinstance(file, str)),
        )
        if not dataset.examples:
            raise FaceposeError(f"{self.name}: {_why_empty(dataset)}")
        return dataset


def _inner_archives(files: Files) -> list[str]:
    """The archives that are the data, as in the CMU download, and not backups beside it."""
    archives = [path for path in files if _ARCHIVE.search(path)]
    if any(map(has_picture_suffix, files)):
        return [path for path in archives if posixpath.basename(path) == "faces.tar.gz"]
    return archives


def _listings(others: Files) -> list[str]:
    """The tables that label the pictures around them, or else an archive's only list."""
    tables = [p for p in others if p.lower().endswith(_TABLES) and is_label_table(others[p])]
    lists = [p for p in others if p.lower().endswith(_LISTS) and isinstance(others[p], Member)]
    return tables or (lists if len(lists) == 1 else [])


def _left_out(pictures: Files, entries: list[Entry], listing: str) -> list[Entry]:
    named = {_identity(entry.item.name) for entry in entries}
    return [
        Entry(Skipped(str(file), f"is not named in {listing}"))
        for file in pictures.values()
        if _identity(str(file)) not in named
    ]


def _identity(name: str) -> str:
    return os.path.abspath(name)  # noqa: PTH100


def _why_empty(dataset: Dataset) -> str:
    if not dataset.unusable:
        return "holds no pictures"
    first, more = dataset.unusable[0], len(dataset.unusable) - 1
    why = f"has no usable examples: {first.name} {first.reason}"
    why += f" (and {more} more)" if more else ""
    if first.reason == "was not found":
        why += "; give the pictures' folder with --pictures"
    return " ".join(why.split())
