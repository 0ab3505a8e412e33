"""Staying with one face from frame to frame, and searching only when there is none."""

import math

import cv2
import numpy as np

from facepose.finding.locator import Locator
from facepose.finding.sighting import Sighting
from facepose.imaging.reading import Pixels
from facepose.imaging.window import INPUT_SHAPE, Box, cut, sampled_mean

SEARCH_EVERY = 0.19  # seconds
# A scene in which no spot has changed by this share of its brightness is searched less often.
_CHANGE, _SEARCH_STILL_EVERY = 0.06, 0.8
# How long a lost face's place is kept from a face elsewhere, and from one in the background.
_KEPT_FROM_PEERS, _KEPT_FROM_SMALLER = 0.18, 1.5
_SMALLER = 0.7
# Following needs little evidence, so a face that stays doubtful is shown to the finder again.
_DOUBT_FOR, _LATELY = 0.25, 0.5


class Follower:
    def __init__(self, locator: Locator) -> None:
        self._locator, self._least = locator, locator.thresholds
        self._box: Box | None = None
        self._seen = self._trusted = self._searched = -math.inf
        self._lost = True
        self._evidence = 0.0
        self._scene = np.zeros(INPUT_SHAPE, np.uint8)

    @property
    def plain_to_see(self) -> bool:
        """Whether the face has lately been clear enough for small movements to be believed."""
        return self._evidence > self._least.plain

    def update(self, pixels: Pixels, time: float) -> Sighting | None:
        """The first face to appear, for as long as it stays."""
        if time - self._seen > _KEPT_FROM_SMALLER and self._lost:
            self._box = None
        sighting = self._follow(pixels, self._box, time) if self._box else None
        if sighting is None and self._search_is_due(pixels, time):
            sighting = self._search(pixels, time)
        self._lost = sighting is None
        if sighting:
            forgotten = 1 - math.exp((self._seen - time) / _LATELY)
            self._evidence += forgotten * (sighting.evidence - self._evidence)
            self._box, self._seen = sighting.box, time
        return sighting

    def _follow(self, pixels: Pixels, box: Box, time: float) -> Sighting | None:
        [sighting] = self._locator.follow(pixels, [Sighting(box, self._scene)])
        if sighting is None:
            return None
        if sighting.evidence < self._least.doubtful:
            if time - self._trusted < _DOUBT_FOR:
                return sighting
            if self._lost or not self._confirmed(pixels, sighting.box):
                return None
        self._trusted = time
        return sighting

    def _confirmed(self, pixels: Pixels, box: Box) -> bool:
        surroundings = cut(pixels, box.window(2.0), (90, 96))
        return bool(self._locator.find(surroundings, self._least.confirm))

    def _search_is_due(self, pixels: Pixels, time: float) -> bool:
        if self._lost and time - self._searched < SEARCH_EVERY:
            return False
        scene = sampled_mean(pixels, INPUT_SHAPE)
        still = cv2.norm(scene, self._scene, cv2.NORM_INF) < 1 + _CHANGE * scene.mean()
        if still and not self._box and time - self._searched < _SEARCH_STILL_EVERY:
            return False
        self._searched, self._scene = time, scene
        return True

    def _search(self, pixels: Pixels, time: float) -> Sighting | None:
        faces = self._locator.find(
            pixels,
            None if self._box else self._least.start_track,
            min(pixels.shape[:2]) / 10 if min(pixels.shape[:2]) > 160 else None,
        )
        if last := self._box:
            faces.sort(key=lambda face: math.dist(face.box.centre, last.centre))
            faces = [face for face in faces if time - self._seen >= _wait_for(face.box, last)]
        if not faces:
            return None
        self._trusted = time
        # Judged as every later frame will be, so that the angles do not jump.
        return self._locator.look(pixels, faces[0].box)


def _wait_for(box: Box, lost: Box) -> float:
    if box.height < _SMALLER * lost.height:
        return _KEPT_FROM_SMALLER
    return 0.0 if math.dist(box.centre, lost.centre) < lost.height else _KEPT_FROM_PEERS
