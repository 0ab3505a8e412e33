"""Finding and following faces, with the finder's proposals and the pose network's judgement."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from facepose.finding import rotations
from facepose.finding.finder import Finder, Proposal, is_thumbnail
from facepose.finding.places import overlapping, same_face, survivors
from facepose.finding.pose_codes import PoseCode, both_ways
from facepose.finding.sighting import Sighting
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

_ALLOWANCES = (5.0, 3.0, 0.0)  # the evidence that a better box may yet bring, at each look
_USUAL_SIZE = 0.3  # of the picture's shorter side
# Degrees. Turned again and again, a window would end up upright on a face that is upside down.
_MOST_LEAN_FOUND, _MOST_LEAN_FOLLOWED = 80, 125
_AT_ONCE = 32  # windows in one forward pass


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
        proposals = self.finder.propose(pixels, least.propose, smallest, within)
        proposals = _not_part_of(known, proposals)
        # The best proposal in each place goes first. If it is a face, the others are its parts.
        strong = [p for p in proposals if p.logit >= least.propose_beside_a_face]
        leading = set(survivors([p.box for p in strong], overlapping))
        faces = self._judged(pixels, [strong[i] for i in leading], needed)
        others = [p for i, p in enumerate(proposals) if i not in leading]
        others = _not_part_of([face.box for face in faces], others)
        if company := [*known, *(face.box for face in faces)]:
            others = [
                p
                for p in others
                if p.logit >= least.propose_beside_a_face or _unlikeness(p.box, company) < 0.7
            ]
        faces += self._judged(pixels, others, needed)

        faces.sort(key=lambda face: -face.evidence)
        company = [*known, *(face.box for face in faces[:1])]
        faces = [
            f
            for f in faces
            if f.evidence > needed + least.extra_beside_a_face * _unlikeness(f.box, company)
        ]
        apart = survivors([*known, *(face.box for face in faces)], overlapping)
        new = [faces[i - len(known)] for i in apart if i >= len(known)]
        return sorted(new, key=lambda face: -face.box.height)

    def follow(self, pixels: Pixels, faces: Sequence[Sighting]) -> list[Sighting | None]:
        """Each of the `faces` of a moment ago as it is now, or None if it has gone.

        Its box and pose place the window. One that has moved far is looked at again.
        """
        now, unsettled = list(faces), list(range(len(faces)))
        for _ in range(3):
            looks = self.looks(pixels, [(now[i].box, now[i].pose) for i in unsettled])
            again = []
            for i, look in zip(unsettled, looks, strict=True):
                if _moved_far(now[i], look) or not self._worth_following(look):
                    again.append(i)
                now[i] = look
            if not (unsettled := again):
                break
        return [f if self._worth_following(f) and _in_view(f, pixels) else None for f in now]

    def look(self, pixels: Pixels, box: Box, pose: Pose | None = None) -> Sighting:
        """One pass of the pose network, whatever the evidence. `pose` turns the window upright."""
        return self.looks(pixels, [(box, pose)])[0]

    def looks(
        self, pixels: Pixels, places: Sequence[tuple[Box, Pose | None]], mirror_too: bool = False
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

    def _judged(self, pixels: Pixels, proposals: list[Proposal], needed: float) -> list[Sighting]:
        """The faces among the proposals.

        Each look places and turns the window for the next. A proposal is given up as soon as too
        little evidence is in sight, or a better one has come to the same place.
        """
        places: list[tuple[Box, Pose | None]] = [(box, None) for box, _ in proposals]
        logits = [logit for _, logit in proposals]
        earlier: list[Sighting] = []
        for allowance in _ALLOWANCES:
            looks = self.looks(pixels, places, mirror_too=not allowance)
            if not allowance:
                looks = list(map(_blended, looks, earlier))
            evidence = [self._evidence(*both, pixels) for both in zip(looks, logits, strict=True)]
            hopeful = [i for i in range(len(looks)) if evidence[i] + allowance > needed]
            hopeful.sort(key=lambda i: -evidence[i])
            kept = [hopeful[i] for i in survivors([looks[i].box for i in hopeful], same_face)]
            earlier, logits = [looks[i] for i in kept], [logits[i] for i in kept]
            places = [(look.box, look.pose) for look in earlier]
        faces = [looks[i]._replace(evidence=evidence[i]) for i in kept]
        return [face for face in faces if abs(rotations.lean(face.pose)) < _MOST_LEAN_FOUND]

    def _evidence(self, look: Sighting, finders_logit: float, pixels: Pixels) -> float:
        # There are more places for a small face than a large one, so more chances to be fooled.
        size = math.log(look.box.height / min(pixels.shape[:2]) / _USUAL_SIZE)
        return look.evidence + self.thresholds.finder_weight * finders_logit + min(size, 0.5)

    def _worth_following(self, look: Sighting) -> bool:
        in_profile = look.pose and abs(look.pose.yaw) > 60
        least = self.thresholds
        return look.evidence > (least.follow_profile if in_profile else least.follow)


def _not_part_of(faces: Sequence[Box], proposals: list[Proposal]) -> list[Proposal]:
    return [
        proposal
        for proposal in proposals
        if not any(
            proposal.box.height < 1.5 * f.height and proposal.box.overlap(f) > 0.7 for f in faces
        )
    ]


def _unlikeness(box: Box, company: list[Box]) -> float:
    """From 0 for the size of one of the company, to 1 for half or double that of any.

    People who are seen together are much of a size, and false finds are of any.
    """
    return min(1, *(abs(math.log2(box.height / other.height)) for other in company))


def _corrected(box: Box, lean: float, change: list[float]) -> Box:
    """Where the face is, by the network's box outputs for a window that was placed on `box`."""
    right, down, log_height, log_width = [min(max(o * BOX_UNIT, -1), 1) for o in change]
    shift = complex(right, down) * cmath.rect(FACE_WINDOW * box.height, math.radians(lean))
    (x, y), height = box.centre, box.height * math.exp(log_height)
    return Box.around(x + shift.real, y + shift.imag, 0.8 * height * math.exp(log_width), height)


def _blended(last: Sighting, earlier: Sighting) -> Sighting:
    """A true face looks the same through a slightly different window. `last` is worth two."""
    pose = rotations.mean([cast(Pose, look.pose) for look in (last, last, earlier)])
    return last._replace(pose=pose, evidence=(2 * last.evidence + earlier.evidence) / 3)


def _moved_far(before: Sighting, now: Sighting) -> bool:
    moved = math.dist(now.box.centre, before.box.centre)
    moved += abs(now.box.height - before.box.height) / 2
    turned = abs(rotations.lean(now.pose) - rotations.lean(before.pose))
    return moved > 0.12 * before.box.height or turned > 15


def _in_view(face: Sighting, pixels: Pixels) -> bool:
    x, y = face.box.centre
    inside = 0 <= x < pixels.shape[1] and 0 <= y < pixels.shape[0] and face.box.height > 10
    return inside and abs(rotations.lean(face.pose)) < _MOST_LEAN_FOLLOWED
