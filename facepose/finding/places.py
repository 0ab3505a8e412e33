"""Non-maximum suppression: of several finds in one place, the best stays."""

from collections.abc import Callable, Sequence

import numpy as np

from facepose.results import Box

_FEW = 24  # up to so many, comparing every pair is quicker than asking NumPy which are near


def same_face(a: Box, b: Box) -> bool:
    return 0.6 < a.height / b.height < 1 / 0.6 and a.overlap(b) > 0.6


def overlapping(a: Box, b: Box) -> bool:
    """As a face and its own eye are."""
    return a.overlap(b) >= 0.5


def survivors(boxes: Sequence[Box], clash: Callable[[Box, Box], bool]) -> list[int]:
    """The indices of those `boxes`, which come best first, that `clash` with no better survivor."""
    kept: list[int] = []
    edges = np.empty((4, len(boxes)))
    for index, box in enumerate(boxes):
        rivals = kept
        x, y, right, bottom = box.x, box.y, box.x + box.width, box.y + box.height
        if len(kept) > _FEW:
            lefts, tops, rights, bottoms = edges[:, : len(kept)]
            touching = (lefts < right) & (rights > x) & (tops < bottom) & (bottoms > y)
            rivals = [kept[i] for i in np.flatnonzero(touching)]
        if not any(clash(box, boxes[rival]) for rival in rivals):
            edges[:, len(kept)] = x, y, right, bottom
            kept.append(index)
    return kept
