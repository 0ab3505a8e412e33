"""What the heads that give angles compute, as ONNX nodes that OpenCV can run too."""

import math
from collections.abc import Callable

import numpy as np

from facepose.detection.outputs import ROTATION_OUTPUTS
from facepose.inference.directions import Boundaries
from facepose.nn import Node
from facepose.results import DIRECTIONS, INPUT_SHAPE, Pose

_PER_RADIAN = math.degrees(1)


class AngleGraph:
    """Every value is the name of a (count, 1) column, and angles are in degrees."""

    def __init__(
        self,
        node: Node,
        forward: Callable[[str], str],
        inputs: str,
        signs: dict[str, int],
    ) -> None:
        self._node = node
        rows, columns = INPUT_SHAPE
        flipped = node("MatMul", node("Reshape", inputs, [-1, columns]), np.eye(columns)[::-1])
        mirrored = forward(node("Reshape", flipped, [-1, 1, rows, columns]))
        both = node(
            "Add", forward(inputs), node("Mul", mirrored, np.array([list(signs.values())], float))
        )
        halves = np.eye(len(signs)) / 2
        self._outputs = [node("MatMul", both, halves[:, [i]]) for i in range(len(signs))]
        self._angles = self._of_rotation()

    def answers(self, boundaries: Boundaries, with_roll: bool = True) -> dict[str, int]:
        """`scores` as in `Boundaries.logits`, and `angles`: yaw, pitch and any roll."""
        node, angles = self._node, self._angles[: 2 + with_roll]
        yaw, pitch, *roll = angles
        node("Concat", *angles, axis=1, output="angles")
        if roll:
            beyond = [node("Relu", self._linear(roll[0], way, -boundaries.neck)) for way in (1, -1)]
            lean = self._linear(node("Sub", *beyond), 1 / _PER_RADIAN)
            sine, cosine = node("Sin", lean), node("Cos", lean)
            yaw, pitch = (
                node("Add", node("Mul", yaw, cosine), node("Mul", pitch, sine)),
                node("Sub", node("Mul", pitch, cosine), node("Mul", yaw, sine)),
            )
        level = np.array(boundaries.logits(Pose(0, 0)))
        slopes = np.array([boundaries.logits(Pose(*unit)) for unit in np.eye(2)]) - level
        logits = node("Gemm", node("Concat", yaw, pitch, axis=1), slopes.T, level, transB=1)
        node("Softmax", logits, axis=1, output="scores")
        return {"scores": len(DIRECTIONS), "angles": len(angles)}

    def pose_and_place(self) -> dict[str, int]:
        """`pose`: yaw and pitch in units of 30°, then the outputs that place the face."""
        turn = [self._linear(angle, 1 / 30) for angle in self._angles[:2]]
        columns = turn + self._outputs[len(ROTATION_OUTPUTS) :]
        self._node("Concat", *columns, axis=1, output="pose")
        return {"pose": len(columns)}

    def _of_rotation(self) -> list[str]:
        node, nose, crown = self._node, self._outputs[:3], self._outputs[3:6]
        length = self._length(nose)
        x, y, z = nose = [node("Div", part, length) for part in nose]
        # The heights of the ear and of the crown's part across the nose, both up to one scale.
        ear_y = node("Sub", node("Mul", crown[2], x), node("Mul", crown[0], z))
        crown_y = node("Sub", crown[1], node("Mul", self._dot(crown, nose), y))
        return [*self._of_nose(x, y, z), self._angle(self._linear(ear_y, -1), crown_y)]

    def _of_nose(self, x: str, y: str, z: str) -> list[str]:
        return [self._angle(self._linear(x, -1), z), self._angle(y, self._length([x, z]))]

    def _angle(self, y: str, x: str) -> str:
        """atan2, which ONNX lacks, by the half-angle formula."""
        below = self._linear(self._node("Add", self._length([x, y]), x), 1, 1e-12)
        return self._linear(self._node("Atan", self._node("Div", y, below)), 2 * _PER_RADIAN)

    def _length(self, parts: list[str]) -> str:
        return self._node("Sqrt", self._dot(parts, parts))

    def _dot(self, a: list[str], b: list[str]) -> str:
        return self._node("Sum", *(self._node("Mul", *pair) for pair in zip(a, b, strict=True)))

    def _linear(self, x: str, slope: float, offset: float = 0.0) -> str:
        return self._node("Add", self._node("Mul", x, float(slope)), float(offset))
