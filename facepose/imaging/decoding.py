"""Files and Pillow images become upright pictures."""

import io
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
from PIL import ExifTags, Image, ImageFile, ImageOps, UnidentifiedImageError

from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.imaging.modes import pixels_of
from facepose.imaging.picture import Picture, Stored
from facepose.imaging.samples import to_pixels

MAX_PIXELS = 150_000_000

# Named, because some of Pillow's other decoders start outside programs. The common ones come
# first: Pillow loads all its plug-ins when it reaches one that it has not met.
_FORMATS = ("JPEG", "PNG", "PPM", "BMP", "GIF", "WEBP", "TIFF", "AVIF", "SUN", "JPEG2000", "TGA")
_ORIENTATION = ExifTags.Base.Orientation
# These decoders hold several copies of a picture at once, and 16-bit colour is twice the size.
_HUNGRY_PIXELS = MAX_PIXELS // 2
_HUNGRY_FORMATS = ("WEBP", "JPEG2000")
# Threads take turns at pictures larger than this, so that memory is needed for only one.
_LARGE_PIXELS = 30_000_000
_one_at_a_time = threading.Lock()

_File = PathLike | bytes | Stored


def decoded(source: _File | Image.Image, shorter_side: int | None) -> Picture:
    with _naming_errors(source):
        if isinstance(source, Image.Image):
            upright = ImageOps.exif_transpose(source)
            return Picture(pixels_of(upright, shorter_side), upright.size)
        with _open(source) as file, _identify(file) as image:
            pixels = image.width * image.height
            limit = _HUNGRY_PIXELS if image.format in _HUNGRY_FORMATS else MAX_PIXELS
            if pixels > limit:
                raise FaceposeError(_over(limit))
            with _one_at_a_time if pixels > _LARGE_PIXELS else nullcontext():
                return _decode(file, image, shorter_side)


def upright_size(source: _File) -> tuple[int, int]:
    with _naming_errors(source), _open(source) as file, _identify(file) as image:
        if image.format == "TIFF":  # Its size is upright already.
            return image.size
        # PNG's own `getexif` would decode the picture.
        return _turned_size(image.size, Image.Image.getexif(image).get(_ORIENTATION, 1))


def has_known_format(file: PathLike | Stored) -> bool:
    try:
        with _open(file) as opened, _identify(opened):
            return True
    except Exception:
        return False


@contextmanager
def _naming_errors(source: _File | Image.Image) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Decoders raise errors of every kind on damaged files.
        name = "the picture" if isinstance(source, bytes | Image.Image) else f"{source!s:.300}"
        raise FaceposeError(f"{name}: {_cause(error)}") from error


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
    with suppress(UnidentifiedImageError):
        return Image.open(file, formats=("AVIF",))
    import pillow_heif

    pillow_heif.register_heif_opener()
    return Image.open(file, formats=("HEIF",))


def _decode(file: IO[bytes], image: ImageFile.ImageFile, shorter_side: int | None) -> Picture:
    if image.format == "PPM" and image.mode in ("L", "I", "RGB"):
        return _netpbm(file, image)
    stored, has_deep_colour = image.size, _has_deep_colour(image)
    if shorter_side:
        image.draft(None, (shorter_side, shorter_side))
    image.load()  # TIFF turns itself upright here, and drops its tag.
    orientation = image.getexif().get(_ORIENTATION, 1)
    # Pillow keeps the high 8 bits of 16-bit colour, which leaves little of 10 or 12 bits.
    is_lost = has_deep_colour and not any(
        any(image.getchannel(colour).histogram()[16:]) for colour in "RGB"
    )
    upright = _turned(_deep_colour(file, image) if is_lost else image, orientation)
    return Picture(pixels_of(upright, shorter_side), _turned_size(stored, orientation))


def _has_deep_colour(image: ImageFile.ImageFile) -> bool:
    if image.mode not in ("RGB", "RGBA"):
        return False
    tiff = getattr(image, "tag_v2", {})
    in_planes = tiff.get(ExifTags.Base.PlanarConfiguration) == 2
    if in_planes and 16 in tiff[ExifTags.Base.BitsPerSample]:  # Pillow and OpenCV garble these.
        raise FaceposeError("keeps each 16-bit colour in a plane of its own; save it as PNG")
    return ";16" in str(image.tile[:1])


def _deep_colour(file: IO[bytes], shallow: Image.Image) -> Image.Image:
    import cv2

    if shallow.width * shallow.height > _HUNGRY_PIXELS:
        raise FaceposeError(_over(_HUNGRY_PIXELS))
    Image.Image.close(shallow)  # Frees its memory, and leaves the file open.
    file.seek(0)
    samples = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_UNCHANGED)
    if samples is None:
        raise ValueError("its 16-bit colour cannot be read")
    samples = to_pixels(samples)
    return Image.fromarray(cv2.cvtColor(samples, cv2.COLOR_BGR2RGB, samples))


def _turned(image: Image.Image, orientation: int) -> Image.Image:
    if orientation != 1:
        # `exif_transpose` writes any other tags out again, which fails if one is malformed.
        needed = image.info.keys() & {"transparency", "timestamp"}  # WebP reloads without its time.
        image.info = {key: image.info[key] for key in needed}
        image.getexif()[_ORIENTATION] = orientation
        ImageOps.exif_transpose(image, in_place=True)
    return image


def _turned_size(size: tuple[int, int], orientation: int) -> tuple[int, int]:
    return (size[1], size[0]) if orientation in (5, 6, 7, 8) else size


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


def _over(limit: int) -> str:
    return f"is over the limit of {limit // 10**6} megapixels"


def _cause(error: Exception) -> str:
    match error:
        case FaceposeError():
            return str(error)
        case FileNotFoundError():
            return "no such file"
        case UnidentifiedImageError():
            return "is not a picture in a known format"
        case Image.DecompressionBombError():
            return _over(MAX_PIXELS)
        case ModuleNotFoundError(name="pillow_heif"):
            return "is HEIC or a video; to read HEIC, run: pip install pillow-heif"
        case MemoryError():
            return "is too large for the memory that is free"
        case OSError(strerror=str(reason)):
            return f"cannot be read: {reason}"
    return f"is damaged: {' '.join(str(error).split())}"
