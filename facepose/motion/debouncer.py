"""From each frame's scores to an answer that does not flicker: hysteresis, and a hold."""

import math
from collections.abc import Mapping

from facepose.results import NO_FACE, UNSURE

HOLD = 0.16  # seconds
SHORT_LOSS = 0.5  # seconds without a face that change nothing

# A rival must outscore the steady answer so many times, which is a degree or more past a boundary.
# Scores that come from angles are much steeper there than a classifier's.
STEEP_MARGIN, MARGIN = 1.8, 1.5
_UNSURE_BELOW, _SURE_ABOVE = 0.35, 0.55
_WHILE_MOVING = 0.25  # A head on its way may be starting a gesture, so its time counts for less.
_USUAL_FRAME, _ROUNDING = 0.1, 1e-6  # seconds, at most


class Debouncer:
    """`answer` changes when a rival has lasted `hold` seconds.

    A face that appears sets it at once, but it `has_held` only after that time, less `head_start`.
    """

    def __init__(self, head_start: float = 0.0, margin: float = STEEP_MARGIN) -> None:
        self.answer = self._rival = NO_FACE
        self.has_held, self._head_start, self.margin = False, head_start, margin
        self._held, self._time, self._lost = 0.0, -math.inf, math.inf

    def see(
        self,
        scores: Mapping[str, float],
        time: float,
        hold: float = HOLD,
        lasts: float = 0.0,
        moving: bool = False,
    ) -> None:
        """A frame lasts until the next. If it is known that it `lasts` long, that counts now."""
        rival, is_first = self._argued_for(scores), self._time == -math.inf
        seconds, self._time, self._lost = time - self._time, time, math.inf
        if is_first:
            self._held = self._head_start
        elif rival == self._rival:
            self._held += seconds * (_WHILE_MOVING if moving else 1)
        else:  # What this frame shows began at some moment since the last.
            self._held = min(seconds, 2 * _USUAL_FRAME if self.answer != NO_FACE else 0) / 2
        self._rival = rival
        lasted = self._held + max(lasts - _USUAL_FRAME, 0) + _ROUNDING >= hold
        if lasted or not self.has_held:
            self.answer, self.has_held = rival, lasted

    def miss(self, time: float, hold: float = HOLD, lasts: float = 0.0) -> None:
        self._lost = min(self._lost, max(self._time, time - _USUAL_FRAME))
        away = time + max(lasts - _USUAL_FRAME, 0) - self._lost + _ROUNDING
        if away >= SHORT_LOSS:
            self._rival = NO_FACE
        if away >= max(SHORT_LOSS, hold * self.has_held):
            self.answer, self.has_held = NO_FACE, False

    def _argued_for(self, scores: Mapping[str, float]) -> str:
        best = max(scores, key=scores.__getitem__)
        if scores[best] < (_SURE_ABOVE if self.answer == UNSURE else _UNSURE_BELOW):
            return UNSURE
        return best if scores[best] >= self.margin * scores.get(self.answer, 0.0) else self.answer
