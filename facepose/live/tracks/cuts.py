"""Noticing where an edited video cuts to another scene."""

import cv2
import numpy as np

from facepose.imaging.reading import Pixels
from facepose.imaging.window import sampled_mean
from facepose.live.tracks.look import edges

_SHAPE = (24, 32)
_BLANK, _BLACK = 8, 20  # grey levels: the range of a frame that shows nothing; a bar at its side
_CHANGE, _MOST_OF_IT = 0.1, 0.5  # a spot's change in brightness, and the share of such spots
_SUDDEN = 2.5  # times the change between the two frames before, which a pan has too
_SAME_EDGES, _KNOCK = 0.65, 4  # a correlation, at a shift of up to so many spots


class Cuts:
    """A cut changes most of the picture at once, and leaves other edges."""

    def __init__(self) -> None:
        self._scene: Pixels | None = None
        self._change = 0.0

    def is_cut(self, pixels: Pixels) -> bool:
        """A blank frame, as in a fade or behind a hand, is passed over."""
        before, now = self._scene, sampled_mean(pixels, _SHAPE, halvings=1)
        darkest, brightest, *_ = cv2.minMaxLoc(now)
        if brightest - darkest < _BLANK:
            return False
        self._scene = now
        if before is None:
            return False
        earlier, self._change = self._change, cv2.norm(now, before, cv2.NORM_L1 | cv2.NORM_RELATIVE)
        if self._change < max(_SUDDEN * earlier, _CHANGE * _MOST_OF_IT):
            return False
        brighter = np.maximum(now, before)
        lit = brighter > min(_BLACK, brightest / 4)
        changed = lit & (cv2.absdiff(now, before) > _CHANGE * brighter)
        most = changed.sum() > _MOST_OF_IT * lit.sum()
        return bool(most) and not _is_same_scene(before, now)


def _is_same_scene(before: Pixels, now: Pixels) -> bool:
    """As it is after a change of light, or a knock to the camera."""
    middle = edges(before)[_KNOCK:-_KNOCK, _KNOCK:-_KNOCK]
    return bool(cv2.matchTemplate(edges(now), middle, cv2.TM_CCOEFF_NORMED).max() > _SAME_EDGES)
