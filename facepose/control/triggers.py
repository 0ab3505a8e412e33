"""When a pose or a gesture counts as the user's wish to press something."""

import math

from facepose.control.bindings import LONG_TILT, TILT_LEFT, TILT_RIGHT, Binding
from facepose.control.settings import Settings
from facepose.control.user import User
from facepose.live.gestures import GESTURES
from facepose.results import UNSURE, State

# The first stroke of a gesture looks like a turn, but never stops for this many seconds.
_STOP = 0.24
_PATIENCE = 1.2  # seconds after which a movement that was a gesture would have been reported
_LONG_TILT = 2.0  # seconds
_UPRIGHT = 0.7  # a tilt lasts until it is under this share of the angle that began it


class Triggers:
    """A new `posture` waits until the head stops, and fires unless a gesture came first.

    Nothing fires before the head has `rested` straight, and it must come back between two taps.
    """

    def __init__(self, bindings: dict[str, Binding], settings: Settings) -> None:
        self._bindings, self._settings = bindings, settings
        self._stop = min(_STOP, 1.5 * settings.head_hold)
        self._tilt: str | None = None
        self._long = False  # whether this tilt has fired as a long one
        self._tilted_since = self._changed = math.inf
        self.posture: str | None = None
        self.disarm()

    def disarm(self) -> None:
        self._waiting: list[str] = []
        self.rested = self._came_back = False

    def update(self, state: State, user: User) -> list[str]:
        """The events that fire in this frame."""
        if not user.in_the_seat or not user.present:
            self.disarm()
            self.posture = self._tilt = None
            return []
        if state.face is None:
            return []
        self._follow_tilt(user.pose and user.pose.roll, state.time)
        posture = self._posture(state, user)
        if posture != self.posture:
            self._begin(posture, posture in user.neutral, state.time)
        gestures = [event for event in state.events if event in GESTURES and event != posture]
        if gestures:
            return self._gesture(gestures[0], state.time)
        settled = user.still_for(self._stop) or state.time - self._changed > _PATIENCE
        if posture in user.neutral:
            self.rested |= settled
            self._came_back = self.rested
        fired, self._waiting = (self._waiting, []) if settled else ([], self._waiting)
        long = self._tilt and state.time - self._tilted_since >= _LONG_TILT
        if long and self.rested and not self._long:
            self._long = True
            fired.append(LONG_TILT)
        return fired

    def _follow_tilt(self, roll: float | None, time: float) -> None:
        least = self._settings.head_tilt * (_UPRIGHT if self._tilt else 1)
        tilt = None if not roll or abs(roll) < least else TILT_LEFT if roll > 0 else TILT_RIGHT
        if tilt != self._tilt:
            self._tilt, self._tilted_since, self._long = tilt, time, False

    def _posture(self, state: State, user: User) -> str:
        """A tilt that presses nothing is no posture, so that a leaning head can be straight."""
        lasted = state.time - self._tilted_since >= self._settings.head_hold
        if self._tilt in self._bindings and lasted and state.direction in user.neutral:
            return self._tilt
        return state.direction

    def _begin(self, posture: str, is_neutral: bool, time: float) -> None:
        binding = self._bindings.get(posture)
        if self.rested and binding and (self._came_back or is_neutral or binding.mode == "hold"):
            self._waiting.append(posture)
        self.posture, self._changed = posture, time
        self._came_back &= posture == UNSURE  # which lies between two classes, and is no posture

    def _gesture(self, gesture: str, time: float) -> list[str]:
        meant = self._came_back or (self.rested and time - self._changed <= _PATIENCE)
        self.disarm()
        self._changed = time
        return [gesture] if meant else []
