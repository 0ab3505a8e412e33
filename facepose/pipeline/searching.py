"""Searching for faces costs many times what following them does, so it is done sparingly."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from facepose.detection.detector import Detector
from facepose.imaging.reading import Pixels
from facepose.imaging.window import sampled_mean
from facepose.results import Box, Detection

# Seconds between searches where the scene has changed: with nobody in view, and with somebody.
_WHILE_EMPTY, _WHILE_FOLLOWING = 0.1, 0.33
_WHOLE_EVERY = 8  # searches
_CHANGE = 0.06  # of the scene's brightness
_CELLS_IN_A_FACE = 3  # each way, in the map of changes
_AROUND_A_HEAD = 1.5  # a followed head changes a part this many times the size of its face


class SearchSchedule:
    def __init__(self) -> None:
        self._scene: Pixels = np.zeros((0, 0), np.uint8)  # a small copy, from the last search
        self.hurry()

    def hurry(self) -> None:
        """Make a search of the whole picture due."""
        self._searched = self._searched_whole = -math.inf

    def search(
        self, detector: Detector, pixels: Pixels, time: float, smallest: float, known: Sequence[Box]
    ) -> list[Detection]:
        """If a search is due, the faces of `smallest` pixels or more, other than the `known`."""
        every = _WHILE_FOLLOWING if known else _WHILE_EMPTY
        if time - self._searched < every - 1e-3:
            return []
        self._searched, before = time, self._scene
        if time - self._searched_whole >= _WHOLE_EVERY * every:
            rows, columns = (math.ceil(_CELLS_IN_A_FACE * n / smallest) for n in pixels.shape[:2])
            self._searched_whole, self._scene = time, sampled_mean(pixels, (rows, columns), 1)
            return detector.detect(pixels, smallest, known=known)
        self._scene = sampled_mean(pixels, (len(before), before.shape[1]), 1)
        changed = _changed_part(before, self._scene, len(pixels) / len(before), known)
        if changed is None:
            return []
        # The change may be only the edge of a face, as when it comes out from behind another.
        reach = max([smallest, *(box.height for box in known)])
        within = Box.around(*changed.centre, changed.width + 2 * reach, changed.height + 2 * reach)
        return detector.detect(pixels, smallest, known=known, within=within)


def _changed_part(before: Pixels, now: Pixels, cell: float, known: Sequence[Box]) -> Box | None:
    change = cv2.absdiff(before, now) > 1 + _CHANGE * cv2.mean(now)[0]
    for box in known:
        x, y, width, height = box.window(_AROUND_A_HEAD).scaled(1 / cell)
        change[max(round(y), 0) : round(y + height), max(round(x), 0) : round(x + width)] = False
    part = Box(*cv2.boundingRect(change.view(np.uint8)))
    return part.scaled(cell) if part.width else None
