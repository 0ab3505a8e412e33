"""Knowing a picture again, so that a score can say when it rests on training pictures."""

import hashlib
from collections.abc import Sequence
from typing import cast

import cv2
import numpy as np

from facepose.datasets import Example
from facepose.datasets.cmu import cmu_name
from facepose.imaging.preparation import PORTRAIT_SIZES
from facepose.imaging.reading import Picture, Pixels
from facepose.imaging.window import area_mean, sampled_mean
from facepose.inference.provenance import SKETCH_BYTES, Marks
from facepose.results import INPUT_SHAPE

# Saving again as JPEG, or resizing, flips fewer of a sketch's 256 bits than this. Two photographs
# of one sitter in one pose differ in more.
_NEAR = 20


def fingerprint(example: Example, picture: Picture) -> int:
    """A number that is the same for copies of one picture, and for CMU's three sizes of it."""
    name = cmu_name(example.name.replace("\\", "/")) if picture.size in PORTRAIT_SIZES else None
    small = sampled_mean(picture.pixels, INPUT_SHAPE)
    content = "_".join(name[:4]).encode() if name else small.tobytes()
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest())


def sketch(picture: Picture) -> bytes:
    """A perceptual hash: the signs of the picture's 16×16 slowest cosine waves."""
    small: Pixels = area_mean(picture.pixels, (32, 32))
    return np.packbits(cv2.dct(small.astype(np.float32))[:16, :16] > 0).tobytes()


def source(name: str) -> str:
    """Stands for where a data set lies, without telling."""
    return hashlib.blake2b(name.encode(errors="replace"), digest_size=8).hexdigest()


def known(marks: Marks, fingerprints: Sequence[int], sketches: Sequence[bytes]) -> list[bool]:
    """For each picture, whether it is a copy or a near copy of one that `marks` holds."""
    words = np.frombuffer(b"".join(marks.sketches), np.uint64).reshape(-1, SKETCH_BYTES // 8)
    first = words[:, 0].copy()

    def near(sketch: bytes) -> bool:
        own = np.frombuffer(sketch, np.uint64)
        likely = words[np.bitwise_count(first ^ own[0]) < _NEAR]
        return cast(bool, (np.bitwise_count(likely ^ own).sum(axis=1) < _NEAR).any().item())

    pairs = zip(fingerprints, sketches, strict=True)
    return [exact in marks.fingerprints or (len(words) > 0 and near(s)) for exact, s in pairs]
