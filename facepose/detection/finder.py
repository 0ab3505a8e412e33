"""The face finder: a small convolutional network slid over a pyramid of the picture."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from facepose.detection.outputs import ASPECT, FINDER_FACE, FINDER_OUTPUTS
from facepose.detection.pyramid import CELL, Piece, sheets
from facepose.detection.suppression import suppress
from facepose.imaging.reading import Pixels
from facepose.nn import Array, Network
from facepose.results import Box, Detection

SAME_PLACE = 0.55  # intersection over union. Neighbouring cells see the same face.


class Place(NamedTuple):
    """Where to look for a face."""

    box: Box
    lean: float = 0.0  # degrees clockwise

    @classmethod
    def of(cls, face: Detection) -> "Place":
        return cls(face.box, face.pose.lean if face.pose else 0.0)

    def distance(self, other: "Place") -> float:
        """About how far the rim of a face shifts, zooms and turns between them, in its heights."""
        pixels = math.dist(other.box.centre, self.box.centre)
        pixels += abs(other.box.height - self.box.height) / 2
        return math.hypot(pixels / self.box.height, math.radians(other.lean - self.lean) / 2)


Proposal = tuple[float, Place]  # with the logit that a face is there


def propose(
    network: Network, pixels: Pixels, smallest: float, least_score: float, within: Box | None = None
) -> list[Proposal]:
    """Places that may hold a face, best first. Work falls with the square of `smallest`."""
    x, y, width, height = within or Box(0, 0, *pixels.shape[1::-1])
    left, top, right, bottom = (max(round(edge), 0) for edge in (x, y, x + width, y + height))
    proposals: list[Proposal] = []
    for inputs, pieces in sheets(pixels[top:bottom, left:right], smallest):
        cells = network(inputs[None, :, :, None])[0]
        for piece, row, column in pieces:
            placed = piece._replace(x=left + piece.x, y=top + piece.y)
            proposals += _places(cells[row:, column:], placed, least_score)
    boxes, scores = [place.box for _, place in proposals], [score for score, _ in proposals]
    return [proposals[index] for index in suppress(boxes, scores, SAME_PLACE)]


def _places(cells: Array, piece: Piece, least_score: float) -> Iterator[Proposal]:
    rows, columns = piece.grey.shape
    scores = cells[: rows // CELL + 1, : columns // CELL + 1, FINDER_OUTPUTS.index("face")]
    rows, columns = np.nonzero(scores > least_score)
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        cell = dict(zip(FINDER_OUTPUTS, cells[row, column].tolist(), strict=True))
        x = piece.x + (column + cell["x"]) * CELL * piece.across
        y = piece.y + (row + cell["y"]) * CELL * piece.down
        height = FINDER_FACE * math.exp(min(max(cell["height"], -1), 1)) * piece.down
        box = Box.around(x, y, ASPECT * height, height)
        yield cell["face"], Place(box, math.degrees(cell["lean"]))
