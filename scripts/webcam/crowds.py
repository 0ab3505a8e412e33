"""Faces found, and false finds, in photos of groups."""

from typing import NamedTuple

import numpy as np

from facepose.detection.detector import Detector, usual_smallest
from facepose.parallel import in_order
from facepose.results import Box, Detection
from scripts.webcam.sources import Crowd

_MATCH = 0.3  # intersection over union


class Finds(NamedTuple):
    """The score of each face that counts (-inf if it is missed), with its height as a multiple of
    the smallest that is looked for, and the score of each false find."""

    scores: np.ndarray
    heights: np.ndarray
    false: np.ndarray


def finds(detector: Detector, crowds: list[Crowd]) -> Finds:
    scores, heights, false = [], [], []
    for crowd, found in zip(
        crowds, in_order(lambda c: detector.detect(c.pixels), crowds), strict=True
    ):
        assert isinstance(found, list)
        smallest = usual_smallest(min(crowd.pixels.shape[:2]))
        counted = [box for box, counts in crowd.faces if counts and box.height >= smallest]
        scores += [_best(found, box) for box in counted]
        heights += [box.height / smallest for box in counted]
        false += [f.score for f in found if all(f.box.iou(box) < _MATCH for box, _ in crowd.faces)]
    return Finds(*map(np.array, (scores, heights, false)))


def _best(found: list[Detection], box: Box) -> float:
    return max((face.score for face in found if face.box.iou(box) >= _MATCH), default=-np.inf)
