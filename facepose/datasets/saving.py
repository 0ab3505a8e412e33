"""A data set as one zip: a folder for each class, and an index that keeps the exact names."""

import json
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from facepose.datasets.archives import File
from facepose.datasets.dataset import Dataset, Example, Skipped
from facepose.datasets.layouts import labelled
from facepose.datasets.places import Place
from facepose.datasets.tables import read_text
from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing
from facepose.imaging.reading import PictureSource, Stored, read_picture
from facepose.viz.files import encoded

INDEX = "facepose-dataset.json"
FORMAT = 1


def save_dataset(dataset: Dataset, path: PathLike) -> None:
    """Write a zip that `load_dataset` reads back with the same classes, order and persons.

    Files are copied as they are; arrays become PNG files.
    """
    folders = {
        label: f"{number}-{re.sub(r'[^0-9A-Za-z]+', '-', label)[:40]}".rstrip("-")
        for number, label in enumerate(dataset.classes, 1)
    }
    rows = []
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for number, example in enumerate(dataset.examples, 1):
            content, suffix = _encoded(example.picture)
            file = f"{folders[example.label]}/{number:06}{suffix}"
            archive.writestr(file, content)
            rows.append({"file": file, "label": example.label, "person": example.person})
        index = {"format": FORMAT, "classes": dataset.classes, "synthetic": dataset.synthetic}
        archive.writestr(INDEX, json.dumps(index | {"examples": rows}, indent=1))


@dataclass(frozen=True)
class Saved:
    """What the index of a saved data set says."""

    items: list[Example | Skipped]
    classes: tuple[str, ...]
    synthetic: bool


def read_index(file: File, place: Place, target: str) -> Saved:
    try:
        index = json.loads(read_text(file))
        if index["format"] > FORMAT:
            raise FaceposeError(f"{file}: was saved by a newer facepose; upgrade to open it")
        classes = dict.fromkeys(_text(label) for label in index["classes"])
        items: list[Example | Skipped] = []
        for row in index["examples"]:
            label, person = row["label"], row["person"] and _text(row["person"])
            if label not in classes:
                raise KeyError(label)
            if not (picture := place.exact(_text(row["file"]))):
                items.append(Skipped(f"{row['file']} ({file})", "was not found"))
            elif target == "direction":
                items.append(Example(str(picture), label, person or None, picture))
            else:
                items.append(labelled(picture, label, person, target))
        return Saved(items, tuple(classes), bool(index["synthetic"]))
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise FaceposeError(f"{file}: is damaged") from error


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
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
    return encoded(Image.fromarray(read_picture(source).pixels)), ".png"
