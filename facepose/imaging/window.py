"""From a part of a picture to a small grey one."""

from typing import cast

import cv2
import numpy as np

from facepose.imaging.reading import Pixels
from facepose.results import INPUT_SHAPE as INPUT_SHAPE
from facepose.results import Box as Box

# Red and blue weigh the same, so RGB and BGR pictures give the same grey.
# OpenCV applies a square matrix several times faster than a single row.
_GREY = np.array([[0.25, 0.5, 0.25]] * 3, np.float32)


def grey(pixels: Pixels) -> Pixels:
    return (
        pixels
        if pixels.ndim == 2
        else cast(Pixels, cv2.extractChannel(cv2.transform(pixels, _GREY), 0))
    )


def area_mean(pixels: Pixels, shape: tuple[int, int] = INPUT_SHAPE) -> Pixels:
    """A grey picture of `shape`, each of whose pixels is the mean of the area that it covers."""
    return grey(cast(Pixels, cv2.resize(pixels, shape[::-1], interpolation=cv2.INTER_AREA)))


def sampled_mean(pixels: Pixels, shape: tuple[int, int], halvings: int = 2) -> Pixels:
    """`area_mean` from a grid of 2**`halvings` interpolated samples each way in each pixel.

    Its cost does not grow with the picture.
    """
    while halvings and shape[0] << halvings >= 2 * len(pixels):
        halvings -= 1
    rows, columns = shape[0] << halvings, shape[1] << halvings
    pixels = cast(Pixels, cv2.resize(pixels, (columns, rows), interpolation=cv2.INTER_LINEAR))
    for _ in range(halvings):  # OpenCV halves much faster than it quarters
        rows, columns = rows // 2, columns // 2
        pixels = area_mean(pixels, (rows, columns))
    return grey(pixels)


def cut(pixels: Pixels, window: Box, shape: tuple[int, int] = INPUT_SHAPE) -> Pixels:
    """A `window` of whole pixels as a grey picture of `shape`. The picture's edges run on."""
    x, y, width, height = map(int, window)
    rows, columns = pixels.shape[:2]
    if x >= 0 and y >= 0 and x + width <= columns and y + height <= rows:
        return sampled_mean(pixels[y : y + height, x : x + width], shape)
    left, top = min(max(x, 0), columns - 1), min(max(y, 0), rows - 1)
    inside = pixels[top : max(y + height, top + 1), left : max(x + width, left + 1)]
    above = min(max(-y, 0), height - 1)
    before = min(max(-x, 0), width - 1)
    below, after = height - above - inside.shape[0], width - before - inside.shape[1]
    whole = cv2.copyMakeBorder(inside, above, below, before, after, cv2.BORDER_REPLICATE)
    return sampled_mean(cast(Pixels, whole), shape)
