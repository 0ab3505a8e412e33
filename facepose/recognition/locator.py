"""Finding and following faces, with the finder's proposals and the pose network's judgement."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from facepose.imaging.preparation import FACE_WINDOW, Preparation
from facepose.imaging.reading import Pixels
from facepose.imaging.window import Box, cut
from facepose.nn import Array, Network
from facepose.recognition.directions import DEGREES
from facepose.recognition.finder import Finder, is_thumbnail

POSE_PREPARATION = Preparation("face", contrast=True)
POSE_OUTPUTS = ("yaw", "pitch", "face", "x", "y", "height", "width")
BOX_UNIT = 0.2  # window heights, or natural logarithms of a size, in one unit of the box outputs
# What mirroring the window does to each output.
MIRROR_SIGNS = np.array([-1, 1, 1, -1, 1, 1, 1], np.float32)

# Chosen with `python -m scripts.webcam.measure --part tune`.
# Evidence is the pose network's logit, and a share of the finder's.
LEAST_EVIDENCE = 2.3
_FINDER_WEIGHT = 0.4
_LEAST_PROPOSAL = -1.6
_ALLOWANCES = (5.0, 3.0, 0.0)  # the evidence that a better box may yet bring, at each look
_USUAL_SIZE = 0.3  # of the picture's shorter side
# A false find would hide a real face that is smaller, so beside a face more is asked.
_LEAST_BESIDE_A_FACE, _BESIDE_A_FACE = -0.3, 2.5
_IN_A_THUMBNAIL = -1.0  # which has little detail, and few places to be fooled in
_LEAST_TO_FOLLOW, _LEAST_TO_FOLLOW_PROFILE = -1.0, -3.0  # a profile shows little of a face


class Sighting(NamedTuple):
    """What the pose network made of one 30×32 `window`."""

    box: Box  # corrected
    yaw: float
    pitch: float
    evidence: float  # that this is a face, as a logit
    window: Pixels

    def blended(self, other: "Sighting", share: float) -> "Sighting":
        """With its angles and evidence moved a `share` of the way to those of `other`."""
        return self._replace(
            yaw=self.yaw + share * (other.yaw - self.yaw),
            pitch=self.pitch + share * (other.pitch - self.pitch),
            evidence=self.evidence + share * (other.evidence - self.evidence),
        )


@dataclass(frozen=True)
class Locator:
    finder: Finder
    pose: Network

    def find(self, pixels: Pixels, least_evidence: float = LEAST_EVIDENCE) -> list[Sighting]:
        """Every face in the picture, largest first."""
        proposals = self.finder.propose(pixels, _LEAST_PROPOSAL)
        least_evidence += _IN_A_THUMBNAIL * is_thumbnail(pixels)
        faces: list[Sighting] = []
        for box, logit in proposals:  # best first, so a face has the finder's best word for it
            if faces and logit < _LEAST_BESIDE_A_FACE:
                break
            if any(
                box.overlap(face.box) > 0.7 and box.height < 1.5 * face.box.height for face in faces
            ):
                continue
            needed = least_evidence + _BESIDE_A_FACE * bool(faces)
            if face := self._refined(pixels, box, logit, needed):
                faces = _one_for_each_place(faces, face)
        return sorted(faces, key=lambda face: -face.box.height)

    def _refined(self, pixels: Pixels, box: Box, logit: float, needed: float) -> Sighting | None:
        """Correct the box twice, giving up as soon as too little evidence is in sight."""
        earlier = None
        for allowance in _ALLOWANCES:
            look = self.look(pixels, box, both_ways=not allowance)
            # A true face looks the same through a slightly different box.
            if earlier and not allowance:
                look = look.blended(earlier, 1 / 3)
            box, earlier = look.box, look
            # There are more places for a small face than a large one, so more chances to be fooled.
            size = math.log(box.height / min(pixels.shape[:2]) / _USUAL_SIZE)
            evidence = look.evidence + _FINDER_WEIGHT * logit + min(size, 0.5)
            if evidence + allowance <= needed:
                return None
        return look._replace(evidence=evidence)

    def follow(self, pixels: Pixels, box: Box) -> Sighting | None:
        """The face that was at `box` a moment ago, or None if it has gone."""
        for _ in range(3):
            look = self.look(pixels, box)
            moved = math.dist(look.box.centre, box.centre) + abs(look.box.height - box.height) / 2
            if moved < 0.12 * box.height and _worth_following(look):
                break
            box = look.box
        x, y = look.box.centre
        inside = 0 <= x < pixels.shape[1] and 0 <= y < pixels.shape[0] and look.box.height > 10
        return look if inside and _worth_following(look) else None

    def look(self, pixels: Pixels, box: Box, both_ways: bool = False) -> Sighting:
        """One pass of the pose network; `both_ways` averages it with one on the mirror image."""
        region = POSE_PREPARATION.region(box)
        window = cut(pixels, region)
        inputs = POSE_PREPARATION.inputs(window[None])
        outputs = both_ways_outputs(self.pose, inputs) if both_ways else self.pose(inputs)
        return _sighting(outputs[0].tolist(), region, window)


def _one_for_each_place(faces: list[Sighting], new: Sighting) -> list[Sighting]:
    """Where finds overlap, as a face and its own eye may, the one with more evidence stays."""
    apart = []
    for face in faces:
        if new.box.overlap(face.box) < 0.5:
            apart.append(face)
        elif face.evidence >= new.evidence:
            return faces
    return [*apart, new]


def _worth_following(look: Sighting) -> bool:
    return look.evidence > (_LEAST_TO_FOLLOW_PROFILE if abs(look.yaw) > 60 else _LEAST_TO_FOLLOW)


def both_ways_outputs(pose: Network, inputs: Array) -> Array:
    """The pose network's outputs, averaged with what it says of the mirror images."""
    outputs = pose(np.concatenate([inputs, inputs[:, :, ::-1]]))
    mean: Array = (outputs[: len(inputs)] + outputs[len(inputs) :] * MIRROR_SIGNS) / 2
    return mean


def _sighting(outputs: list[float], region: Box, window: Pixels) -> Sighting:
    yaw, pitch, evidence = outputs[:3]
    dx, dy, log_height, log_width = [min(max(o * BOX_UNIT, -1), 1) for o in outputs[3:]]
    x, y = region.centre
    height = region.height / FACE_WINDOW * math.exp(log_height)
    width = 0.8 * height * math.exp(log_width)
    box = Box.around(x + dx * region.height, y + dy * region.height, width, height)
    return Sighting(box, yaw * DEGREES, pitch * DEGREES, evidence, window)
