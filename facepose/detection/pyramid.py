"""Ever smaller copies of a picture, packed on sheets so that one forward pass covers several."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from facepose.imaging.contrast import box_blur, normalise_contrast
from facepose.imaging.reading import Pixels
from facepose.imaging.window import sampled_mean
from facepose.nn import Array

CELL = 8  # pixels of a sheet, each way, for each of the finder's answers
GAP = 2  # cells from the last whole one of a level to the first of the next
SMALLEST_SEEN = 12  # pixels: the height of the smallest face that the finder is trained on

# A large level is cut into tiles, which bounds the memory. A face fits into their overlap.
_TILE, _OVERLAP = 960, 48


class Piece(NamedTuple):
    """A level, or a tile of one. Its corner is at (`x`, `y`) in the picture, and one of its pixels
    measures `across` by `down` there."""

    grey: Pixels
    x: float
    y: float
    across: float
    down: float


class Sheet(NamedTuple):
    inputs: Array
    pieces: list[tuple[Piece, int, int]]  # each with the row and column of its first cell


def finder_input(grey: Pixels) -> Array:
    return normalise_contrast(grey * np.float32(1 / 255), box_blur)


def sheets(pixels: Pixels, smallest: float) -> Iterator[Sheet]:
    """Levels that halve. In the first, a face of `smallest` pixels can just be seen."""
    (height, width), scale = pixels.shape[:2], SMALLEST_SEEN / smallest
    small = []
    while min(height, width) * scale >= SMALLEST_SEEN:
        rows, columns = round(height * scale), round(width * scale)
        pixels = sampled_mean(pixels, (rows, columns), halvings=1)
        level = Piece(pixels, 0, 0, width / columns, height / rows)
        if max(rows, columns) > _TILE:
            yield from (_packed([tile]) for tile in _tiles(level))
        else:
            small.append(level)
        scale /= 2
    if small:
        yield _packed(small)


def _tiles(level: Piece) -> Iterator[Piece]:
    starts = (range(0, max(side - _OVERLAP, 1), _TILE - _OVERLAP) for side in level.grey.shape)
    for top, left in product(*starts):
        grey = level.grey[top : top + _TILE, left : left + _TILE]
        yield level._replace(grey=grey, x=left * level.across, y=top * level.down)


def _packed(pieces: list[Piece]) -> Sheet:
    """The second goes beside the first, the third below that, the fourth beside that, and so on."""
    placed, row, column = [], 0, 0
    for number, piece in enumerate(pieces):
        placed.append((piece, row, column))
        if number % 2:
            row += piece.grey.shape[0] // CELL + GAP
        else:
            column += piece.grey.shape[1] // CELL + GAP
    bottom = max(CELL * row + piece.grey.shape[0] for piece, row, _ in placed)
    right = max(CELL * column + piece.grey.shape[1] for piece, _, column in placed)
    inputs = np.zeros((bottom, right), np.float32)
    for piece, row, column in placed:
        rows, columns = piece.grey.shape
        inputs[CELL * row :, CELL * column :][:rows, :columns] = finder_input(piece.grey)
    return Sheet(inputs, placed)
