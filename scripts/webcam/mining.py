"""Finding the things in the backgrounds that the networks mistake for faces."""

import cv2
import numpy as np
from numpy.random import Generator

from facepose.imaging.reading import Pixels
from facepose.imaging.window import Box
from facepose.nn import Network
from facepose.recognition.finder import Finder
from facepose.recognition.locator import Locator
from scripts.webcam.canvas import Plane, onto_canvas


def false_finds(
    backgrounds: list[Pixels], finder: Finder, pose: Network | None, pictures: int, rng: Generator
) -> list[Plane]:
    """Canvases of the finder's proposals or, given `pose`, of those that it likes best."""
    found: list[tuple[float, Pixels, Box]] = []
    for index in rng.integers(len(backgrounds), size=pictures):
        picture = _varied(backgrounds[index], rng)
        proposals = finder.propose(picture, -2.6, most=7)
        if pose is None:
            found += [(logit, picture, box) for box, logit in proposals]
            continue
        locator = Locator(finder, pose)
        looks = [locator.look(picture, locator.look(picture, box).box) for box, _ in proposals]
        found += [(look.evidence, picture, look.box) for look in looks]
    found.sort(key=lambda find: -find[0])
    kept = found[: len(found) // 3] if pose else found[: len(found) * 2 // 3]
    return [onto_canvas(picture, box, cv2.BORDER_REFLECT) for _, picture, box in kept]


def _varied(picture: Pixels, rng: Generator) -> Pixels:
    """Turned, stretched or inverted, a few thousand backgrounds never run out of new shapes."""
    if rng.random() < 0.25:
        picture = 255 - picture
    if rng.random() < 0.25:  # Webcams crush shadows to black.
        picture = np.asarray(
            cv2.addWeighted(picture, 1.5, picture, 0, -rng.uniform(30, 110)), np.uint8
        )
    if rng.random() < 0.5:
        size = np.rint(np.multiply(picture.shape[::-1], rng.uniform(0.7, 1.3, 2))).astype(int)
        picture = np.asarray(cv2.resize(picture, size.tolist()), np.uint8)
    if rng.random() < 0.6:
        rows, columns = picture.shape
        turn = cv2.getRotationMatrix2D(
            (columns / 2, rows / 2), rng.uniform(0, 360), rng.uniform(1, 1.6)
        )
        turned = cv2.warpAffine(picture, turn, (columns, rows), borderMode=cv2.BORDER_REFLECT)
        picture = np.asarray(turned, np.uint8)
    return picture
