"""Small patches of pictures as the rows of a matrix (im2col), so that BLAS can filter them."""

import math
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from facepose.nn.arrays import Array, Shape

Kind = np.dtype[Any]

_BLOCK = 2**18  # numbers in a block of patches, which then stays in the processor's cache


def padded(pictures: Array, pad: int) -> Array:
    """`np.pad` with zeros, which itself takes ten times as long on one face."""
    count, height, width, channels = pictures.shape
    canvas = np.zeros((count, height + 2 * pad, width + 2 * pad, channels), pictures.dtype)
    canvas[:, pad : pad + height, pad : pad + width] = pictures
    return canvas


@lru_cache(256)
class Patches:
    """A `grid` of patches of `size`, `stride` apart from `corner` on, in pictures of `shape`.

    Working this out takes as long as filtering one face does, hence the cache.
    """

    def __init__(
        self,
        shape: Shape,
        kind: Kind,
        grid: Shape,
        size: Shape,
        stride: int,
        corner: Shape = (0, 0),
    ) -> None:
        count, height, width, channels = shape
        across = channels * kind.itemsize
        down, example = width * across, height * width * across
        self._sums, self._kind = (count, *grid), kind
        self._width, self._grey = size[0] * size[1] * channels, channels == 1
        # A block is a few whole pictures, or a strip of one that is too large.
        rows = min(_BLOCK // (grid[1] * self._width) or 1, grid[0])
        pictures = _BLOCK // (grid[0] * grid[1] * self._width) or 1
        steps = (example, down * stride, across * stride)
        self._blocks: list[tuple[slice, Shape, Kind, int, Shape]] = []
        for picture, row in product(range(0, count, pictures), range(0, grid[0], rows)):
            places = (min(pictures, count - picture), min(rows, grid[0] - row), grid[1])
            first = (picture * grid[0] + row) * grid[1]
            own = slice(first, first + math.prod(places))
            start = picture * example + (corner[0] + row * stride) * down + corner[1] * across
            if self._grey:
                # A patch's rows are too short to copy quickly, so copy along the picture's.
                self._blocks.append((own, (*size, *places), kind, start, (down, across, *steps)))
            else:
                # NumPy copies a row of a patch sooner as one lump of bytes than as numbers.
                lump = np.dtype((np.void, size[1] * across))
                self._blocks.append((own, (*places, size[0]), lump, start, (*steps, down)))

    def times(self, pictures: Array, w: Array) -> Array:
        """patches · w, in the shape (examples, *grid, units)."""
        sums = np.empty((*self._sums, w.shape[1]), self._kind)
        rows = sums.reshape(-1, w.shape[1])
        for own, shape, kind, start, steps in self._blocks:
            np.matmul(self._rows(np.ndarray(shape, kind, pictures, start, steps)), w, rows[own])
        return sums

    def transposed_times(self, pictures: Array, delta: Array, out: Array) -> None:
        """patchesᵀ · delta."""
        rows = delta.reshape(-1, delta.shape[-1])
        out[:] = 0
        for own, shape, kind, start, steps in self._blocks:
            out += self._rows(np.ndarray(shape, kind, pictures, start, steps)).T @ rows[own]

    def _rows(self, block: Array) -> Array:
        if self._grey:
            return block.reshape(self._width, -1).T
        return np.frombuffer(block.copy(), self._kind).reshape(-1, self._width)
