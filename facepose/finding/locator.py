"""Finding and following faces, with the finder's proposals and the pose network's judgement."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facepose.finding.finder import Finder, is_thumbnail
from facepose.finding.pose_codes import PoseCode, both_ways
from facepose.finding.sighting import Sighting
from facepose.imaging.preparation import FACE_WINDOW, Preparation
from facepose.imaging.reading import Pixels
from facepose.imaging.window import cut
from facepose.nn import Array, Network
from facepose.results import Box

POSE_PREPARATION = Preparation("face", contrast=True, upright=True)
# The pose network's outputs after those of its pose, and what mirroring does to each.
PLACE_OUTPUTS = ("face", "x", "y", "height", "width")
PLACE_SIGNS = (1.0, -1.0, 1.0, 1.0, 1.0)
BOX_UNIT = 0.2  # window heights, or natural logarithms of a size, in one unit of the box outputs

_ALLOWANCES = (5.0, 3.0, 0.0)  # the evidence that a better box may yet bring, at each look
_USUAL_SIZE = 0.3  # of the picture's shorter side


@dataclass(frozen=True)
class Thresholds:
    """How much evidence one pair of networks needs. They are saved with the weights.

    Evidence is the pose network's logit and, in a search, `finder_weight` times the finder's.
    """

    find: float
    finder_weight: float
    propose: float
    # A false find would hide a real face that is smaller, so beside a face more is asked.
    propose_beside_a_face: float
    extra_beside_a_face: float
    extra_in_a_thumbnail: float  # which has little detail, and few places to be fooled in
    follow: float
    follow_profile: float  # a profile shows little of a face
    # Searching again and again gives many chances to be fooled, and a false face would be kept.
    start_track: float
    doubtful: float  # a followed face that stays under this is shown to the finder again,
    confirm: float  # where it needs this
    plain: float  # above this, a face is clear enough for small movements to be believed


@dataclass(frozen=True)
class Locator:
    finder: Finder
    network: Network
    code: PoseCode
    thresholds: Thresholds

    def find(
        self, pixels: Pixels, least_evidence: float | None = None, smallest: float | None = None
    ) -> list[Sighting]:
        """Every face in the picture that is `smallest` pixels high or more, largest first."""
        least = self.thresholds
        proposals = self.finder.propose(pixels, least.propose, smallest=smallest)
        least_evidence = least.find if least_evidence is None else least_evidence
        least_evidence += least.extra_in_a_thumbnail * is_thumbnail(pixels)
        faces: list[Sighting] = []
        for box, logit in proposals:  # best first, so a face has the finder's best word for it
            if faces and logit < least.propose_beside_a_face:
                break
            if any(
                box.overlap(face.box) > 0.7 and box.height < 1.5 * face.box.height for face in faces
            ):
                continue
            needed = least_evidence + least.extra_beside_a_face * bool(faces)
            if face := self._refined(pixels, box, logit, needed):
                faces = _one_for_each_place(faces, face)
        return sorted(faces, key=lambda face: -face.box.height)

    def follow(self, pixels: Pixels, faces: Sequence[Sighting]) -> list[Sighting | None]:
        """Each of the `faces` of a moment ago as it is now, or None if it has gone."""
        return [self._followed(pixels, face.box) for face in faces]

    def look(self, pixels: Pixels, box: Box) -> Sighting:
        """One pass of the pose network, whatever the evidence."""
        return self._sighting(*self._outputs(pixels, box))

    def _refined(self, pixels: Pixels, box: Box, logit: float, needed: float) -> Sighting | None:
        """Correct the box twice, giving up as soon as too little evidence is in sight."""
        earlier = None
        judged = len(self.code.outputs) + 1
        for allowance in _ALLOWANCES:
            outputs, region, window = self._outputs(pixels, box, mirror_too=not allowance)
            # A true face looks the same through a slightly different box.
            if earlier is not None and not allowance:
                outputs[:judged] += (earlier[:judged] - outputs[:judged]) / 3
            look, earlier = self._sighting(outputs, region, window), outputs
            box = look.box
            # There are more places for a small face than a large one, so more chances to be fooled.
            size = math.log(box.height / min(pixels.shape[:2]) / _USUAL_SIZE)
            evidence = look.evidence + self.thresholds.finder_weight * logit + min(size, 0.5)
            if evidence + allowance <= needed:
                return None
        return look._replace(evidence=evidence)

    def _followed(self, pixels: Pixels, box: Box) -> Sighting | None:
        for _ in range(3):
            look = self.look(pixels, box)
            moved = math.dist(look.box.centre, box.centre) + abs(look.box.height - box.height) / 2
            if moved < 0.12 * box.height and self._worth_following(look):
                break
            box = look.box
        x, y = look.box.centre
        inside = 0 <= x < pixels.shape[1] and 0 <= y < pixels.shape[0] and look.box.height > 10
        return look if inside and self._worth_following(look) else None

    def _worth_following(self, look: Sighting) -> bool:
        in_profile = look.pose and abs(look.pose.yaw) > 60
        least = self.thresholds
        return look.evidence > (least.follow_profile if in_profile else least.follow)

    def _outputs(
        self, pixels: Pixels, box: Box, mirror_too: bool = False
    ) -> tuple[Array, Box, Pixels]:
        region = POSE_PREPARATION.region(box)
        window = cut(pixels, region)
        inputs = POSE_PREPARATION.inputs(window[None])
        signs = self.code.mirror_signs + PLACE_SIGNS
        outputs = both_ways(self.network, inputs, signs) if mirror_too else self.network(inputs)
        return outputs[0], region, window

    def _sighting(self, outputs: Array, region: Box, window: Pixels) -> Sighting:
        turn, place = np.split(outputs, [len(self.code.outputs)])
        evidence, *corrections = place.tolist()
        dx, dy, log_height, log_width = [min(max(o * BOX_UNIT, -1), 1) for o in corrections]
        x, y = region.centre
        height = region.height / FACE_WINDOW * math.exp(log_height)
        width = 0.8 * height * math.exp(log_width)
        box = Box.around(x + dx * region.height, y + dy * region.height, width, height)
        return Sighting(box, window, self.code.poses(turn[None])[0], evidence)


def _one_for_each_place(faces: list[Sighting], new: Sighting) -> list[Sighting]:
    """Where finds overlap, as a face and its own eye may, the one with more evidence stays."""
    apart = []
    for face in faces:
        if new.box.overlap(face.box) < 0.5:
            apart.append(face)
        elif face.evidence >= new.evidence:
            return faces
    return [*apart, new]
