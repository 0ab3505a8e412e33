"""From the finder's proposals to faces, with as few looks by the pose network as will do."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from facepose.finding import rotations
from facepose.finding.finder import Proposal
from facepose.finding.places import Places, overlapping, part_of, same_face, survivors
from facepose.finding.sighting import Sighting, movement
from facepose.finding.thresholds import Thresholds
from facepose.results import Box, Pose

Place = tuple[Box, Pose | None]

# How far the evidence may yet change with a better window, after the first look and the second.
_AFTER_ONE_LOOK, _AFTER_TWO_LOOKS = 5.0, 2.5
_SETTLED = 0.04  # face heights: a window that is this close is not worth moving
_USUAL_SIZE = 0.3  # of the picture's shorter side
_ALIKE = 0.5  # doublings of size
# Degrees. Turned again and again, a window would end up upright on a face that is upside down.
_MOST_LEAN = 80


class _Candidate(NamedTuple):
    look: Sighting
    finders_logit: float
    evidence: float  # the look's and the finder's together


@dataclass(frozen=True)
class Search:
    """In one picture. `looks` takes places, and whether to look at their mirror images too."""

    looks: Callable[[Sequence[Place], bool], list[Sighting]]
    shorter_side: int
    least: Thresholds
    needed: float

    def faces(self, proposals: list[Proposal], known: Sequence[Box]) -> list[Sighting]:
        """The faces, other than those `known`, among proposals that come best first.

        The best proposal goes first, since most pictures show one face. The others need no look
        if they are parts of it, or are weak and of another size.
        """
        proposals = _not_part_of(known, proposals)
        faces = [] if known else self._judged(proposals[:1])
        others = proposals if known else _not_part_of([f.box for f in faces], proposals[1:])
        if company := [*known, *(face.box for face in faces)]:
            strong = self.least.propose_beside_a_face
            others = [p for p in others if p.logit > strong or _unlike(p.box, company) < _ALIKE]
        faces = sorted(faces + self._judged(others), key=lambda face: -face.evidence)

        company, extra = [*known, *(face.box for face in faces[:1])], self.least.extra_beside_a_face
        faces = [f for f in faces if f.evidence > self.needed + extra * _unlike(f.box, company)]
        apart = survivors([*known, *(face.box for face in faces)], overlapping)
        return [faces[i - len(known)] for i in apart if i >= len(known)]

    def _judged(self, proposals: list[Proposal]) -> list[Sighting]:
        """Each look places and turns the window for the next, until the answer is clear."""
        firsts = self.looks([(box, None) for box, _ in proposals], False)
        hopeful = self._hopeful(firsts, [logit for _, logit in proposals])
        seconds, clear, unclear = self._looks_again(hopeful), [], []
        for (first, logit, _), second in zip(hopeful, seconds, strict=True):
            candidate = self._weighed(second, logit)
            margin = candidate.evidence - self.needed
            if margin > _AFTER_TWO_LOOKS and movement(first, second) < _SETTLED:
                clear.append(candidate)
            elif margin > -_AFTER_TWO_LOOKS:
                unclear.append(candidate)
        for (second, logit, _), third in zip(unclear, self._looks_again(unclear), strict=True):
            clear.append(self._weighed(_blended(third, second), logit))
        return [
            look._replace(evidence=evidence)
            for look, _, evidence in clear
            if evidence > self.needed and abs(rotations.lean(look.pose)) < _MOST_LEAN
        ]

    def _hopeful(self, looks: list[Sighting], logits: list[float]) -> list[_Candidate]:
        """Those that may yet be faces, and of several on one face the best."""
        weighed = map(self._weighed, looks, logits)
        hopeful = [c for c in weighed if c.evidence > self.needed - _AFTER_ONE_LOOK]
        hopeful.sort(key=lambda candidate: -candidate.evidence)
        return [hopeful[i] for i in survivors([c.look.box for c in hopeful], same_face)]

    def _looks_again(self, candidates: list[_Candidate]) -> list[Sighting]:
        return self.looks([(c.look.box, c.look.pose) for c in candidates], True)

    def _weighed(self, look: Sighting, finders_logit: float) -> _Candidate:
        # There are more places for a small face than a large one, so more chances to be fooled.
        size = min(math.log(look.box.height / self.shorter_side / _USUAL_SIZE), 0.5)
        evidence = look.evidence + self.least.finder_weight * finders_logit + size
        return _Candidate(look, finders_logit, evidence)


def _not_part_of(faces: Sequence[Box], proposals: list[Proposal]) -> list[Proposal]:
    places = Places(faces)
    return [proposal for proposal in proposals if not places.any(part_of, proposal.box)]


def _unlike(box: Box, company: list[Box]) -> float:
    """From 0 for the size of one of the company, to 1 for half or double that of any.

    People who are seen together are much of a size, and false finds are of any.
    """
    return min(1, *(abs(math.log2(box.height / other.height)) for other in company))


def _blended(last: Sighting, earlier: Sighting) -> Sighting:
    """A true face looks the same through a slightly different window. `last` is worth two."""
    pose = rotations.mean([cast(Pose, look.pose) for look in (last, last, earlier)])
    return last._replace(pose=pose, evidence=(2 * last.evidence + earlier.evidence) / 3)
