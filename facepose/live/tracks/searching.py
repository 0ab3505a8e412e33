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

_WHOLE_EVERY = 8  # searches. The others look only where the scene has changed.
_CHANGE = 0.06  # of the scene's brightness
_CELLS_IN_A_FACE = 3  # each way, in the map of changes
_AROUND_A_HEAD = 1.5  # a followed head changes a part this many times the size of its face


class Searcher:
    def __init__(self, locator: Locator) -> None:
        self._locator = locator
        self._scene: Pixels = np.zeros((0, 0), np.uint8)  # a small copy, from the last search
        self.hurry()

    def is_due(self, time: float, every: float) -> bool:
        return time - self._searched >= every - 1e-3

    def hurry(self) -> None:
        """Make a search of the whole picture due."""
        self._searched, self._until_whole = -math.inf, 0

    def search(
        self,
        pixels: Pixels,
        time: float,
        smallest: float,
        known: Sequence[Box],
        needed: float | None,
    ) -> list[Sighting]:
        """Faces of `smallest` pixels or more, other than the `known` ones, on `needed` evidence."""
        self._searched, before, whole = time, self._scene, not self._until_whole
        self._until_whole = (self._until_whole - 1) % _WHOLE_EVERY
        rows, columns = (math.ceil(_CELLS_IN_A_FACE * side / smallest) for side in pixels.shape[:2])
        shape = (rows, columns) if whole else (before.shape[0], before.shape[1])
        self._scene = sampled_mean(pixels, shape, halvings=1)
        if whole:
            return self._locator.find(pixels, needed, smallest, known=known)
        changed = _changed_part(before, self._scene, len(pixels) / len(before), known)
        if changed is None:
            return []
        # The change may be only the edge of a face, as when it comes out from behind another.
        reach = max([smallest, *(box.height for box in known)])
        within = Box.around(*changed.centre, changed.width + 2 * reach, changed.height + 2 * reach)
        return self._locator.find(pixels, needed, smallest, known=known, within=within)


def _changed_part(before: Pixels, now: Pixels, cell: float, known: Sequence[Box]) -> Box | None:
    change = cv2.absdiff(before, now) > 1 + _CHANGE * cv2.mean(now)[0]
    for box in known:
        x, y, width, height = box.window(_AROUND_A_HEAD).scaled(1 / cell)
        change[max(round(y), 0) : round(y + height), max(round(x), 0) : round(x + width)] = False
    part = Box(*cv2.boundingRect(change.view(np.uint8)))
    return part.scaled(cell) if part.width else None
