"""From each frame's scores to a direction that does not flicker."""

import math
from collections import deque

from facepose.live.gestures import GestureReader
from facepose.results import NO_FACE, UNSURE, Face

HOLD = 0.16
SHORT_LOSS = 0.5  # seconds without a face that change nothing

# A rival must outscore the steady direction by this factor: about 1.5° past a boundary.
_MARGIN = 1.9
_UNSURE_BELOW, _SURE_ABOVE = 0.35, 0.55
# A lead that changes by this much (about 2°, or a tenth of itself) is that of a moving head. That
# may be the first stroke of a gesture, so it waits a little going out, and more coming back.
_MOVING, _LATELY = 0.8, 0.14
_MORE_GOING_OUT, _MORE_COMING_BACK = 0.5, 2.0  # holds, of the default length at most
# A mean lead under this, about 3° past a boundary, may be noise, and must last longer.
_CLEAR_LEAD, _UNCLEAR_HOLDS = 1.3, 4
_LONGEST_FRAME, _ROUNDING = 0.1, 1e-6  # seconds


class _Rival:
    """An answer that the frames have argued for `since` some time, and how strongly."""

    def __init__(self, direction: str, since: float) -> None:
        self.direction, self.since = direction, since
        self._peak, self._total, self._frames = 0.0, 0.0, 0
        self._recent: deque[tuple[float, float]] = deque(maxlen=64)  # times and leads

    def has_held(self, lead: float, time: float, hold: float) -> bool:
        self._peak = max(self._peak, lead)
        self._total, self._frames = self._total + lead, self._frames + 1
        self._recent.append((time, lead))
        while time - self._recent[0][0] > _LATELY:
            self._recent.popleft()
        needed, change = hold, max(_MOVING, lead / 10)
        if lead < self._peak - change:
            needed += _MORE_COMING_BACK * min(hold, HOLD)
        elif lead > self._recent[0][1] + change:
            needed += _MORE_GOING_OUT * min(hold, HOLD)
        if 0 < self._total < _CLEAR_LEAD * self._frames:
            needed = max(needed, min(_UNCLEAR_HOLDS * hold, 1.0))
        return time - self.since >= needed


class Steadier:
    """`direction` changes when another has held for `hold` seconds.

    The first frame has nothing before it, so it sets the direction at once. Its event waits as if
    the direction had already held for the default time.
    """

    _time: float

    def __init__(self, hold: float = HOLD) -> None:
        self.hold = hold
        self._announced: str | None = None
        self.start_afresh()

    def start_afresh(self) -> None:
        self.forget_face()
        self._time = -math.inf

    def forget_face(self) -> None:
        """The next face is someone else's, and inherits nothing."""
        self.direction = self._before = NO_FACE
        self._rival = _Rival(NO_FACE, 0.0)
        self._seen = -math.inf

    def update(self, face: Face | None, time: float, gestures: GestureReader) -> list[str]:
        """Return this frame's events: the direction, if it has just changed."""
        held = self._see(face, time, gestures) if face else self._miss(time)
        self._time = time
        if not held or self.direction == self._announced:
            return []
        self._announced = self.direction
        return [self.direction]

    def _miss(self, time: float) -> bool:
        away = time - self._seen + _ROUNDING
        if away >= SHORT_LOSS:
            self._rival = _Rival(NO_FACE, time)
        if away >= max(SHORT_LOSS, self.hold):
            self._change_to(NO_FACE)
        return self.direction == NO_FACE

    def _see(self, face: Face, time: float, gestures: GestureReader) -> bool:
        answer, lead = self._challenger(face)
        self._seen = time
        if self._time == -math.inf:
            self.direction, self._rival = answer, _Rival(answer, time - HOLD - _ROUNDING)
        # The way back from a glance looks like a gesture's second stroke, and must not wait.
        swinging = gestures.underway or (gestures.suspected and answer != self._before)
        if answer != self._rival.direction or swinging:
            self._rival = _Rival(answer, self._began(time))
        if self._rival.has_held(lead, time, self.hold):
            self._change_to(answer)
            return True
        return self.direction == NO_FACE

    def _change_to(self, direction: str) -> None:
        if direction != self.direction:
            self._before, self.direction = self.direction, direction

    def _began(self, time: float) -> float:
        """What this frame shows began at some moment since the last."""
        return time - min(time - self._time, _LONGEST_FRAME) / 2

    def _challenger(self, face: Face) -> tuple[str, float]:
        """The answer that this frame argues for, and the logarithm of its lead."""
        top = face.scores[face.direction]
        if top < (_SURE_ABOVE if self.direction == UNSURE else _UNSURE_BELOW):
            return UNSURE, 0.0
        # Until there is a steady direction, noise must not keep two rivals from ever holding.
        steady = self._rival.direction if self.direction == NO_FACE else self.direction
        score = face.scores.get(steady, 0.0)
        if top < _MARGIN * score:
            return steady, 0.0
        return face.direction, math.log(top / max(score, 1e-300)) * (self.direction != NO_FACE)
