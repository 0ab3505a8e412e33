"""Arrays of any depth, layout and transparency become 8-bit pixels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from facepose.errors import FaceposeError

Pixels = NDArray[np.uint8]

# Behind transparent parts: neither dark hair nor light skin is lost against it.
BACKDROP = 128
_BAND_PIXELS = 2**21


def to_pixels(array: NDArray[Any], white: float | None = None) -> Pixels:
    """Turn (H, W) or (H, W, 1 to 4) samples into contiguous uint8 (H, W) or (H, W, 3).

    A second or fourth channel is alpha. Unless `white` is given, it is the lowest of 1 (floats
    only), 255, 1023, 4095 and 65535 that the samples fit under.
    """
    channels = array.shape[2] if array.ndim == 3 else 1
    if array.ndim not in (2, 3) or channels > 4 or not array.size:
        raise FaceposeError(
            f"an array of shape {array.shape} is not a picture: "
            "it must be (height, width) or (height, width, 1 to 4 channels)"
        )
    if channels in (2, 4):
        return _over_backdrop(to_pixels(array[..., :-1], white), to_pixels(array[..., -1]))
    if array.ndim == 3 and channels == 1:
        array = array[..., 0]
    if array.dtype != np.uint8 or white not in (None, 255):
        array = _scaled(array, white or _white(array))
    if array.flags.c_contiguous:
        return array
    # NumPy copies a whole plane far faster than it copies pixels of three bytes.
    return np.dstack([array[..., i] for i in range(3)]).copy() if channels == 3 else array.copy()


def bands_of(height: int, width: int) -> list[slice]:
    """Stretches of rows to work through, so that a huge picture is never copied whole."""
    step = max(_BAND_PIXELS // width, 1)
    return [slice(top, top + step) for top in range(0, height, step)]


def _white(array: NDArray[Any]) -> float:
    if array.dtype.kind not in "buif":
        raise FaceposeError(f"an array of {array.dtype} is not a picture: it must hold numbers")
    lowest, highest = float(array.min()), float(array.max())
    # Resizing and sharpening overshoot a little in floating point.
    slack = 1.5 if array.dtype.kind == "f" else 1.0
    whites = (255, 1023, 4095, 65535) if array.dtype.kind in "ui" else (1, 255, 1023, 4095, 65535)
    for white in whites:
        if highest <= white * slack:
            if lowest >= white * (1 - slack):
                return white
            break
    raise FaceposeError(
        f"values from {lowest:g} to {highest:g} are not a picture's: "
        "they must lie in 0–1, 0–255 or 0–65535"
    )


def _scaled(array: NDArray[Any], white: float) -> Pixels:
    pixels = np.empty(array.shape, np.uint8)
    for rows in bands_of(*array.shape[:2]):
        scaled = np.multiply(array[rows], 255 / white, dtype=np.float32, casting="unsafe")
        pixels[rows] = np.rint(scaled, out=scaled).clip(0, 255, out=scaled)
    return pixels


def _over_backdrop(colour: Pixels, alpha: Pixels) -> Pixels:
    # Cameras and screen grabbers pad pixels with a fourth byte of all zeros or all ones.
    if alpha.min() == alpha.max():
        return colour
    pixels = np.empty_like(colour)
    for rows in bands_of(*alpha.shape):
        cover = (alpha[rows, :, None] if colour.ndim == 3 else alpha[rows]).astype(np.uint16)
        pixels[rows] = (colour[rows] * cover + (BACKDROP * (255 - cover) + 127)) // 255
    return pixels
