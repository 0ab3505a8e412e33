"""Knowing a picture again, so that a score can say when it rests on training pictures."""

import hashlib
import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from facepose.datasets import Example
from facepose.datasets.cmu import cmu_name
from facepose.imaging.preparation import PORTRAIT_SIZES
from facepose.imaging.reading import Picture
from facepose.imaging.window import area_mean, sampled_mean
from facepose.inference.provenance import SKETCH_BYTES, Marks
from facepose.results import INPUT_SHAPE

_WAVES = math.isqrt(8 * SKETCH_BYTES)  # each way
# Saving again as JPEG moves a picture's waves by about this many grey levels, and a thumbnail's by
# twice as many. Nearly any two photographs, even of one sitter in one pose, lie further apart.
_NOISE, _THUMBNAIL = 6.0, 100


def fingerprint(example: Example, picture: Picture) -> int:
    """A number that is the same for copies of one picture, and for CMU's three sizes of it."""
    name = cmu_name(example.name.replace("\\", "/")) if picture.size in PORTRAIT_SIZES else None
    small = sampled_mean(picture.pixels, INPUT_SHAPE)
    content = "_".join(name[:4]).encode() if name else small.tobytes()
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest())


class Spectrum(NamedTuple):
    """The size of each of a picture's slowest cosine waves, in 16ths of the noise of a copy."""

    waves: bytes

    @classmethod
    def of(cls, picture: Picture) -> "Spectrum":
        waves = cv2.dct(area_mean(picture.pixels, (32, 32)).astype(np.float32))[:_WAVES, :_WAVES]
        noise = _NOISE * (2 if min(picture.size) < _THUMBNAIL else 1)
        return cls(np.rint(waves * (16 / noise)).clip(-127, 127).astype(np.int8).tobytes())

    @property
    def sketch(self) -> bytes:
        """Only the waves' signs, as a perceptual hash, which is what a model keeps."""
        return np.packbits(np.frombuffer(self.waves, np.int8) > 0).tobytes()


def source(name: str) -> str:
    """Stands for where a data set lies, without telling."""
    return hashlib.blake2b(name.encode(errors="replace"), digest_size=8).hexdigest()


def known(
    marks: Marks, fingerprints: Sequence[int], spectra: Sequence[Spectrum | None]
) -> list[bool]:
    """Whether each picture is a copy of one in `marks` or, given its spectrum, a near copy."""
    sketches = np.frombuffer(b"".join(marks.sketches), np.uint8).reshape(-1, SKETCH_BYTES)
    slowest = sketches[:, :8].copy().view(np.uint64).ravel()

    def near(spectrum: Spectrum) -> bool:
        """Noise flips the signs of small waves only, so weigh each flip by its wave's size."""
        sizes = np.square(np.frombuffer(spectrum.waves, np.int8) / np.float32(16))
        own = np.frombuffer(spectrum.sketch, np.uint8)
        large = np.packbits(sizes[:64] > 1).view(np.uint64)
        likely = sketches[(slowest ^ own[:8].view(np.uint64)) & large == 0]
        has_detail = sizes[1:].sum() > 100
        return bool(has_detail and (np.unpackbits(likely ^ own, axis=1) @ sizes < 1).any())

    pairs = zip(fingerprints, spectra, strict=True)
    return [
        exact in marks.fingerprints or bool(s and len(sketches) and near(s)) for exact, s in pairs
    ]
