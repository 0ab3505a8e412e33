"""Pictures as files and bytes."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".pdf")


def check_picture_name(path: PathLike) -> None:
    if Path(path).suffix.lower() not in SUFFIXES:
        raise FaceposeError(f"{path}: a picture's name must end in one of {' '.join(SUFFIXES)}")


def save_picture(image: Image.Image, path: PathLike) -> None:
    check_picture_name(path)
    with replacing(path) as scratch:
        image.save(scratch, quality=92, compress_level=3)


def save_animation(frames: Sequence[Image.Image], path: PathLike) -> None:
    """A looping GIF that rests on its last frame."""
    palette = frames[-1].quantize(255)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    with replacing(path) as scratch:
        durations = [350] * len(rest) + [2000]
        first.save(scratch, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def encoded(image: Image.Image, kind: str = "png") -> bytes:
    content = io.BytesIO()
    image.save(content, kind, quality=88, compress_level=1)
    return content.getvalue()


def data_url(image: Image.Image, kind: str = "png") -> str:
    return f"data:image/{kind};base64,{base64.b64encode(encoded(image, kind)).decode()}"
