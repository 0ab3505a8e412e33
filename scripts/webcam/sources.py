"""The photographs that `webcam` is built from, and which of them serve which purpose."""

import csv
import math
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from facepose.imaging.reading import Pixels, read_picture
from facepose.imaging.window import Box, grey

# "tune" is set aside from the training data to choose thresholds; "test" is only reported on.
Part = Literal["train", "tune", "test"]

LABELS = Path(__file__).parents[2] / "data"


class Photo(NamedTuple):
    name: str
    pixels: Pixels
    box: Box
    yaw: float
    pitch: float


def fairface(data: Path, part: Part) -> list[Photo]:
    rows = {row["file"]: row for row in _labels("fairface")}
    return [
        _photo(rows[name], grey(read_picture(content).pixels))
        for name, content in _zipped(data / "fairface")
        if name in rows and _fairface_part(name) == part
    ]


def pointing(data: Path, part: Part) -> list[Photo]:
    """In colour. Persons 13 to 15 are the test part, and none is set aside."""
    return [
        _photo(row, read_picture(data / "pointing04" / row["file"]).pixels)
        for row in _labels("pointing04")
        if part == ("test" if int(row["person"]) >= 13 else "train")
    ]


def backgrounds(data: Path, part: Part) -> list[Pixels]:
    """Every fifth picture is the test part, and every twentieth is set aside."""
    return [
        grey(read_picture(content).pixels)
        for name, content in _zipped(data / "backgrounds")
        if part == ("test" if _number(name) % 5 == 0 else _train_or_tune(name))
    ]


def sitting(name: str) -> tuple[str, str]:
    """The person and the series (1 or 2) of a Pointing'04 picture."""
    path = Path(name)
    return path.parent.name, path.name[len("person01")]


def named_pose(name: str) -> tuple[int, int]:
    """The pan and tilt, in degrees, that a Pointing'04 sitter was asked to look at."""
    tilt, pan = re.findall(r"[+-]\d+", name)[-2:]
    return int(pan), int(tilt)


def steadied(photo: Photo) -> Photo:
    """Pull a Pointing'04 label towards the named pose, which is more reliable at the extremes."""
    pan, tilt = named_pose(photo.name)
    sideways = math.sin(math.radians(0.85 * pan)) * math.cos(math.radians(0.55 * tilt))
    named_yaw = math.degrees(math.asin(sideways))
    yaw = 0.7 * float(np.clip(photo.yaw, named_yaw - 22, named_yaw + 22)) + 0.3 * named_yaw
    pitch = photo.pitch
    if abs(tilt) >= 60:
        pitch = math.copysign(max(pitch * np.sign(tilt), 0.42 * abs(tilt)), tilt)
    return photo._replace(yaw=yaw, pitch=pitch)


def _fairface_part(name: str) -> Part:
    return "test" if name.startswith("val/") else _train_or_tune(name)


def _train_or_tune(name: str) -> Part:
    return "tune" if _number(name) % 20 == 1 else "train"


def _number(name: str) -> int:
    return int(Path(name).stem)


def _labels(source: str) -> list[dict[str, str]]:
    with (LABELS / source / "labels.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def _zipped(folder: Path) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.glob("*.zip")):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                if name.endswith(".jpg"):
                    yield name, archive.read(name)


def _photo(row: dict[str, str], pixels: Pixels) -> Photo:
    rows, columns = pixels.shape[:2]
    x, y, width, height = (float(row[key]) for key in Box._fields)
    box = Box(x * columns, y * rows, width * columns, height * rows)
    return Photo(row["file"], pixels, box, float(row["yaw"]), float(row["pitch"]))
