"""The array types that every part of the network shares."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

# float32 in use; a network given float64 weights computes in float64, for gradient checks.
Array = NDArray[np.floating[Any]]
Shape = tuple[int, ...]

_WORTH_TILING = 2**14  # numbers
_LINE = 64  # bytes
_ones = lru_cache(32)(np.ones)

# glibc hands large freed blocks back to the system, so each batch would fault its pages in anew.
# Once it has freed one block this large, it keeps smaller ones for reuse. No page is touched.
# Without this, convolutional training took 45 % longer, with 60 page faults for each example.
# The alternatives are `mallopt` through ctypes, or a variable set before Python starts.
np.empty(31 << 20, np.uint8)


def floats(values: ArrayLike) -> Array:
    """An array of floats, which is `values` itself if that is one."""
    array = np.asarray(values)
    return array if array.dtype.kind == "f" else array.astype(float)


def aligned_zeros(size: int, kind: DTypeLike) -> Array:
    """Zeros that start on a cache line, which makes an optimiser's step up to a fifth faster."""
    spare = np.zeros(size + _LINE, kind)
    return spare[-spare.ctypes.data % _LINE // spare.itemsize :][:size]


def unit_sums(values: Array) -> Array:
    """The sum over all axes but the last, as a matrix product, which is several times faster."""
    rows = values if values.ndim == 2 else values.reshape(-1, values.shape[-1])
    sums: Array = rows[0] if len(rows) == 1 else _ones(len(rows), rows.dtype).dot(rows)
    return sums


def tiled(per_unit: Array, like: Array) -> Array:
    """A value for each unit, to broadcast over `like`: NumPy does long runs thrice as fast."""
    if like.ndim == 2 or like.size < _WORTH_TILING:
        return per_unit
    run = like.shape[1:] if len(like) > 4 else like.shape[-2:]
    return per_unit[None].repeat(math.prod(run[:-1]), axis=0).reshape(run)
