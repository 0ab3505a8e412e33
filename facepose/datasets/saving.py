"""A data set as one zip: a folder for each class, and an index that keeps the exact labels."""

import io
import json
import math
import re
import zipfile
from pathlib import Path
from typing import Any

from facepose.datasets.archives import File
from facepose.datasets.cmu import cmu_name
from facepose.datasets.dataset import TARGETS, Dataset, Example, Skipped
from facepose.datasets.labelling import Labelling
from facepose.datasets.listings.locations import Location
from facepose.datasets.listings.text import read_text
from facepose.datasets.parts import Entry
from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing
from facepose.imaging.reading import PictureSource, Stored, read_picture
from facepose.results import Box, Pose

INDEX = "facepose-dataset.json"
FORMAT = 2
SAVED = "its saved index"  # what such a data set is `labelled_by`


def save_dataset(dataset: Dataset, path: PathLike) -> None:
    """Write a zip that `load_dataset` reads back with the same labels, order, persons and boxes.

    Files are copied as they are; arrays become PNG files.
    """
    folders = {
        label: f"{number}-{re.sub(r'[^0-9A-Za-z]+', '-', label)[:40]}".rstrip("-")
        for number, label in enumerate(dataset.classes, 1)
    }
    rows: dict[str, dict[str, Any]] = {}
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for number, example in enumerate(dataset.examples, 1):
            content, suffix = _encoded(example.picture)
            folder, stem = folders.get(example.label, "0-between"), f"{number:06}"
            # A CMU picture is known by its name, which also holds its other labels.
            if name := cmu_name(example.name):
                stem, suffix = re.sub(r"[^\w -]", "-", name.stem), suffix or ".png"
                folder += f"/{number:06}" if f"{folder}/{stem}{suffix}" in rows else ""
            archive.writestr(file := f"{folder}/{stem}{suffix}", content)
            rows[file] = {"file": file, **_labels(example)}
        index = {
            "format": FORMAT,
            "classes": dataset.classes,
            "synthetic": dataset.synthetic,
            "target": "angles" if dataset.angles else dataset.target,
            "pitch_first": dataset.pitch_first,
            "examples": list(rows.values()),
        }
        archive.writestr(INDEX, json.dumps(index, indent=1))


def read_index(file: File, place: Location) -> Labelling:
    """Format 1 is format 2 without target, pitch_first, boxes and angles."""
    try:
        index = json.loads(read_text(file))
        if index["format"] > FORMAT:
            raise FaceposeError(f"{file}: was saved by a newer facepose; upgrade to open it")
        classes = dict.fromkeys(_text(label) for label in index["classes"])
        entries = []
        for row in index["examples"]:
            if row["label"] not in classes and not (row.get("angles") and row["label"] == ""):
                raise ValueError(f"the label {row['label']!r} is not among its classes")
            picture = place.exact(_text(row["file"]))
            missing = Skipped(f"{row['file']} ({file})", "was not found")
            entries.append(Entry(_example(row, picture) if picture else missing))
        target = index.get("target") if index.get("target") in TARGETS else None
        flags = bool(index.get("pitch_first")), bool(index["synthetic"])
        return Labelling(entries, SAVED, target, *flags, tuple(classes))
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise FaceposeError(f"{file}: is damaged: {cause!s:.200}") from error


def _labels(example: Example) -> dict[str, Any]:
    row: dict[str, Any] = {"label": example.label, "person": example.person}
    if example.take:
        row["take"] = example.take
    if example.box:
        row["box"] = [float(value) for value in example.box]
    if example.angles:
        row["angles"] = [None if a is None or math.isnan(a) else float(a) for a in example.angles]
    return row


def _example(row: dict[str, Any], picture: File) -> Example:
    box = Box(*map(_finite, row["box"])) if row.get("box") else None
    if box and min(box.width, box.height) <= 0:
        raise ValueError("a box has no size")
    angles = [math.nan if angle is None else _finite(angle) for angle in row.get("angles") or ()]
    person = _text(row["person"]) if row["person"] else None
    return Example(
        str(picture),
        row["label"],
        person,
        picture,
        box,
        Pose(*angles) if angles else None,
        int(row.get("take", 0)),
    )


def _finite(value: float) -> float:
    if not isinstance(value, int | float) or not math.isfinite(value):
        raise ValueError(f"{value!r} is not a number")
    return float(value)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r} is not text")
    return value


def _encoded(source: PictureSource) -> tuple[bytes, str]:
    if isinstance(source, str):
        source = Path(source)
    if isinstance(source, Stored):
        try:
            suffix = Path(str(source)).suffix
            return source.read_bytes(), suffix if suffix[1:].isalnum() else ""
        except OSError as error:
            raise FaceposeError(f"{source}: cannot be read: {error.strerror}") from error
    if isinstance(source, bytes) and source.startswith(b"\xff\xd8"):
        return source, ".jpg"
    from PIL import Image

    Image.fromarray(read_picture(source).pixels).save(content := io.BytesIO(), "PNG")
    return content.getvalue(), ".png"
