"""The first steps of a picture's way through: find the faces, and cut a window on each."""

from collections.abc import Sequence
from dataclasses import dataclass

from facepose.errors import FaceposeError
from facepose.finding.finder import usual_smallest
from facepose.finding.locator import Locator
from facepose.finding.sighting import Sighting
from facepose.imaging.preparation import Preparation
from facepose.imaging.reading import Picture
from facepose.results import Box

# Large pictures are decoded at no less than this. A face of a 25th of it still fills a window.
SHORTER_SIDE = 720
LEAST_SMALLEST = 12  # pixels


@dataclass(frozen=True)
class Framer:
    preparation: Preparation
    locator: Locator

    def frame(self, picture: Picture, smallest: float | None = None) -> list[Sighting]:
        """Each face that is `smallest` pixels high or more, largest first, or the whole picture."""
        if smallest is not None and not smallest >= LEAST_SMALLEST:
            raise FaceposeError(f"the smallest face must be {LEAST_SMALLEST} pixels or more")
        if self.preparation.takes_whole(picture.size):
            return [Sighting(Box(0, 0, *picture.size), self.preparation.whole(picture))]
        smallest = (smallest or usual_smallest(min(picture.size))) / _reduction(picture)
        return self.cut(picture, self.locator.find(picture.pixels, smallest=smallest))

    def cut(self, picture: Picture, found: Sequence[Sighting]) -> list[Sighting]:
        """The locator's sightings, with this model's windows and with boxes at full resolution."""
        preparation, framed = self.preparation, []
        for box, window, pose, evidence in found:
            own = window if preparation.upright else preparation.around(picture.pixels, box)
            framed.append(Sighting(box.scaled(_reduction(picture)), own, pose, evidence))
        return framed


def _reduction(picture: Picture) -> float:
    return picture.size[1] / len(picture.pixels)
