"""The array types that every part of the network shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# float32 in use; a network given float64 weights computes in float64, for gradient checks.
Array = NDArray[np.floating[Any]]
Shape = tuple[int, ...]

# glibc hands large freed blocks back to the system, so each batch would fault its pages in anew.
# Once it has freed one block this large, it keeps smaller ones for reuse. No page is touched.
np.empty(31 << 20, np.uint8)


def column_sums(rows: Array) -> Array:
    """`rows.sum(axis=0)`, as a matrix product because that is several times faster."""
    return rows[0] if len(rows) == 1 else np.ones(len(rows), rows.dtype) @ rows
