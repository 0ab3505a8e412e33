"""Which finds are in the same place, and non-maximum suppression among them."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from facepose.results import Box

Clash = Callable[[Box, Box], bool]

_FEW = 24  # up to so many, comparing every pair is quicker than asking NumPy which are near


def same_face(a: Box, b: Box) -> bool:
    return 0.6 < a.height / b.height < 1 / 0.6 and a.overlap(b) > 0.6


def overlapping(a: Box, b: Box) -> bool:
    """As a face and its own eye are."""
    return a.overlap(b) >= 0.5


class Places:
    """Boxes, of which a crowd has thousands, to ask others about."""

    def __init__(self, boxes: Iterable[Box] = ()) -> None:
        self._boxes: list[Box] = []
        self._edges = np.empty((_FEW, 4))
        for box in boxes:
            self.add(box)

    def add(self, box: Box) -> None:
        if len(self._boxes) == len(self._edges):
            self._edges = np.vstack([self._edges, self._edges])
        self._edges[len(self._boxes)] = box.x, box.y, box.x + box.width, box.y + box.height
        self._boxes.append(box)

    def any(self, clash: Clash, box: Box) -> bool:
        """Whether `box` clashes with one of those that it touches."""
        near = self._boxes
        if len(near) > _FEW:
            left, top, right, bottom = self._edges[: len(near)].T
            across = (left < box.x + box.width) & (right > box.x)
            down = (top < box.y + box.height) & (bottom > box.y)
            near = [near[i] for i in np.flatnonzero(across & down)]
        return any(clash(box, other) for other in near)


def survivors(boxes: Sequence[Box], clash: Clash) -> list[int]:
    """The indices of those `boxes`, which come best first, that `clash` with no better survivor."""
    kept, taken = [], Places()
    for index, box in enumerate(boxes):
        if not taken.any(clash, box):
            kept.append(index)
            taken.add(box)
    return kept
