"""`detect` the faces in a whole picture, or `refine` places that are known already."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from facepose.detection import rotations
from facepose.detection.finder import SAME_PLACE, Place, propose
from facepose.detection.outputs import ASPECT, BOX_UNIT, POSE_OUTPUTS, ROTATION_OUTPUTS
from facepose.detection.suppression import suppress
from facepose.imaging.preparation import FACE_WINDOW, Preparation
from facepose.imaging.reading import Pixels
from facepose.imaging.window import cut_turned
from facepose.nn import Network
from facepose.results import Box, Detection

POSE_PREPARATION = Preparation("face", contrast=True, upright=True)
SAME_FACE = 0.2  # Boxes that overlap by more than this (intersection over union) are one face.
SETTLED = 0.08  # face heights. A window that is further out is moved, and looked at again
MOST_LOOKS = 3
# The prior on a face's size, as a share of the picture's shorter side: see `size_prior`.
USUAL_SIZE, LARGE_SIZE = 0.3, 0.5
SMALLEST_PIXELS, SMALLEST_SHARES = (8, 16, 48), (10, 25)  # see `usual_smallest`

_NEARLY_SETTLED = 0.12  # which is good enough for a face that will be looked at in the next frame
_HASTE = 1.0  # added to the least proposal, in a search of a part
_MOST_LEAN = 125  # degrees to which a head is followed
_AT_ONCE = 32  # windows in one forward pass


class Thresholds(NamedTuple):
    """Least scores. They are chosen for one pair of networks, and saved with their weights."""

    propose: float  # the finder's, for a place to be looked at
    refine: float  # the total, for it to be looked at again
    detect: float  # the total, for it to be a face
    follow: float  # the pose network's alone, for a face that was there a moment ago


def usual_smallest(shorter_side: float) -> float:
    """The height of the smallest face that is looked for, unless the user says otherwise."""
    (tiny, small, large), (usual, fine) = SMALLEST_PIXELS, SMALLEST_SHARES
    # Under 16 pixels a face is a guess, unless the picture is itself a thumbnail of one.
    in_small_pictures = max(shorter_side / usual, tiny if shorter_side < large else small)
    return min(in_small_pictures, max(large, shorter_side / fine))


def size_prior(share: float) -> float:
    """There are more places for a small face than for a large one, so more chances to be fooled."""
    return math.log(min(share, LARGE_SIZE) / USUAL_SIZE)


@dataclass(frozen=True)
class Detector:
    finder: Network
    network: Network
    thresholds: Thresholds

    def detect(
        self,
        pixels: Pixels,
        smallest: float | None = None,
        *,
        known: Sequence[Box] = (),
        within: Box | None = None,
    ) -> list[Detection]:
        """Every face that is `smallest` pixels high or more, largest first.

        A face's score is the sum of the two networks' logits and the prior on its size, as a
        running mean over the looks. Faces that are `known` already are left out, and only the part
        `within` is searched, for plain faces alone: weak proposals take most of the time.
        """
        side, least = min(pixels.shape[:2]), self.thresholds
        smallest = smallest or usual_smallest(side)
        proposed = propose(
            self.finder, pixels, smallest, least.propose + _HASTE * bool(within), within
        )
        proposed = [(score, place) for score, place in proposed if _is_new(place.box, known)]
        unsettled = {i: place for i, (_, place) in enumerate(proposed)}
        faces: dict[int, Detection] = {}
        for look in range(MOST_LOOKS):
            refined = self.refine(pixels, list(unsettled.values()), mirror_too=look > 0)
            for i, face in zip(unsettled, refined, strict=True):
                score = proposed[i][0] + face.score + size_prior(face.box.height / side)
                faces[i] = face._replace(score=(score + faces[i].score) / 2 if look else score)
            faces = _best(faces, least.refine, SAME_FACE)
            unsettled = {
                i: Place.of(faces[i])
                for i, place in unsettled.items()
                if i in faces and (not look or place.distance(Place.of(faces[i])) > SETTLED)
            }
        found = (f for f in faces.values() if f.score > least.detect and _is_new(f.box, known))
        return sorted(found, key=lambda face: -face.box.height)

    def follow(self, pixels: Pixels, places: Sequence[Place]) -> list[Detection]:
        """The faces that are still at, or near, these places of a moment ago."""
        faces, least = [], self.thresholds.follow
        for look in range(1, MOST_LOOKS + 1):
            looks, places = zip(places, self.refine(pixels, places), strict=True), []
            for place, face in looks:
                if place.distance(now := Place.of(face)) > _NEARLY_SETTLED and look < MOST_LOOKS:
                    places.append(now)
                elif face.score > least and _in_view(now, pixels):
                    faces.append(face)
        return list(_best(dict(enumerate(faces)), least, SAME_PLACE).values())

    def refine(
        self, pixels: Pixels, places: Sequence[Place], mirror_too: bool = False
    ) -> list[Detection]:
        """One pass of the pose network over each place, whatever it scores there."""
        faces = []
        for start in range(0, len(places), _AT_ONCE):
            some = places[start : start + _AT_ONCE]
            windows = [cut_turned(pixels, b.centre, FACE_WINDOW * b.height, a) for b, a in some]
            inputs = POSE_PREPARATION.inputs(np.array(windows))
            if mirror_too:
                outputs = rotations.both_ways(self.network, inputs, POSE_OUTPUTS.values())
            else:
                outputs = self.network(inputs)
            for (box, lean), window, values in zip(some, windows, outputs.tolist(), strict=True):
                given = dict(zip(POSE_OUTPUTS, values, strict=True))
                pose = rotations.pose([given[name] for name in ROTATION_OUTPUTS], lean)
                faces.append(
                    Detection(_corrected(box, lean, given), window, pose, given["face"], lean)
                )
        return faces


def _in_view(place: Place, pixels: Pixels) -> bool:
    x, y = place.box.centre
    return 0 <= x < pixels.shape[1] and 0 <= y < len(pixels) and abs(place.lean) < _MOST_LEAN


def _is_new(box: Box, known: Sequence[Box]) -> bool:
    return all(box.iou(other) <= SAME_FACE for other in known)


def _best(faces: dict[int, Detection], least: float, overlap: float) -> dict[int, Detection]:
    kept = [(i, face) for i, face in faces.items() if face.score > least]
    order = suppress([face.box for _, face in kept], [face.score for _, face in kept], overlap)
    return dict(kept[i] for i in order)


def _corrected(box: Box, lean: float, given: dict[str, float]) -> Box:
    """Where the face is, by the outputs for a window that was placed on `box`."""
    right, down, taller, wider = (
        min(max(given[name] * BOX_UNIT, -1), 1) for name in ("x", "y", "height", "width")
    )
    shift = complex(right, down) * cmath.rect(FACE_WINDOW * box.height, math.radians(lean))
    (x, y), height = box.centre, box.height * math.exp(taller)
    return Box.around(x + shift.real, y + shift.imag, ASPECT * height * math.exp(wider), height)
