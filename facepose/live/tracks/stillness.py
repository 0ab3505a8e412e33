"""Whether a face has changed enough to be worth another forward pass, which costs far more."""

import cv2

from facepose.imaging.reading import Pixels
from facepose.imaging.window import cut
from facepose.results import Box

_SHAPE = (15, 16)
_CHANGE = 0.06  # of the face's contrast: a turn of about a degree, which is the network's own noise
_LONGEST = 0.25  # seconds


class Snapshot:
    """A tiny copy of a face, from the frame in which the network last read it."""

    def __init__(self, pixels: Pixels, face: Box, time: float) -> None:
        self._region, self._time = face.window(1.0), time
        self._copy = cut(pixels, self._region, _SHAPE)
        self._limit = self._copy.size * (_CHANGE * cv2.meanStdDev(self._copy)[1].item()) ** 2

    def still_holds(self, pixels: Pixels, time: float) -> bool:
        if time - self._time > _LONGEST:
            return False
        return cv2.norm(cut(pixels, self._region, _SHAPE), self._copy, cv2.NORM_L2SQR) < self._limit
