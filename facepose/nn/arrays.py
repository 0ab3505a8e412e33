"""The array types that every part of the network shares."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# float32 in use; a network given float64 weights computes in float64, for gradient checks.
Array = NDArray[np.floating[Any]]
Shape = tuple[int, ...]

_WORTH_TILING = 2**14

# glibc hands large freed blocks back to the system, so each batch would fault its pages in anew.
# Once it has freed one block this large, it keeps smaller ones for reuse. No page is touched.
np.empty(31 << 20, np.uint8)


def floats(values: ArrayLike) -> Array:
    """An array of floats, which is `values` itself if that is one."""
    array = np.asarray(values)
    return array if array.dtype.kind == "f" else array.astype(float)


def unit_sums(values: Array) -> Array:
    """The sum over all axes but the last, as a matrix product, which is several times faster."""
    rows = values.reshape(-1, values.shape[-1])
    sums: Array = rows[0] if len(rows) == 1 else np.ones(len(rows), rows.dtype).dot(rows)
    return sums


def tiled(per_unit: Array, like: Array) -> Array:
    """A value for each unit, to broadcast over `like`: NumPy does long runs thrice as fast."""
    if like.size < _WORTH_TILING or like.ndim == 2:
        return per_unit
    run = like.shape[1:] if len(like) > 4 else like.shape[-2:]
    return per_unit[None].repeat(math.prod(run[:-1]), axis=0).reshape(run)
