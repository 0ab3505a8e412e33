"""From a part of a picture to a small grey one."""

import math
from typing import cast

import cv2
import numpy as np

from facepose.imaging.reading import Pixels
from facepose.results import INPUT_SHAPE, Box
from facepose.threads import one_thread

one_thread.hold_too(cv2.getNumThreads, cv2.setNumThreads)

# Red and blue weigh the same, so RGB and BGR pictures give the same grey.
GREY = np.array([0.25, 0.5, 0.25], np.float32)
_GREY = np.array([GREY] * 3)  # OpenCV applies a square matrix several times faster than a row.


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
    samples = _samples(shape[0], len(pixels), 1 << halvings)
    down, across = (side / (samples * new) for side, new in zip(pixels.shape, shape, strict=False))
    steps = [[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2]]
    return grey(_sampled(pixels, steps, shape, samples))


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


def cut_turned(
    pixels: Pixels,
    centre: tuple[float, float],
    height: float,
    lean: float,
    shape: tuple[int, int] = INPUT_SHAPE,
    halvings: int = 2,
) -> Pixels:
    """As `cut`, for a window that is placed to a fraction of a pixel and leans clockwise.

    What leans by `lean` degrees in the picture stands upright in the result.
    """
    return grey(turned_copy(pixels, centre, height, lean, shape, halvings))


def turned_copy(
    pixels: Pixels,
    centre: tuple[float, float],
    height: float,
    lean: float,
    shape: tuple[int, int],
    halvings: int = 1,
) -> Pixels:
    """`cut_turned`, in the picture's own colours."""
    samples = _samples(shape[0], height, 1 << halvings)
    rows, columns = shape[0] * samples, shape[1] * samples
    step, radians = height / rows, math.radians(lean)
    cosine, sine = step * math.cos(radians), step * math.sin(radians)
    across, down = (columns - 1) / 2, (rows - 1) / 2
    # Boxes measure from a pixel's corner, and OpenCV from its middle.
    x = centre[0] - 0.5 - cosine * across + sine * down
    y = centre[1] - 0.5 - sine * across - cosine * down
    return _sampled(pixels, [[cosine, -sine, x], [sine, cosine, y]], shape, samples)


def _sampled(
    pixels: Pixels, steps: list[list[float]], shape: tuple[int, int], samples: int
) -> Pixels:
    """`steps` is the affine map from a sample's column and row to its place in `pixels`."""
    size, how = (shape[1] * samples, shape[0] * samples), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    sampled = cv2.warpAffine(pixels, np.array(steps), size, None, how, cv2.BORDER_REPLICATE)
    return _halved(cast(Pixels, sampled), samples)


def _samples(rows: int, height: float, most: int) -> int:
    """How many samples each way a pixel needs, when `height` pixels are reduced to `rows`."""
    while most > 1 and rows * most >= 2 * height:
        most //= 2
    return most


def _halved(pixels: Pixels, samples: int) -> Pixels:
    while samples > 1:  # OpenCV halves much faster than it quarters
        samples //= 2
        size = pixels.shape[1] // 2, pixels.shape[0] // 2
        pixels = cast(Pixels, cv2.resize(pixels, size, interpolation=cv2.INTER_AREA))
    return pixels
