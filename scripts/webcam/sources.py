"""The photographs that `webcam` is built from, and which of them serve which purpose.

Each function's `every` takes only every so many, for a quick trial.
"""

import csv
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from facepose.imaging.reading import Pixels, read_picture
from facepose.imaging.window import grey
from facepose.results import Box, Pose

# "tune" is set aside from the training data to choose thresholds; "test" is only reported on.
Part = Literal["train", "tune", "test"]

LABELS = Path(__file__).parents[2] / "data"
# The detector that cut out the heads took these for people.
_DOGS = {f"everyday/{number}.jpg" for number in (4, 52, 169, 288, 362, 499)}


class Photo(NamedTuple):
    name: str
    pixels: Pixels
    box: Box
    pose: Pose
    doubt: float  # the degrees between the two models that labelled it


class Crowd(NamedTuple):
    pixels: Pixels
    faces: list[tuple[Box, bool]]  # each with whether it counts: it is valid, and not mostly hidden


def fairface(data: Path, part: Part, every: int = 1) -> list[Photo]:
    """Tight grey crops. FairFace's own `val` is the test part."""
    rows = _labels("fairface")
    return [
        _photo(rows[name], grey(read_picture(content).pixels))
        for name, content in _zipped(data.glob("fairface/*.zip"), every)
        if name in rows and part == ("test" if name.startswith("val/") else _train_or_tune(name))
    ]


def pointing(data: Path, part: Part, every: int = 1) -> list[Photo]:
    """In colour. Persons 13 to 15 are the test part, and none is set aside."""
    return [
        _photo(row, read_picture(data / "pointing04" / name).pixels)
        for name, row in list(_labels("pointing04").items())[::every]
        if part == ("test" if int(row["person"]) >= 13 else "train")
    ]


def heads(data: Path, part: Part, every: int = 1) -> list[Photo]:
    """Whole heads in their surroundings. Named people stay together in one part."""
    return [photo for photo in _heads(data, part, every) if photo.name not in _DOGS]


def dogs(data: Path) -> list[Photo]:
    return [photo for photo in _heads(data, "train") if photo.name in _DOGS]


def masked(data: Path) -> list[Pixels]:
    """People in real masks, who are only reported on."""
    return [read_picture(content).pixels for _, content in _zipped([data / "heads/masked.zip"])]


def dog_photos(data: Path, every: int = 1) -> list[Pixels]:
    """Only reported on. A few show people too."""
    return [read_picture(c).pixels for _, c in _zipped([data / "crowds/dogs.zip"], every)]


def crowds(data: Path, every: int = 1) -> list[Crowd]:
    """Photos of groups, which choose the thresholds and are never trained on."""
    faces: dict[str, list[tuple[Box, bool]]] = defaultdict(list)
    with (data / "crowds/faces.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            box = Box(*(float(row[key]) for key in Box._fields))
            if box.width > 0 and box.height > 0:
                faces[row["file"]].append((box, row["counts"] == "1"))
    photos = _zipped([data / "crowds/wider.zip"], every)
    return [Crowd(read_picture(content).pixels, faces[name]) for name, content in photos]


def backgrounds(data: Path, part: Part, every: int = 1) -> list[Pixels]:
    archives = [*data.glob("backgrounds/*.zip"), data / "more-backgrounds/everyday.zip"]
    return _pictures(archives, part, every)


def cats(data: Path, part: Part, every: int = 1) -> list[Pixels]:
    return _pictures([data / "more-backgrounds/cats.zip"], part, every)


def person_of(head: Photo) -> str:
    """Whom one of the `heads` shows, or "" if that is not known."""
    return _labels("heads")[head.name]["person"]


def sitting(name: str) -> tuple[str, str]:
    """The person and the series (1 or 2) of a Pointing'04 picture."""
    path = Path(name)
    return path.parent.name, path.name[len("person01")]


def named_pose(name: str) -> tuple[int, int]:
    """The pan and tilt, in degrees, that a Pointing'04 sitter was asked to look at."""
    tilt, pan = re.findall(r"[+-]\d+", name)[-2:]
    return int(pan), int(tilt)


def _heads(data: Path, part: Part, every: int = 1) -> list[Photo]:
    rows = _labels("heads")
    return [
        _photo(rows[name], grey(read_picture(content).pixels))
        for name, content in _zipped(data.glob("heads/*.zip"), every)
        if name in rows and part == _part(rows[name]["person"] or name)
    ]


def _pictures(archives: Iterable[Path], part: Part, every: int) -> list[Pixels]:
    contents = (content for name, content in _zipped(archives, every) if part == _part(name))
    return [grey(read_picture(content).pixels) for content in contents]


def _part(name: str) -> Part:
    """Every fifth is the test part, and every twentieth is set aside."""
    return "test" if _number(name) % 5 == 0 else _train_or_tune(name)


def _train_or_tune(name: str) -> Part:
    return "tune" if _number(name) % 20 == 1 else "train"


def _number(name: str) -> int:
    return int(re.findall(r"\d+", name)[-1])


@cache
def _labels(source: str) -> dict[str, dict[str, str]]:
    with (LABELS / source / "labels-3d.csv").open(newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file)}


def _zipped(archives: Iterable[Path], every: int = 1) -> Iterator[tuple[str, bytes]]:
    for path in sorted(archives):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist()[::every]:
                if name.endswith(".jpg"):
                    yield name, archive.read(name)


def _photo(row: dict[str, str], pixels: Pixels) -> Photo:
    rows, columns = pixels.shape[:2]
    x, y, width, height = (float(row[key]) for key in Box._fields)
    box = Box(x * columns, y * rows, width * columns, height * rows)
    pose = Pose(*(float(row[key]) for key in Pose._fields))
    return Photo(row["file"], pixels, box, pose, float(row["doubt"]))
