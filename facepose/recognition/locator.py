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
from facepose.recognition.finder import Finder

POSE_PREPARATION = Preparation("face", contrast=True)
POSE_OUTPUTS = ("yaw", "pitch", "face", "x", "y", "height", "width")
BOX_UNIT = 0.2  # window heights, or natural logarithms of a size, in one unit of the box outputs
# What mirroring the window does to each output.
MIRROR_SIGNS = np.array([-1, 1, 1, -1, 1, 1, 1], np.float32)

# Chosen with `python -m scripts.webcam.measure --part tune`.
# Evidence is the sum of both networks' logits.
LEAST_EVIDENCE = 3.0
_LEAST_PROPOSAL = -2.0
_LEAST_TO_REFINE = -2.5
_LEAST_TO_FOLLOW = -1.0


class Sighting(NamedTuple):
    """What the pose network made of one 30×32 `window`."""

    box: Box  # corrected
    yaw: float
    pitch: float
    evidence: float  # that this is a face, as a logit
    window: Pixels


@dataclass(frozen=True)
class Locator:
    finder: Finder
    pose: Network

    def find(self, pixels: Pixels, least_evidence: float = LEAST_EVIDENCE) -> list[Sighting]:
        """Every face in the picture, largest first."""
        proposals = self.finder.propose(pixels, _LEAST_PROPOSAL)
        first_looks = self.look(pixels, [proposal.box for proposal in proposals])
        candidates = [
            (proposal.logit, look)
            for proposal, look in zip(proposals, first_looks, strict=True)
            if look.evidence > _LEAST_TO_REFINE
        ]
        candidates.sort(key=lambda candidate: -candidate[0] - candidate[1].evidence)
        faces: list[Sighting] = []
        for _, look in candidates:
            if any(look.box.overlap(face.box) > 0.5 for face in faces):
                continue
            (look,) = self.look(pixels, [look.box])
            # Several proposals may end at one face; the finder's best word for it counts.
            support = [logit for logit, other in candidates if other.box.overlap(look.box) > 0.5]
            best = max(support, default=_LEAST_PROPOSAL)
            if look.evidence + best < least_evidence - 3:
                continue
            (look,) = self.look(pixels, [look.box], both_ways=True)
            look = look._replace(evidence=look.evidence + best)
            if look.evidence > least_evidence and all(look.box.overlap(f.box) < 0.5 for f in faces):
                faces.append(look)
        return sorted(faces, key=lambda face: -face.box.height)

    def follow(self, pixels: Pixels, box: Box) -> Sighting | None:
        """The face that was at `box` a moment ago, or None if it has gone."""
        for _ in range(3):
            (look,) = self.look(pixels, [box])
            moved = math.dist(look.box.centre, box.centre) + abs(look.box.height - box.height) / 2
            if moved < 0.12 * box.height and look.evidence > _LEAST_TO_FOLLOW:
                break
            box = look.box
        x, y = look.box.centre
        inside = 0 <= x < pixels.shape[1] and 0 <= y < pixels.shape[0] and look.box.height > 10
        return look if inside and look.evidence > _LEAST_TO_FOLLOW else None

    def look(self, pixels: Pixels, boxes: list[Box], both_ways: bool = False) -> list[Sighting]:
        """One pass of the pose network on each box; `both_ways` averages with the mirror image."""
        if not boxes:
            return []
        regions = [POSE_PREPARATION.region(box) for box in boxes]
        windows = np.array([cut(pixels, region) for region in regions])
        inputs = POSE_PREPARATION.inputs(windows)
        outputs = both_ways_outputs(self.pose, inputs) if both_ways else self.pose(inputs)
        return list(map(_sighting, outputs.tolist(), regions, windows))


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
