"""Local contrast normalisation: keeps edges, and forgets how bright the light was."""

from collections.abc import Callable
from functools import cache
from typing import cast

import cv2
import numpy as np

from facepose.nn import Array

# Contrast under DARK_FLOOR + BRIGHT_FLOOR × the local mean is noise, and is not amplified.
DARK_FLOOR = 0.004
BRIGHT_FLOOR = 0.06
BOX_SIDE = 11  # pixels


@cache
def blur_matrix(size: int, sigma: float = 4) -> Array:
    """Row i holds the Gaussian weights that pixel i gives to a line of `size`."""
    distance = np.subtract.outer(np.arange(size), np.arange(size))
    weights = np.exp(-0.5 * (distance / sigma) ** 2)
    weights[weights < 1e-15] = 0  # or they would be subnormal, which is slow
    return cast(Array, (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32))


def gaussian_blur(pictures: Array) -> Array:
    """For many small pictures at once: (..., rows, columns)."""
    rows, columns = pictures.shape[-2:]
    return blur_matrix(rows) @ pictures @ blur_matrix(columns).T


def box_blur(picture: Array) -> Array:
    """For one large picture."""
    return cast(Array, cv2.blur(picture, (BOX_SIDE, BOX_SIDE)))


def normalise_contrast(pictures: Array, blur: Callable[[Array], Array] = gaussian_blur) -> Array:
    """Grey values from 0 to 1, less their local mean and over their local spread."""
    mean = blur(pictures)
    detail = pictures - mean
    variance = blur(detail * detail)
    mean *= BRIGHT_FLOOR
    mean += DARK_FLOOR
    variance += np.square(mean, out=mean)
    detail /= np.sqrt(variance, out=variance)
    return detail
