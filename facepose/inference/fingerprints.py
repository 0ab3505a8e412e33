"""Knowing a picture again, so that a score can say when it rests on training pictures."""

import hashlib
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from facepose.datasets import Example
from facepose.datasets.cmu import cmu_name
from facepose.imaging.preparation import PORTRAIT_SIZES
from facepose.imaging.reading import Picture
from facepose.imaging.window import area_mean, sampled_mean
from facepose.inference.provenance import HASH_BYTES, Fingerprints
from facepose.nn import Array
from facepose.results import INPUT_SHAPE

_SIDE, _BITS = 16, 8 * HASH_BYTES
# A quarter of a perceptual hash's bits flip when its small picture changes by 1.5 grey levels (root
# mean square). Saving again as JPEG changes it less, and a second photograph nearly always more.
_STEP, _NEAR = 77, _BITS // 4


def fingerprint(example: Example, picture: Picture) -> int:
    """A number that is the same for copies of one picture, and for CMU's three sizes of it."""
    if picture.size in PORTRAIT_SIZES and (name := cmu_name(example.name)):
        content = "_".join(name[:4]).encode()
    else:
        content = sampled_mean(picture.pixels, INPUT_SHAPE).tobytes()
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest())


def perceptual_hash(picture: Picture) -> bytes:
    """A locality-sensitive hash, from which the picture cannot be drawn again.

    Each bit says whether a random sum of the pixels lies in an odd or an even step. Near copies
    share most bits, and any other two pictures share half, however alike they look.
    """
    small = area_mean(picture.pixels, (4 * _SIDE, 4 * _SIDE)).astype(np.float32)
    values = cv2.resize(small, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).ravel()
    sums = _random_signs() @ (values - values.mean()) / _STEP + np.arange(_BITS) / _BITS
    return np.packbits(sums % 2 < 1).tobytes()


@cache
def _random_signs() -> Array:
    """From a hash function, because saved hashes need them to be the same for ever."""
    stream = hashlib.shake_128(b"facepose").digest(_BITS * _SIDE**2 // 8)
    bits = np.unpackbits(np.frombuffer(stream, np.uint8)).reshape(_BITS, -1)
    return np.where(bits, np.float32(1), np.float32(-1))


def source(name: str) -> str:
    """Stands for a name that holds a path, without telling it."""
    return hashlib.blake2b(name.encode(errors="replace"), digest_size=8).hexdigest()


def known(
    seen: Fingerprints, fingerprints: Sequence[int], hashes: Sequence[bytes | None]
) -> list[bool]:
    """Whether each picture is a copy of one in `seen` or, given its hash, a near copy."""
    kept = np.frombuffer(b"".join(seen.perceptual), np.uint64).reshape(-1, HASH_BYTES // 8)
    first = kept[:, 0].copy()

    def near(asked: bytes) -> bool:
        own = np.frombuffer(asked, np.uint64)
        likely = kept[np.bitwise_count(first ^ own[0]) <= 24]  # One word rules out nearly all.
        return bool((np.bitwise_count(likely ^ own).sum(axis=1) <= _NEAR).any())

    pairs = zip(fingerprints, hashes, strict=True)
    return [exact in seen.exact or bool(s and len(kept) and near(s)) for exact, s in pairs]
