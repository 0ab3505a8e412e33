"""A Pillow image of any mode becomes 8-bit grey or RGB pixels."""

import math

import numpy as np
from PIL import Image

from facepose.errors import FaceposeError
from facepose.imaging.samples import BACKDROP, Pixels, bands_of, to_pixels

_DEEP_MODES = ("I", "F", "I;16", "I;16L", "I;16B", "I;16N")


def pixels_of(image: Image.Image, shorter_side: int | None) -> Pixels:
    """Reduce by a whole factor, but not below `shorter_side`."""
    if not image.width * image.height:
        raise FaceposeError("is empty")
    if image.mode in _DEEP_MODES:
        image = Image.fromarray(to_pixels(np.asarray(image)))
    factor = max(min(image.size) // shorter_side, 1) if shorter_side else 1
    see_through = _is_see_through(image)
    height, width = (math.ceil(side / factor) for side in (image.height, image.width))
    bands = bands_of(height, image.width * factor)
    if len(bands) == 1:
        return _converted(image, see_through, factor)
    is_grey = image.mode in ("1", "L") and not see_through
    pixels = np.empty((height, width) if is_grey else (height, width, 3), np.uint8)
    for rows in bands:
        top, bottom = rows.start * factor, min(rows.stop * factor, image.height)
        pixels[rows] = _converted(image.crop((0, top, image.width, bottom)), see_through, factor)
    return pixels


def _is_see_through(image: Image.Image) -> bool:
    if "A" not in image.getbands():
        return image.has_transparency_data
    # Cameras and screen grabbers pad pixels with a fourth byte of all zeros or all ones.
    lowest, highest = image.getchannel("A").getextrema()
    return lowest != highest


def _converted(image: Image.Image, see_through: bool, factor: int) -> Pixels:
    if see_through:
        cover, image = image.convert("RGBA"), Image.new("RGB", image.size, (BACKDROP,) * 3)
        image.paste(cover, mask=cover)
    elif image.mode not in ("L", "RGB"):
        image = image.convert("L" if image.mode == "1" else "RGB")
    return np.asarray(image.reduce(factor) if factor > 1 else image)
