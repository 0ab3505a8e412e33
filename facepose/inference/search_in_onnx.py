"""`Detector.detect` as ONNX nodes, built from that detector's own networks and settings.

A table of places has the columns x and y of the centre, width, height, and lean in radians. No
table is ever empty, because many operators refuse that: the best row stays, however bad it is.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from facepose.detection import detector as search
from facepose.detection import outputs
from facepose.detection.detector import Detector
from facepose.detection.finder import SAME_PLACE
from facepose.detection.pyramid import CELL, GAP, SMALLEST_SEEN
from facepose.formats.onnx_file import Graph
from facepose.formats.onnx_values import Value, angle, joined, length
from facepose.imaging.contrast import BOX_SIDE
from facepose.imaging.preparation import FACE_WINDOW
from facepose.imaging.window import GREY
from facepose.inference.angles_in_onnx import both_ways, named, rotation
from facepose.results import INPUT_SHAPE

_SAMPLES = 4  # each way, in a pixel of a window
_LEVELS = 1 + int(math.log2(search.SMALLEST_SHARES[1]))
_NEVER, _MOST = -1e4, 10_000  # a score, and a number of boxes


class Found(NamedTuple):
    """Largest first. `looked` is each one's window. Rows past the count of `faces` are none."""

    boxes: Value
    looked: Value
    faces: Value


def windows(photo: Value, places: Value, heights: float = FACE_WINDOW) -> Value:
    """(count, 1, 30, 32) from a `photo` (1, 3, rows, columns), as `cut_turned` makes them."""
    rows, columns = (_SAMPLES * side for side in INPUT_SHAPE)
    x, y, _, height, lean = places.columns(5)
    step = height * (heights / INPUT_SHAPE[0])
    # A small face has fewer samples in a pixel, so here some of them coincide.
    samples = ((step > 1).floats() + 1) * ((step > 2).floats() + 1)
    down, across = (
        ((samples * (index / _SAMPLES))("Floor") + 0.5) / samples - side / 2
        for index, side in zip(
            np.indices((rows, columns)).reshape(2, 1, -1), INPUT_SHAPE, strict=True
        )
    )
    (cosine, sine), (tall, wide) = (lean(way) * step for way in ("Cos", "Sin")), _size(photo)
    xs = (x + cosine * across - sine * down) / wide
    ys = (y + sine * across + cosine * down) / tall
    points = joined(xs("Unsqueeze", [2]), ys("Unsqueeze", [2]), axis=2) * 2 - 1
    sampled = photo("GridSample", points("Reshape", [1, -1, columns, 2]), padding_mode="border")
    return _grey(_halved(_halved(_rounded(sampled))))("Reshape", [-1, 1, *INPUT_SHAPE]) / 255


def detect(graph: Graph, detector: Detector, photo: Value) -> Found:
    least, forward = detector.thresholds, partial(graph.run, detector.network)
    side = _size(photo)[0].at_most(_size(photo)[1])

    def look(places: Value, proposed: Value, so_far: Value | None = None) -> Value:
        """The places that it gives, their scores, the places looked at, and the finder's scores."""
        inputs, names = graph.normalised(windows(photo, places)), outputs.POSE_OUTPUTS
        given = both_ways(forward, inputs, names) if so_far else named(forward(inputs), names)
        x, y, _, height, lean = places.columns(5)
        right, down, taller, wider = (
            _within_one(given[name] * outputs.BOX_UNIT) for name in ("x", "y", "height", "width")
        )
        cosine, sine = (lean(way) * height * FACE_WINDOW for way in ("Cos", "Sin"))
        x, y = x + right * cosine - down * sine, y + right * sine + down * cosine
        height, (crown_x, crown_y, _) = height * taller("Exp"), rotation(given, lean)[1]
        prior = ((height / side).at_most(search.LARGE_SIZE) / search.USUAL_SIZE)("Log")
        box = x, y, height * wider("Exp") * outputs.ASPECT, height, angle(crown_x, crown_y)
        score = proposed + given["face"] + prior
        return joined(*box, (score + so_far) / 2 if so_far else score, places, proposed)

    *place, score = _best(
        _proposals(graph, detector, photo, side), least.propose, SAME_PLACE
    ).columns(6)
    table = _best(look(joined(*place), score), least.refine, search.SAME_FACE)
    for number in range(1, search.MOST_LOOKS):
        now, so_far, before, proposed = _parts(table)
        again = look(joined(*now), proposed, so_far)
        if number > 1:  # Every face gets a second look, and only an unsettled one a third.
            again = (_distance(before, now) > search.SETTLED)("Where", again, table)
        table = _best(again, least.refine, search.SAME_FACE)
    now, score, before, _ = _parts(table)
    is_face = (score > least.detect).floats()
    order = graph.order((now[3] * is_face)("Reshape", [-1]))
    boxes, looked = (joined(*place)("Gather", order, axis=0) for place in (now, before))
    return Found(boxes, looked, is_face("ReduceSum", [0, 1])("Reshape", [1]).whole())


def _parts(table: Value) -> tuple[list[Value], Value, list[Value], Value]:
    """The four things that a look gives."""
    columns = table.columns(12)
    return columns[:5], columns[5], columns[6:11], columns[11]


def _distance(a: list[Value], b: list[Value]) -> Value:
    """As `Place.distance`."""
    moved = length(b[0] - a[0], b[1] - a[1]) + (b[3] - a[3])("Abs") / 2
    return length(moved / a[3], (b[4] - a[4]) / 2)


def _proposals(graph: Graph, detector: Detector, photo: Value, side: Value) -> Value:
    """A place and a score for every cell of the pyramid. Unused levels score `_NEVER`."""
    (tiny, small, large), (usual, fine) = search.SMALLEST_PIXELS, search.SMALLEST_SHARES
    floor = (side >= large).floats() * (small - tiny) + tiny
    scale = SMALLEST_SEEN / (side / usual).at_least(floor).at_most((side / fine).at_least(large))
    (tall, wide), level, corner, pieces = _size(photo), photo, [side * 0, side * 0], []
    for number in range(_LEVELS):
        shape = [(own * scale)("Round").at_least(SMALLEST_SEEN) for own in (tall, wide)]
        twice = joined(level("Shape", end=2), *((own * 2).whole() for own in shape), axis=0)
        level = _halved(_rounded(level("Resize", "", "", twice, mode="linear")))
        level = level if number else _grey(level)
        is_used = (side * scale >= SMALLEST_SEEN - 1e-3).floats()
        pieces.append(
            (graph.normalised(level / 255, _box_blur) * is_used, shape, list(corner), is_used)
        )
        axis = 1 - number % 2  # as `pyramid._packed` lays them out
        corner[axis] = corner[axis] + (shape[axis] / CELL)("Floor") + GAP
        scale = scale / 2
    ends = [[(at[a] * CELL + shape[a]) * used for _, shape, at, used in pieces] for a in (0, 1)]
    size, layers = [own[0]("Max", *own[1:]).at_least(SMALLEST_SEEN) for own in ends], []
    for inputs, shape, at, used in pieces:
        before = [at[a] * CELL * used for a in (0, 1)]
        after = [size[a] - before[a] - shape[a] for a in (0, 1)]
        layers.append(
            inputs("Pad", joined(*[side * 0] * 2, *before, *[side * 0] * 2, *after, axis=0).whole())
        )
    cells, tables = graph.run(detector.finder, layers[0]("Sum", *layers[1:])), []
    for _, shape, at, used in pieces:
        first = joined(at[0] * used, at[1] * used, axis=0)
        last = first + (joined(*shape, axis=0) / CELL)("Floor") + 1
        own = cells("Slice", first.whole(), last.whole(), [2, 3])
        tables.append(_places(own, used, tall / shape[0], wide / shape[1]))
    return joined(*tables, axis=0)


def _places(cells: Value, is_used: Value, down: Value, across: Value) -> Value:
    """As `finder._places`."""
    cell = {
        name: cells("Slice", [n], [n + 1], [1]) for n, name in enumerate(outputs.FINDER_OUTPUTS)
    }
    score, ones = cell["face"], cell["face"] * 0 + 1
    row, column = (ones("CumSum", np.array(axis), exclusive=1) for axis in (2, 3))
    height = _within_one(cell["height"])("Exp") * outputs.FINDER_FACE * down
    x, y = (column + cell["x"]) * CELL * across, (row + cell["y"]) * CELL * down
    parts = x, y, height * outputs.ASPECT, height, cell["lean"], score + (1 - is_used) * _NEVER
    return joined(*(part("Reshape", [-1, 1]) for part in parts))


def _best(table: Value, least: float, overlap: float) -> Value:
    """The rows that score over `least` and survive non-maximum suppression."""
    score = table.columns(6)[5]
    kept = (score > least) | (score >= score("ReduceMax"))
    table = table("Compress", kept("Reshape", [-1]), axis=0)
    *box, _, score = table.columns(6)
    boxes, scores = joined(*box)("Unsqueeze", [0]), score("Reshape", [1, 1, -1])
    chosen = boxes("NonMaxSuppression", scores, [_MOST], overlap, center_point_box=1)
    return table("Gather", chosen.columns(3)[2]("Reshape", [-1]), axis=0)


def _box_blur(level: Value) -> Value:
    pads = [0, 0, BOX_SIDE // 2, BOX_SIDE // 2] * 2
    return level("Pad", pads, mode="reflect")("AveragePool", kernel_shape=[BOX_SIDE] * 2)


def _halved(pictures: Value) -> Value:
    return _rounded(pictures("AveragePool", kernel_shape=[2, 2], strides=[2, 2]))


def _grey(pictures: Value) -> Value:
    return _rounded(pictures("Conv", GREY.reshape(1, 3, 1, 1), kernel_shape=[1, 1]))


def _rounded(pictures: Value) -> Value:
    """To whole grey levels wherever OpenCV rounds, or a doubtful face would come out otherwise."""
    return (pictures + 0.5)("Floor")


def _size(pictures: Value) -> list[Value]:
    return [pictures("Shape", start=axis, end=axis + 1).floats() for axis in (2, 3)]


def _within_one(value: Value) -> Value:
    return value("Max", -1.0)("Min", 1.0)
