"""From the finder's proposals to faces, with as few looks by the pose network as will do."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

from facepose.finding import rotations
from facepose.finding.finder import Proposal
from facepose.finding.places import Places, overlapping, same_face, survivors
from facepose.finding.sighting import Sighting, movement
from facepose.finding.thresholds import Thresholds
from facepose.results import Box, Pose

Place = tuple[Box, Pose | None]

# How far the evidence may yet change with a better window, after the first look and the second.
_AFTER_ONE_LOOK, _AFTER_TWO_LOOKS = 5.0, 2.5
_SETTLED = 0.08  # face heights: a window that is this close is not worth moving
_USUAL_SIZE = 0.3  # of the picture's shorter side
_BOWED = -22  # degrees of pitch
# Degrees. Turned again and again, a window would end up upright on a face that is upside down.
_MOST_LEAN = 80


class _Candidate(NamedTuple):
    look: Sighting
    finders_logit: float
    evidence: float  # the look's and the finder's together


@dataclass(frozen=True)
class Search:
    """In one picture. `looks` takes places, and whether to look at their mirror images too.

    `company` holds the faces that are known to be there already.
    """

    looks: Callable[[Sequence[Place], bool], list[Sighting]]
    shorter_side: int
    least: Thresholds
    needed: float
    company: Sequence[Box] = ()

    def faces(self, proposals: list[Proposal]) -> list[Sighting]:
        """The new faces among proposals that come best first.

        The best few go ahead, since most pictures show one face. Once one is plain, the others
        need no look where they lie on it, or are weak.
        """
        if self.company:
            taken = Places(self.company)
            free = [p for p in proposals if not taken.any(overlapping, p.box)]
            faces = self._judged([p for p in free if p.logit > self._least_proposal(p.box)])
            return _apart([face for face in faces if not taken.any(overlapping, face.box)])
        faces = []
        for first, last in ((0, 2), (2, 4), (4, len(proposals))):
            faces = _apart(faces + self._judged(proposals[first:last]))
            if faces and faces[0].evidence > self.least.plain:
                break
        beside = replace(self, company=[face.box for face in faces[:1]])
        faces[1:] = [face for face in faces[1:] if face.evidence > beside._needed_at(face.box)]
        return _apart(faces + beside.faces(proposals[last:])) if faces else []

    def _judged(self, proposals: list[Proposal]) -> list[Sighting]:
        """Each look places and turns the window for the next, until the answer is clear."""
        firsts = self.looks([(box, None) for box, _ in proposals], False)
        hopeful = self._hopeful(firsts, [logit for _, logit in proposals])
        seconds, clear, unclear = self._looks_again(hopeful), [], []
        for (first, logit, _), second in zip(hopeful, seconds, strict=True):
            candidate = self._weighed(second, logit)
            margin = candidate.evidence - self._needed_at(second.box)
            if margin > _AFTER_TWO_LOOKS and movement(first, second) < _SETTLED:
                clear.append(candidate)
            elif margin > -_AFTER_TWO_LOOKS:
                unclear.append(candidate)
        for (second, logit, _), third in zip(unclear, self._looks_again(unclear), strict=True):
            clear.append(self._weighed(_blended(third, second), logit))
        return [
            look._replace(evidence=evidence)
            for look, _, evidence in clear
            if evidence > self._needed_at(look.box) and abs(rotations.lean(look.pose)) < _MOST_LEAN
        ]

    def _hopeful(self, looks: list[Sighting], logits: list[float]) -> list[_Candidate]:
        """Those that may yet be faces, less any that repeat a better one or lie on a plain one."""
        weighed = map(self._weighed, looks, logits)
        hopeful = [c for c in weighed if c.evidence + _AFTER_ONE_LOOK > self._needed_at(c.look.box)]
        hopeful.sort(key=lambda candidate: -candidate.evidence)
        kept, seen, plain = [], Places(), Places()
        for candidate in hopeful:
            box = candidate.look.box
            if not (seen.any(same_face, box) or plain.any(overlapping, box)):
                kept.append(candidate)
                (plain if candidate.evidence > self.least.plain else seen).add(box)
        return kept

    def _looks_again(self, candidates: list[_Candidate]) -> list[Sighting]:
        return self.looks([(c.look.box, c.look.pose) for c in candidates], True)

    def _weighed(self, look: Sighting, finders_logit: float) -> _Candidate:
        # There are more places for a small face than a large one, so more chances to be fooled.
        size = min(math.log(look.box.height / self.shorter_side / _USUAL_SIZE), 0.5)
        # A head bowed far down is rare and mostly hair, and so is like one seen from behind.
        bowed = min(max(_BOWED - cast(Pose, look.pose).pitch, 0) / 3, 3)
        evidence = look.evidence + self.least.finder_weight * finders_logit + size - bowed
        return _Candidate(look, finders_logit, evidence)

    def _needed_at(self, box: Box) -> float:
        clinging = any(map(box.overlap, self.company))  # as a neck or an ear would be
        suspicion = 1 if clinging else self._unlike_company(box)
        return self.needed + self.least.extra_beside_a_face * suspicion

    def _least_proposal(self, box: Box) -> float:
        alike, unlike = self.least.propose, self.least.propose_beside_a_face
        return alike + (unlike - alike) * math.sqrt(self._unlike_company(box))

    def _unlike_company(self, box: Box) -> float:
        """From 0 for the size of one of the company, to 1 for half or double that of any.

        People who are seen together are much of a size, and false finds are of any.
        """
        doublings = (abs(math.log2(box.height / other.height)) for other in self.company)
        return min(min(doublings, default=0), 1)


def _apart(faces: list[Sighting]) -> list[Sighting]:
    """Surest first, and of those that overlap only the surest."""
    faces = sorted(faces, key=lambda face: -face.evidence)
    return [faces[i] for i in survivors([face.box for face in faces], overlapping)]


def _blended(last: Sighting, earlier: Sighting) -> Sighting:
    """A true face looks the same through a slightly different window. `last` is worth two."""
    pose = rotations.mean([cast(Pose, look.pose) for look in (last, last, earlier)])
    return last._replace(pose=pose, evidence=(2 * last.evidence + earlier.evidence) / 3)
