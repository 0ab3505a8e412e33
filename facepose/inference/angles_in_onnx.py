"""What the heads that give angles compute, as ONNX nodes that OpenCV can run too."""

import math
from collections.abc import Mapping

import numpy as np

from facepose.detection.outputs import ROTATION_OUTPUTS
from facepose.formats.onnx_values import Value, angle, dot, joined, length
from facepose.inference.directions import Boundaries
from facepose.inference.heads import InGraph
from facepose.results import INPUT_SHAPE, Pose

Columns = dict[str, Value]  # each is (count, 1)

_PER_RADIAN = math.degrees(1)


def named(outputs: Value, names: Mapping[str, int]) -> Columns:
    picks = np.eye(len(names))
    return {name: outputs("MatMul", picks[:, [place]]) for place, name in enumerate(names)}


def both_ways(forward: InGraph, inputs: Value, signs: Mapping[str, int]) -> Columns:
    """As `rotations.both_ways`."""
    rows, columns = INPUT_SHAPE
    flipped = inputs("Reshape", [-1, columns])("MatMul", np.eye(columns)[::-1])
    mirrored = forward(flipped("Reshape", [-1, 1, rows, columns]))
    return named((forward(inputs) + mirrored * np.array([[*signs.values()]], float)) * 0.5, signs)


def rotation(given: Columns, turn: Value | None) -> tuple[tuple[Value, ...], tuple[Value, ...]]:
    """The unit vector along the nose, and the crown's part across it, turned by `turn` radians."""
    x, y, z, crown_x, crown_y, crown_z = (given[name] for name in ROTATION_OUTPUTS)
    if turn:
        cosine, sine = turn("Cos"), turn("Sin")
        x, y = cosine * x + sine * y, cosine * y - sine * x
        crown_x, crown_y = cosine * crown_x + sine * crown_y, cosine * crown_y - sine * crown_x
    size, crown = length(x, y, z), (crown_x, crown_y, crown_z)
    nose = x / size, y / size, z / size
    along = dot(crown, nose)
    return nose, tuple(own - along * part for own, part in zip(crown, nose, strict=True))


def degrees(given: Columns, turn: Value | None) -> list[Value]:
    """Yaw, pitch and roll, as `rotations.pose` gives them."""
    (x, y, z), (crown_x, crown_y, crown_z) = rotation(given, turn)
    radians = angle(x * -1, z), angle(y, length(x, z)), angle(crown_x * z - crown_z * x, crown_y)
    return [one * _PER_RADIAN for one in radians]


def scores(angles: list[Value], boundaries: Boundaries) -> Value:
    """The softmax of `Boundaries.logits`."""
    yaw, pitch, *roll = angles
    if roll:
        beyond = [(roll[0] * way - boundaries.neck)("Relu") for way in (1, -1)]
        lean = (beyond[0] - beyond[1]) * (1 / _PER_RADIAN)
        sine, cosine = lean("Sin"), lean("Cos")
        yaw, pitch = yaw * cosine + pitch * sine, pitch * cosine - yaw * sine
    level = np.array(boundaries.logits(Pose(0, 0)))
    slopes = np.array([boundaries.logits(Pose(*unit)) for unit in np.eye(2)]) - level
    return joined(yaw, pitch)("Gemm", slopes.T, level, transB=1)("Softmax", axis=1)
