"""Hard negative mining: collecting the things that the networks mistake for faces."""

import cv2
import numpy as np
from numpy.random import Generator

from facepose.finding import rotations
from facepose.finding.finder import Finder
from facepose.finding.locator import Locator
from facepose.imaging.reading import Pixels
from scripts.webcam.canvas import Plane, onto_canvas
from scripts.webcam.heads import HeadMaker

_MOST = 30_000


class FalseFinds:
    """Canvases of the latest false finds in backgrounds, in cats and in people upside down."""

    def __init__(self, maker: HeadMaker) -> None:
        self._maker = maker
        self._canvases: list[Plane] = []

    def draw(self, rng: Generator) -> Plane | None:
        return self._canvases[rng.integers(len(self._canvases))] if self._canvases else None

    def mine(self, judge: Finder | Locator, rng: Generator) -> None:
        def some(pictures: list[Pixels], count: int) -> list[Pixels]:
            return [pictures[i] for i in rng.integers(len(pictures), size=count)]

        maker = self._maker
        for pictures in (
            [_varied(picture, rng) for picture in some(maker.backgrounds, 170)],
            [_varied(picture, rng) for picture in some(maker.cats, 20)],
            some(maker.upside_down, 26),
        ):
            self._canvases = _most_like_faces(pictures, judge) + self._canvases[:_MOST]


def _most_like_faces(pictures: list[Pixels], judge: Finder | Locator) -> list[Plane]:
    """The finder's best proposals or, for a locator, where the pose network then settles."""
    finder = judge if isinstance(judge, Finder) else judge.finder
    found = []
    for picture in pictures:
        proposals = finder.propose(picture, -2.6)[:7]
        if isinstance(judge, Finder):
            found += [(logit, picture, box, 0.0) for box, logit in proposals]
            continue
        looks = judge.looks(picture, [(box, None) for box, _ in proposals])
        looks = judge.looks(picture, [(look.box, look.pose) for look in looks])
        found += [(s.evidence, picture, s.box, rotations.lean(s.pose)) for s in looks]
    found.sort(key=lambda find: -find[0])
    return [onto_canvas(*find[1:]) for find in found[: len(found) // 3]]


def _varied(picture: Pixels, rng: Generator) -> Pixels:
    """Turned, stretched or inverted, a few thousand backgrounds never run out of new shapes."""
    if rng.random() < 0.15:
        picture = 255 - picture
    if rng.random() < 0.25:  # Webcams crush shadows to black.
        picture = np.asarray(
            cv2.addWeighted(picture, 1.5, picture, 0, -rng.uniform(30, 110)), np.uint8
        )
    if rng.random() < 0.5:
        size = np.rint(np.multiply(picture.shape[::-1], rng.uniform(0.7, 1.3, 2))).astype(int)
        picture = np.asarray(cv2.resize(picture, size.tolist()), np.uint8)
    if rng.random() < 0.45:
        rows, columns = picture.shape
        turn = cv2.getRotationMatrix2D(
            (columns / 2, rows / 2), rng.uniform(0, 360), rng.uniform(1, 1.6)
        )
        turned = cv2.warpAffine(picture, turn, (columns, rows), borderMode=cv2.BORDER_REFLECT)
        picture = np.asarray(turned, np.uint8)
    return picture
