"""The first steps of a picture's way through: find the faces, and cut a window on each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from facepose.detection.detector import Detector, usual_smallest
from facepose.errors import FaceposeError
from facepose.imaging.preparation import Preparation
from facepose.imaging.reading import Picture
from facepose.results import Box, Detection

# Large pictures are decoded at no less than this. A face of a 25th of it still fills a window.
SHORTER_SIDE = 720
LEAST_SMALLEST = 12  # pixels


def check_smallest(smallest: float | None) -> None:
    if smallest is not None and not LEAST_SMALLEST <= smallest < math.inf:
        raise FaceposeError(f"the smallest face must be {LEAST_SMALLEST} pixels or more")


@dataclass(frozen=True)
class Framer:
    preparation: Preparation
    detector: Detector

    def frame(self, picture: Picture, smallest: float | None = None) -> list[Detection]:
        """Each face that is `smallest` pixels high or more, largest first, or the whole picture."""
        check_smallest(smallest)
        if self.preparation.takes_whole(picture.size):
            return [Detection(Box(0, 0, *picture.size), self.preparation.whole(picture))]
        smallest = (smallest or usual_smallest(min(picture.size))) / _reduction(picture)
        return self.cut(picture, self.detector.detect(picture.pixels, smallest))

    def cut(self, picture: Picture, found: Sequence[Detection]) -> list[Detection]:
        """With this model's windows, and with boxes at full resolution."""
        if not self.preparation.upright:
            around = self.preparation.around
            found = [d._replace(window=around(picture.pixels, d.box), turn=0.0) for d in found]
        reduction = _reduction(picture)
        return [d if reduction == 1 else d._replace(box=d.box.scaled(reduction)) for d in found]


def _reduction(picture: Picture) -> float:
    return picture.size[1] / len(picture.pixels)
