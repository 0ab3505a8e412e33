"""Whole photographs with their faces labelled: the tables in data/scenes."""

import csv
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from facepose.imaging.reading import Pixels, read_picture
from facepose.imaging.window import area_mean
from facepose.results import Box, Pose
from scripts.webcam.sources import LABELS


class Label(NamedTuple):
    """With no `pose` it may be a face, and is neither taught nor held against a network."""

    box: Box
    pose: Pose | None = None
    doubt: float = 0.0


class Scene(NamedTuple):
    source: str
    pixels: Pixels  # grey
    labels: list[Label]


def scenes(public: Path, clones: Path | None, every: int = 1) -> Iterator[Scene]:
    """From `clones`, which has a folder for each source's repository, or else from the sample."""
    labels = defaultdict(list)
    for row in _rows("faces.csv"):
        box = Box(*(float(row[key]) for key in Box._fields))
        if row["sure"] == "1":
            pose = Pose(*(float(row[key]) for key in Pose._fields))
            labels[row["picture"]].append(Label(box, pose, float(row["doubt"])))
        else:
            labels[row["picture"]].append(Label(box))
    rows = {row["picture"]: row for row in _rows("pictures.csv")}

    def scene(name: str, file: Path | bytes) -> Scene:
        shape = int(rows[name]["height"]), int(rows[name]["width"])
        return Scene(name.split("/")[0], area_mean(read_picture(file).pixels, shape), labels[name])

    if clones:
        for name in list(rows)[::every]:
            yield scene(name, clones / name.split("/")[0] / rows[name]["path"])
        return
    with zipfile.ZipFile(public / "scenes/sample.zip") as sample:
        for file in sample.namelist()[::every]:
            yield scene(file.rpartition(".")[0], sample.read(file))


def _rows(name: str) -> list[dict[str, str]]:
    with (LABELS / "scenes" / name).open(newline="") as file:
        return list(csv.DictReader(file))
