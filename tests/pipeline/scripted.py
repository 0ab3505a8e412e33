"""A detector that reports the faces of a script, so that tracks are tested without a network."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from facepose.imaging.window import cut
from facepose.results import Box, Detection, Pose

LEFT, STRAIGHT, RIGHT = Pose(-40, 0, 0), Pose(0, -3, 0), Pose(40, 0, 0)


class Someone(NamedTuple):
    """`looks` seeds the pattern that stands for their face."""

    looks: int
    x: float
    height: float = 60
    pose: Pose = STRAIGHT
    y: float = 120

    @property
    def box(self):
        """A face moves across the picture as it turns about the neck."""
        across, down = (
            -0.55 * self.height * np.sin(np.radians(np.subtract(self.pose[:2], STRAIGHT[:2])))
        )
        return Box.around(
            np.clip(self.x + across, 0.7 * self.height, 480 - 0.7 * self.height),
            self.y + down,
            0.8 * self.height,
            self.height,
        )


@lru_cache(8)
def _pattern(seed, size):
    spots = np.random.default_rng(seed).integers(30, 230, (14, 14), np.uint8)
    return cv2.resize(spots, size, interpolation=cv2.INTER_CUBIC)


class Stage:
    """`script` gives, for a time, the people in view with the front one last."""

    def __init__(self, webcam, script, room=lambda time: 100):
        self.searches = []
        self.model = replace(webcam, framer=replace(webcam.framer, detector=self))
        self._script, self._room = script, room

    def frames(self, seconds, rate=20):
        for number in range(round(seconds * rate)):
            people = self._script(time := number / rate)
            pixels = _pattern(self._room(time), (480, 240)).copy()
            for person in people:
                x, y, width, height = person.box.window(1.25)
                pixels[y : y + height, x : x + width] = _pattern(person.looks, (width, height))
            self._faces = [
                Detection(person.box, cut(pixels, person.box.window(1.25)), person.pose, 20.0)
                for place, person in enumerate(people)
                if not any(person.box.overlap(other.box) > 0.3 for other in people[place + 1 :])
            ]
            yield pixels, time

    def detect(self, pixels, smallest, known, within=None):
        self.searches.append(smallest)
        inside = [face for face in self._faces if not within or face.box.overlap(within) > 0.9]
        return [f for f in inside if f.box.height >= smallest and f.box not in known]

    def follow(self, pixels, places):
        """Like the real one, it takes whichever face is there."""
        there = (next((f for f in self._faces if f.box.overlap(b) > 0.4), None) for b, _ in places)
        return list({face.box: face for face in there if face}.values())
