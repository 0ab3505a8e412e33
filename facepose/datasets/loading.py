"""Telling what kind of DATA was given, and making a `Dataset` of it."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from facepose.datasets import cmu
from facepose.datasets.archives import Files, Unpacker
from facepose.datasets.dataset import Dataset, Example, Skipped
from facepose.datasets.labelling import Labelling, NeedsOption, Request, with_target
from facepose.datasets.parts import choose_part, items_in
from facepose.datasets.reader import LISTS, TABLES, DataReader
from facepose.datasets.saving import SAVED
from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.imaging.folders import files_in, has_picture_suffix, has_video_suffix

_SPREADSHEETS = (".xlsx", ".xls", ".ods", ".numbers")
_MOST_NAMED = 5
_OTHER_READINGS = {"folders": "class"}, {"folders": "person/class"}, {"target": "direction"}


def load_dataset(
    data: PathLike,
    *,
    target: str | None = None,
    pictures: PathLike | None = None,
    part: str | None = None,
    folders: str | None = None,
    angle_order: str | None = None,
    flip: Iterable[str] | None = None,
    progress: bool = False,
) -> Dataset:
    """List the examples of a folder, an archive, a CSV, a `.list`, or the name `cmu`.

    `target` picks a label where the data has several: direction, expression, eyes, person,
    angles, or the heading of a table's column. "direction" makes classes of angles.
    `pictures` is one more folder in which to look for the files that a list or CSV names.
    `part` is "train", "validation" or "test" (which falls back on validation). Data that is not
    divided is given whole, and then the result's `part` is None.
    `folders` says what two levels of folders are: "class", "class/person" or "person/class".
    `angle_order` is "pitch-first" for a table whose angles are in the order of AFLW2000.
    `flip` names the angles whose labels have the opposite sign to ours.
    """
    request = Request(os.fspath(data), target, part, folders, angle_order, progress)
    dataset = _load(request, pictures)
    return dataset if flip is None else dataset.flipped(flip)


def _load(request: Request, pictures: PathLike | None) -> Dataset:
    name, progress = request.name, request.progress
    path = Path(os.path.expanduser(name))  # noqa: PTH111
    if pictures is not None and not os.path.isdir(pictures):  # noqa: PTH112
        raise FaceposeError(f"{pictures}: is not a folder")
    reader = DataReader(request, Unpacker(progress=progress), pictures)
    if name and os.path.isdir(path):  # noqa: PTH112
        prefix = os.path.join(path, "") if path != Path() else ""  # noqa: PTH118
        files: Files = {file: prefix + file.replace("/", os.sep) for file in files_in(path)}
        return _gathered(reader.read_files(files), reader)
    if not os.path.isfile(path):  # noqa: PTH113
        if name != "cmu":
            raise FaceposeError(f"{name}: no such file or folder")
        path = Path(cmu.download(progress=progress))
    elif name.lower().endswith((*TABLES, *LISTS, ".txt")):
        return _gathered(reader.read_listing(str(path)), reader)
    elif name.lower().endswith(_SPREADSHEETS):
        raise FaceposeError(f"{name}: is a spreadsheet; save it as CSV")
    elif has_picture_suffix(name) or has_video_suffix(name):
        kind = "one picture" if has_picture_suffix(name) else "a video"
        raise FaceposeError(f"{name}: is {kind}; give a folder, an archive, a CSV or a list")
    return _gathered(reader.read_files(reader.unpacker.unpack(str(path))), reader)


def as_dataset(data: Dataset | PathLike, **options: Any) -> Dataset:
    """`data` itself if it is a `Dataset`, and otherwise `load_dataset(data, **options)`."""
    if isinstance(data, Dataset):
        return data
    if not isinstance(data, str | os.PathLike):
        raise FaceposeError(f"data must be a Dataset or a path, not {type(data).__name__}")
    return load_dataset(data, **options)


def archive_readings(path: PathLike, name: str) -> tuple[list[Dataset], bool]:
    """Each way to read a zip or tar from someone else as classes, and whether only one is meant.

    It touches no other file, and may be deleted as soon as this returns. Messages call it `name`.
    """
    unpacker = Unpacker(detached=True)
    files = unpacker.unpack(os.fspath(path), name)

    def read(**options: Any) -> Dataset:
        reader = DataReader(Request(name, **options), unpacker)
        found = reader.read_files(files)
        if found.target == "angles":
            found = with_target(found, replace(reader.request, target="direction"))
        return _gathered(found, reader)

    try:
        readings, problem = [read()], ""
    except NeedsOption as error:
        readings, problem = [], error.problem
    is_ours = readings and readings[0].labelled_by == SAVED
    for options in () if is_ours else _OTHER_READINGS:
        with suppress(FaceposeError):
            other = read(**options)
            if len(other.classes) > 1 and all(
                {*other.classes} != {*one.classes} for one in readings
            ):
                readings.append(other)
    if not readings:
        raise FaceposeError(problem)
    return readings, len(readings) == 1 and not problem


def _gathered(found: Labelling, reader: DataReader) -> Dataset:
    request = reader.request
    found = with_target(found, request)
    part = choose_part(found.entries, request.part, request.name)
    items = list(items_in(found.entries, part))
    examples = tuple(item for item in items if isinstance(item, Example))
    # Saved examples keep their classes exactly: in their order, and even the empty ones.
    name, classes = request.name, found.classes
    dataset = Dataset(name, examples, classes) if classes else Dataset.of(name, examples)
    dataset = replace(
        dataset,
        skipped=tuple(item for item in items if isinstance(item, Skipped)),
        synthetic=found.synthetic,
        part=part,
        origins=tuple(map(Path, reader.origins)),
        target=dataset.target or found.target,
        pitch_first=found.pitch_first,
        labelled_by=found.labelled_by,
    )
    if not examples:
        raise _why_empty(dataset)
    return dataset


def _why_empty(dataset: Dataset) -> FaceposeError:
    lost = dataset.unusable or dataset.skipped
    if not dataset.unusable and all(skip.reason == "is not a picture" for skip in lost):
        return FaceposeError(f"{dataset.name}: holds no pictures")
    why = "; ".join(f"{skip.name} {skip.reason}" for skip in lost[:_MOST_NAMED])
    more = f" (and {len(lost) - _MOST_NAMED:,} more)" if len(lost) > _MOST_NAMED else ""
    part = f" in its {dataset.part} part" if dataset.part else ""
    problem = " ".join(f"{dataset.name}: has no usable examples{part}: {why}{more}".split())
    if lost[0].reason == "was not found":
        return NeedsOption(problem, "give the pictures' folder with --pictures")
    return FaceposeError(problem)
