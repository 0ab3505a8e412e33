"""Finding and following faces, with the finder's proposals and the pose network's judgement."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from facepose.finding import rotations
from facepose.finding.finder import Finder, is_thumbnail
from facepose.finding.pose_codes import PoseCode, both_ways
from facepose.finding.search import Place, Search
from facepose.finding.sighting import Sighting, movement
from facepose.finding.thresholds import Thresholds
from facepose.imaging.preparation import FACE_WINDOW, Preparation
from facepose.imaging.reading import Pixels
from facepose.imaging.window import cut_turned
from facepose.nn import Network
from facepose.results import Box, Pose

POSE_PREPARATION = Preparation("face", contrast=True, upright=True)
# The pose network's outputs after those of its pose, and what mirroring does to each.
PLACE_OUTPUTS = ("face", "x", "y", "height", "width")
PLACE_SIGNS = (1.0, -1.0, 1.0, 1.0, 1.0)
BOX_UNIT = 0.2  # window heights, or natural logarithms of a size, in one unit of the box outputs

_FAR = 0.12  # face heights. A window that is further out gives poor angles
_MOST_LEAN = 125  # degrees to which a head is followed
_AT_ONCE = 32  # windows in one forward pass


@dataclass(frozen=True)
class Locator:
    finder: Finder
    network: Network
    code: PoseCode
    thresholds: Thresholds

    def find(
        self,
        pixels: Pixels,
        least_evidence: float | None = None,
        smallest: float | None = None,
        *,
        known: Sequence[Box] = (),
        within: Box | None = None,
    ) -> list[Sighting]:
        """Every face in the picture that is `smallest` pixels high or more, largest first.

        It leaves out the faces that are `known` already, and searches only `within` a part.
        """
        least = self.thresholds
        needed = least.find if least_evidence is None else least_evidence
        needed += least.extra_in_a_thumbnail * is_thumbnail(pixels)
        search = Search(partial(self.looks, pixels), min(pixels.shape[:2]), least, needed, known)
        faces = search.faces(self.finder.propose(pixels, least.propose, smallest, within))
        return sorted(faces, key=lambda face: -face.box.height)

    def follow(self, pixels: Pixels, faces: Sequence[Sighting]) -> list[Sighting | None]:
        """Each of the `faces` of a moment ago as it is now, or None if it has gone.

        Its box and pose place the window. One that has moved far is looked at again.
        """
        now, unsettled = list(faces), list(range(len(faces)))
        for _ in range(3):
            looks = self.looks(pixels, [(now[i].box, now[i].pose) for i in unsettled])
            again = []
            for i, look in zip(unsettled, looks, strict=True):
                if movement(now[i], look) > _FAR or not self._worth_following(look):
                    again.append(i)
                now[i] = look
            if not (unsettled := again):
                break
        return [f if self._worth_following(f) and _in_view(f, pixels) else None for f in now]

    def look(self, pixels: Pixels, box: Box, pose: Pose | None = None) -> Sighting:
        """One pass of the pose network, whatever the evidence. `pose` turns the window upright."""
        return self.looks(pixels, [(box, pose)])[0]

    def looks(
        self, pixels: Pixels, places: Sequence[Place], mirror_too: bool = False
    ) -> list[Sighting]:
        """`look` at many places, which go through the network together."""
        sightings = []
        for start in range(0, len(places), _AT_ONCE):
            frames = [(box, rotations.lean(pose)) for box, pose in places[start : start + _AT_ONCE]]
            windows = [
                cut_turned(pixels, box.centre, FACE_WINDOW * box.height, lean)
                for box, lean in frames
            ]
            inputs = POSE_PREPARATION.inputs(np.array(windows))
            signs, count = self.code.mirror_signs + PLACE_SIGNS, len(self.code.outputs)
            outputs = both_ways(self.network, inputs, signs) if mirror_too else self.network(inputs)
            answers = self.code.poses(outputs[:, :count]), outputs[:, count:].tolist()
            for (box, lean), window, pose, (evidence, *change) in zip(
                frames, windows, *answers, strict=True
            ):
                box, pose = _corrected(box, lean, change), pose.turned(lean) if lean else pose
                sightings.append(Sighting(box, window, pose, evidence))
        return sightings

    def _worth_following(self, look: Sighting) -> bool:
        in_profile = look.pose and abs(look.pose.yaw) > 60
        least = self.thresholds
        return look.evidence > (least.follow_profile if in_profile else least.follow)


def _corrected(box: Box, lean: float, change: list[float]) -> Box:
    """Where the face is, by the network's box outputs for a window that was placed on `box`."""
    right, down, log_height, log_width = [min(max(o * BOX_UNIT, -1), 1) for o in change]
    shift = complex(right, down) * cmath.rect(FACE_WINDOW * box.height, math.radians(lean))
    (x, y), height = box.centre, box.height * math.exp(log_height)
    return Box.around(x + shift.real, y + shift.imag, 0.8 * height * math.exp(log_width), height)


def _in_view(face: Sighting, pixels: Pixels) -> bool:
    x, y = face.box.centre
    inside = 0 <= x < pixels.shape[1] and 0 <= y < pixels.shape[0] and face.box.height > 10
    return inside and abs(rotations.lean(face.pose)) < _MOST_LEAN
