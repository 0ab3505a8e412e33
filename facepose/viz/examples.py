"""Examples as small pictures, and a data set as a sheet of them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PureWindowsPath

from PIL import Image, ImageOps

from facepose.datasets import Dataset, Example
from facepose.errors import FaceposeError
from facepose.imaging.reading import read_picture
from facepose.labels import class_key
from facepose.results import Pose
from facepose.viz.layout import FAINT, LINE, class_colour, column, grid, page, row, text

_ACROSS, _MOST_ROWS, _SIDE = 8, 20, 96


def draw_dataset(data: Dataset) -> Image.Image:
    """A row of examples for each class or, for angles, examples in order of the first angle."""
    people = f" of {len(data.people):,} people" * (len(data.people) > 1)
    title = f"{file_name(data.name)}: {len(data):,} pictures{people}"
    if data.angles:
        return page(title, [_by_angle(data)], f"Labelled with {', '.join(data.angles)}.")
    groups = defaultdict(list)
    for example in data.examples:
        groups[example.label].append(example)
    shown = [name for name in data.classes if name in groups]
    rows = [_class_row(name, groups[name], data.classes) for name in shown[:_MOST_ROWS]]
    more = [f"The first {_MOST_ROWS} of its {len(shown)} classes."] * (len(shown) > _MOST_ROWS)
    return page(title, [column(rows, 8)] if rows else [], *more)


def thumbnail(example: Example, side: int) -> Image.Image:
    """At most `side` pixels each way; plain grey if the picture cannot be read now."""
    try:
        pixels = read_picture(example.picture, shorter_side=side).pixels
    except FaceposeError:
        return Image.new("RGB", (side, side), LINE)
    return ImageOps.contain(Image.fromarray(pixels).convert("RGB"), (side, side))


def file_name(path: str) -> str:
    """Without its folders, whichever way their slashes lean."""
    return PureWindowsPath(path).name or path


def short_name(example: Example) -> str:
    """The file's name, and those of its folders that name its class or person."""
    own = {class_key(name) for name in (example.label, example.person) if name}
    folders = reversed(PureWindowsPath(example.name).parent.parts)
    kept = list(takewhile(lambda folder: class_key(folder) in own, folders))
    return "/".join([*reversed(kept), file_name(example.name)])


def degrees(angles: Sequence[float]) -> str:
    return " ".join(f"{angle:+z.0f}°" for angle in angles).replace("-", "−")


def _class_row(name: str, examples: list[Example], classes: Sequence[str]) -> Image.Image:
    label = Image.new("RGB", (130, 44), "white")
    label.paste(text(name, 18, class_colour(name, classes), width=label.width))
    label.paste(text(f"{len(examples):,}", 14, FAINT), (0, 24))
    return row([label, *(thumbnail(e, _SIDE) for e in _spread(examples, _ACROSS))], 6, 0.5)


def _by_angle(data: Dataset) -> Image.Image:
    def labelled(example: Example) -> list[float]:
        return [getattr(example.angles or Pose(0, 0, 0), name) for name in data.angles]

    tiles = [
        column([thumbnail(example, 112), text(degrees(labelled(example)), 12)], 3, 0.5)
        for example in _spread(sorted(data.examples, key=labelled), 3 * _ACROSS)
    ]
    return grid(tiles, _ACROSS, 8)


def _spread(examples: list[Example], most: int) -> list[Example]:
    count = min(most, len(examples))
    return [examples[(2 * i + 1) * len(examples) // (2 * count)] for i in range(count)]
