"""Finding the things in the backgrounds that the networks mistake for faces."""

import cv2
import numpy as np
from numpy.random import Generator

from facepose.finding.finder import Finder
from facepose.finding.locator import POSE_PREPARATION
from facepose.imaging.reading import Pixels
from facepose.nn import Network
from scripts.webcam.canvas import Plane, onto_canvas


def false_finds(
    pictures: list[Pixels], finder: Finder, pose: Network | None, count: int, rng: Generator
) -> list[Plane]:
    """Canvases of the finder's proposals in `count` of the pictures: the half that it likes best
    or, given `pose`, the third that that does."""
    found = []
    for index in rng.integers(len(pictures), size=count):
        picture = _varied(pictures[index], rng)
        found += [(picture, *proposal) for proposal in finder.propose(picture, -2.6)[:7]]
    logits = np.array([logit for _, _, logit in found])
    if pose:
        windows = np.array([POSE_PREPARATION.around(picture, box) for picture, box, _ in found])
        logits = pose(POSE_PREPARATION.inputs(windows))[:, 6]
    best = np.argsort(-logits)[: len(found) // (3 if pose else 2)]
    return [onto_canvas(*found[i][:2], border=cv2.BORDER_REFLECT) for i in best]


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
