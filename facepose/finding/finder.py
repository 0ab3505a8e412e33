"""The face finder: a small convolutional network slid over a pyramid of the picture."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from facepose.imaging.contrast import box_blur, normalise_contrast
from facepose.imaging.reading import Pixels
from facepose.imaging.window import sampled_mean
from facepose.nn import Array, Network
from facepose.results import Box

# Each cell gives a logit, the face's offset in cells (x, y), and log(height / FACE_HEIGHT).
CELL = 8
FACE_HEIGHT = 25.0

_SMALLEST_IN_LEVEL = 18.0
_LEVEL_STEP = 1.85
_MOST_CELLS = 40_000  # bounds the work on a picture that is a long strip


class Proposal(NamedTuple):
    box: Box
    logit: float


class _Level(NamedTuple):
    inputs: Array
    top: int
    left: int


def is_thumbnail(pixels: Pixels) -> bool:
    return bool(min(pixels.shape[:2]) < 48)


def usual_smallest(shorter_side: float) -> float:
    """The height of the smallest face that is looked for, unless the user says otherwise."""
    # Under 16 pixels a face is a guess, unless the picture is itself a thumbnail of one.
    in_small_pictures = max(shorter_side / 10, 11 if shorter_side < 48 else 16)
    return min(in_small_pictures, max(48, shorter_side / 25))


def finder_input(grey: Pixels) -> Array:
    return normalise_contrast(grey * np.float32(1 / 255), box_blur)


@dataclass(frozen=True)
class Finder:
    network: Network

    def propose(
        self, pixels: Pixels, least_logit: float, most: int = 64, smallest: float | None = None
    ) -> list[Proposal]:
        """Places that may hold a face, best first and one for each place."""
        levels, sheet = _pyramid(pixels, smallest or usual_smallest(min(pixels.shape[:2])))
        if not levels:
            return []
        cells = self.network(sheet[None, :, :, None])[0]
        candidates = []
        for inputs, top, left in levels:
            rows, columns = inputs.shape
            own = cells[top // CELL :, left // CELL :][: rows // CELL + 1, : columns // CELL + 1]
            across, down = pixels.shape[1] / columns, pixels.shape[0] / rows
            for row, column in np.argwhere(own[:, :, 0] > least_logit).tolist():
                logit, dx, dy, log_height = own[row, column].tolist()
                height = FACE_HEIGHT * math.exp(min(max(log_height, -1), 1)) * down
                x, y = (column + dx) * CELL * across, (row + dy) * CELL * down
                box = Box.around(x, y, 0.8 * height, height)
                candidates.append(Proposal(box, logit))
        kept: list[Proposal] = []
        for candidate in sorted(candidates, key=lambda proposal: -proposal.logit):
            if len(kept) < most and not any(_same_place(candidate.box, k.box) for k in kept):
                kept.append(candidate)
        return kept


def _same_place(a: Box, b: Box) -> bool:
    return a.overlap(b) > 0.6 and 0.6 < a.height / b.height < 1 / 0.6


def _pyramid(pixels: Pixels, smallest: float) -> tuple[list[_Level], Array]:
    """Ever smaller copies packed on one sheet, so that one pass of the network covers all."""
    height, width = pixels.shape[:2]
    scale = _SMALLEST_IN_LEVEL / smallest
    scale = min(scale, CELL * math.sqrt(_MOST_CELLS / (height * width)))
    levels: list[_Level] = []
    top = left = bottom = right = 0
    while min(height, width) * scale >= _SMALLEST_IN_LEVEL:
        shape = round(height * scale), round(width * scale)
        pixels = sampled_mean(pixels, shape, halvings=1)
        levels.append(_Level(finder_input(pixels), top, left))
        bottom, right = max(bottom, top + shape[0]), max(right, left + shape[1])
        # The second level goes below the first, the third beside that, the fourth below, ...
        if len(levels) % 2:
            top += CELL * (shape[0] // CELL + 2)
        else:
            left += CELL * (shape[1] // CELL + 2)
        scale /= _LEVEL_STEP
    sheet = np.zeros((bottom, right), np.float32)
    for inputs, top, left in levels:
        sheet[top : top + inputs.shape[0], left : left + inputs.shape[1]] = inputs
    return levels, sheet
