"""Searching for faces costs many times what following them does, so it is done sparingly."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from facepose.finding.locator import Locator
from facepose.finding.sighting import Sighting
from facepose.imaging.reading import Pixels
from facepose.imaging.window import sampled_mean
from facepose.results import Box

_STILL_EVERY = 8  # searches. The others look only where the scene has changed.
_CHANGE = 0.06  # of the scene's brightness
_CELLS_IN_A_FACE = 2  # each way, in the map of changes
_AROUND_A_HEAD = 1.5  # a followed head changes a part this many times the size of its face


class Searcher:
    def __init__(self, locator: Locator) -> None:
        self._locator = locator
        self._searched = -math.inf
        self._until_whole = 0
        self._scene: Pixels = np.zeros((0, 0), np.uint8)

    def is_due(self, time: float, every: float) -> bool:
        return time - self._searched >= every - 1e-3

    def hurry(self) -> None:
        """Make a search of the whole picture due."""
        self._searched, self._until_whole = -math.inf, 0

    def search(
        self, pixels: Pixels, time: float, smallest: float, known: Sequence[Box]
    ) -> list[Sighting]:
        """Faces of `smallest` pixels or more, other than the `known` ones."""
        self._searched, before = time, self._scene
        cell = smallest / _CELLS_IN_A_FACE
        if self._until_whole:
            self._scene = sampled_mean(pixels, before.shape, halvings=1)
            changed = _changed_part(before, self._scene, len(pixels) / len(before), known)
            if changed is None:
                self._until_whole -= 1
                return []
        else:
            rows, columns = (math.ceil(side / cell) for side in pixels.shape[:2])
            self._scene = sampled_mean(pixels, (rows, columns), halvings=1)
        self._until_whole = (self._until_whole or _STILL_EVERY) - 1
        return self._locator.find(pixels, smallest=smallest)


def _changed_part(before: Pixels, now: Pixels, cell: float, known: Sequence[Box]) -> Box | None:
    change = cv2.absdiff(before, now) > 1 + _CHANGE * cv2.mean(now)[0]
    for box in known:
        x, y, width, height = box.window(_AROUND_A_HEAD).scaled(1 / cell)
        change[max(round(y), 0) : round(y + height), max(round(x), 0) : round(x + width)] = False
    part = Box(*cv2.boundingRect(change.view(np.uint8)))
    return part.scaled(cell) if part.width else None
