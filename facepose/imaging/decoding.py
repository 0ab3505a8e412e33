"""Files and Pillow images become upright pictures."""

import io
import os
import re
from pathlib import Path
from typing import IO, Any

import numpy as np
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.imaging.picture import Picture, Stored
from facepose.imaging.samples import to_pixels

MAX_PIXELS = 150_000_000

# Named, because some of Pillow's other decoders start outside programs. The common ones come
# first: Pillow loads all its plug-ins when it reaches one that it has not met.
_FORMATS = ("JPEG", "PNG", "PPM", "BMP", "GIF", "WEBP", "TIFF", "AVIF", "SUN", "JPEG2000", "TGA")
_DEEP_MODES = ("I", "F", "I;16", "I;16L", "I;16B", "I;16N")
_TURN_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def decoded(source: PathLike | bytes | Stored | Image.Image, shorter_side: int | None) -> Picture:
    try:
        if isinstance(source, Image.Image):
            return _upright(source, source.size, shorter_side)
        with _open(source) as file:
            return _decode(file, shorter_side)
    except Exception as error:  # Decoders raise errors of every kind on damaged files.
        name = "the picture" if isinstance(source, bytes | Image.Image) else f"{source!s:.300}"
        raise FaceposeError(f"{name}: {_cause(error)}") from error


def has_known_format(file: PathLike | Stored) -> bool:
    try:
        with _open(file) as opened, _identify(opened):
            return True
    except Exception:
        return False


def _open(source: PathLike | bytes | Stored) -> IO[bytes]:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    if isinstance(source, str | os.PathLike):
        file = Path(source).open("rb")  # noqa: SIM115
        if file.seekable():
            return file
        with file:
            return io.BytesIO(file.read())
    if isinstance(source, Stored):
        return io.BytesIO(source.read_bytes())
    raise FaceposeError("is not a picture: give a path, a Pillow image or an array")


def _identify(file: IO[bytes]) -> ImageFile.ImageFile:
    start = file.read(8)
    if not start:
        raise FaceposeError("is empty")
    if start[4:] != b"ftyp":
        return Image.open(file, formats=_FORMATS)
    import pillow_heif

    pillow_heif.register_heif_opener()
    return Image.open(file, formats=("AVIF", "HEIF"))


def _decode(file: IO[bytes], shorter_side: int | None) -> Picture:
    with _identify(file) as image:
        size = image.size
        if size[0] * size[1] > MAX_PIXELS:
            raise Image.DecompressionBombError
        if image.format == "PPM" and image.mode in ("L", "I", "RGB"):
            return _netpbm(file, image)
        if shorter_side:
            image.draft(None, (shorter_side, shorter_side))
        return _upright(image, size, shorter_side)


def _netpbm(file: IO[bytes], header: Any) -> Picture:
    """Read a PGM or PPM's samples. Pillow loops over them in Python: 9 s for the CMU set."""
    decoder, _, offset, settings = header.tile[0]
    maximum = settings[-1] if decoder != "raw" else 65535 if header.mode == "I" else 255
    shape = (header.height, header.width, len(header.getbands()))
    count = shape[0] * shape[1] * shape[2]
    file.seek(offset)
    if decoder == "ppm_plain":
        samples = np.fromstring(re.sub(rb"#.*", b"", file.read()).strip(), np.uint16, sep=" ")
    else:
        kind = np.dtype(">u2" if maximum > 255 else "u1")
        samples = np.frombuffer(file.read(count * kind.itemsize), kind)
    if samples.size < count:
        raise ValueError("the file is cut short")
    # Many programs write 65535 whatever depth their camera has.
    white = None if maximum == 65535 else maximum
    return Picture.whole(to_pixels(samples[:count].reshape(shape), white), maximum)


def _upright(image: Image.Image, size: tuple[int, int], shorter_side: int | None) -> Picture:
    image.load()  # TIFF turns itself upright here, and drops its tag.
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    if image.mode in _DEEP_MODES:
        image = Image.fromarray(to_pixels(np.asarray(image)))
    elif image.has_transparency_data:
        image = Image.fromarray(to_pixels(np.asarray(image.convert("RGBA"))))
    elif image.mode not in ("L", "RGB"):
        image = image.convert("L" if image.mode == "1" else "RGB")
    if shorter_side and (factor := min(image.size) // shorter_side) > 1:
        image = image.reduce(factor)
    if orientation in _TURN_UPRIGHT:
        image = image.transpose(_TURN_UPRIGHT[orientation])
        size = (size[1], size[0]) if orientation >= 5 else size
    return Picture(to_pixels(np.asarray(image)), size)


def _cause(error: Exception) -> str:
    match error:
        case FaceposeError():
            return str(error)
        case FileNotFoundError():
            return "no such file"
        case UnidentifiedImageError():
            return "is not a picture in a known format"
        case Image.DecompressionBombError():
            return f"is over the limit of {MAX_PIXELS // 10**6} megapixels"
        case MemoryError():
            return "is too large for the memory that is free"
        case OSError(strerror=str(reason)):
            return f"cannot be read: {reason}"
    return f"is damaged: {' '.join(str(error).split())}"
