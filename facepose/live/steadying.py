"""From each frame's scores to a direction that does not flicker."""

import math

from facepose.live.gestures import GestureReader
from facepose.results import NO_FACE, UNSURE, Face

# A rival must outscore the steady direction by this factor: about 1.5° past a boundary.
_MARGIN = 1.9
_UNSURE_BELOW, _SURE_ABOVE = 0.35, 0.55
# A rival whose lead has fallen to this share of its peak is a swing on its way back.
_RECEDING = 0.75
# A mean lead under this, about 3° past a boundary, may be noise, and must last longer.
_CLEAR_LEAD, _UNCLEAR_HOLDS = 1.3, 4
_LONGEST_FRAME = 0.1


class Steadier:
    """`direction` changes when another has held for `hold` seconds, or a face appears."""

    def __init__(self, hold: float) -> None:
        self.hold = hold
        self.direction = NO_FACE
        self._rival = self._before = NO_FACE
        self._since = self._time = 0.0
        self._peak, self._total, self._frames = 0.0, 0.0, 0  # of the rival's lead

    def update(self, face: Face | None, time: float, gestures: GestureReader) -> str:
        rival, lead = self._challenger(face)
        # The way back from a glance looks like a gesture's second stroke, and must not wait.
        swinging = gestures.underway or (gestures.suspected and rival != self._before)
        if rival != self._rival or (swinging and face):
            # It began at some moment since the last frame.
            self._since = time - min(time - self._time, _LONGEST_FRAME) / 2
            self._rival, self._peak, self._total, self._frames = rival, lead, 0.0, 0
        self._time, self._peak = time, max(self._peak, lead)
        self._total, self._frames = self._total + lead, self._frames + 1
        needed = 2 * self.hold if lead < _RECEDING * self._peak else self.hold
        if 0 < self._total < _CLEAR_LEAD * self._frames:
            needed = max(needed, min(_UNCLEAR_HOLDS * self.hold, 1.0))
        if rival != self.direction and (time - self._since >= needed or self.direction == NO_FACE):
            self._before, self.direction = self.direction, rival
        return self.direction

    def _challenger(self, face: Face | None) -> tuple[str, float]:
        """The answer that this frame argues for, and the logarithm of its lead."""
        if face is None:
            return NO_FACE, 0.0
        top = face.scores[face.direction]
        if top < (_SURE_ABOVE if self.direction == UNSURE else _UNSURE_BELOW):
            return UNSURE, 0.0
        steady = face.scores.get(self.direction, 0.0)
        if top < _MARGIN * steady:
            return self.direction, 0.0
        return face.direction, math.log(top / max(steady, 1e-300))
