"""The face finder: a small convolutional network slid over a pyramid of the picture."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from facepose.finding.places import same_face, survivors
from facepose.finding.pyramid import CELL, Piece, sheets
from facepose.imaging.reading import Pixels
from facepose.nn import Array, Network
from facepose.results import Box

# Each cell gives a logit, the face's offset in cells (x, y), and log(height / FACE_HEIGHT).
FACE_HEIGHT = 25.0

_NEIGHBOURS = np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], np.uint8)


class Proposal(NamedTuple):
    box: Box
    logit: float


def is_thumbnail(pixels: Pixels) -> bool:
    return bool(min(pixels.shape[:2]) < 48)


def usual_smallest(shorter_side: float) -> float:
    """The height of the smallest face that is looked for, unless the user says otherwise."""
    # Under 16 pixels a face is a guess, unless the picture is itself a thumbnail of one.
    in_small_pictures = max(shorter_side / 10, 8 if shorter_side < 48 else 16)
    return min(in_small_pictures, max(48, shorter_side / 25))


@dataclass(frozen=True)
class Finder:
    """`smallest_seen` is the height of the smallest face that the network was trained to see."""

    network: Network
    smallest_seen: float

    def propose(
        self,
        pixels: Pixels,
        least_logit: float,
        smallest: float | None = None,
        within: Box | None = None,
    ) -> list[Proposal]:
        """Places that may hold a face, best first and one for each place.

        The work falls with the square of `smallest`, the height of the smallest face to look for.
        """
        scale = self.smallest_seen / (smallest or usual_smallest(min(pixels.shape[:2])))
        x, y, width, height = within or Box(0, 0, *pixels.shape[1::-1])
        left, top, right, bottom = (max(round(edge), 0) for edge in (x, y, x + width, y + height))
        proposals: list[Proposal] = []
        for inputs, pieces in sheets(pixels[top:bottom, left:right], scale, self.smallest_seen):
            cells = self.network(inputs[None, :, :, None])[0]
            for piece, row, column in pieces:
                placed = piece._replace(x=left + piece.x, y=top + piece.y)
                proposals += _proposals(cells[row:, column:], placed, least_logit)
        proposals.sort(key=lambda proposal: -proposal.logit)
        return [proposals[i] for i in survivors([box for box, _ in proposals], same_face)]


def _proposals(cells: Array, piece: Piece, least_logit: float) -> Iterator[Proposal]:
    rows, columns = piece.grey.shape
    logits = cells[: rows // CELL + 1, : columns // CELL + 1, 0].copy()
    # Neighbouring cells see the same face, so only peaks count.
    rows, columns = np.nonzero((logits > least_logit) & (logits == cv2.dilate(logits, _NEIGHBOURS)))
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        logit, dx, dy, log_height = cells[row, column].tolist()
        height = FACE_HEIGHT * math.exp(min(max(log_height, -1), 1)) * piece.down
        x = piece.x + (column + dx) * CELL * piece.across
        y = piece.y + (row + dy) * CELL * piece.down
        yield Proposal(Box.around(x, y, 0.8 * height, height), logit)
