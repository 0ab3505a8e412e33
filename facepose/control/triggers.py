"""When a pose, a gesture or a face switch counts as the user's wish to press something."""

import math
from collections.abc import Mapping

from facepose.control.bindings import LONG_TILT, TILT_LEFT, TILT_RIGHT, Binding
from facepose.control.presence import Presence
from facepose.control.settings import Settings
from facepose.results import GESTURES, UNSURE, State

# The first stroke of a gesture looks like a turn, but never stops for so many seconds,
_STOP, _STROKE = 0.2, 0.7  # nor lasts so long.
_GESTURE = 1.2  # seconds from leaving straight, within which a gesture has been reported
_LONG_TILT = 2.0  # seconds
_STILL_ON = 0.7  # a tilt or a switch lasts until it is under this share of its threshold


class Level:
    """A reading that comes on at a threshold, and goes off a little under it."""

    def __init__(self) -> None:
        self._since = math.inf

    def seconds_on(self, reading: float, threshold: float, time: float) -> float:
        """Negative while it is off."""
        is_on = reading >= threshold * (_STILL_ON if self._since <= time else 1)
        self._since = min(self._since, time) if is_on else math.inf
        return time - self._since


class Triggers:
    """A new `posture` fires once the head stops in it, and never after it has left.

    Nothing fires before the head has `rested` straight, and it must come back between two taps.
    `switched` holds the face switches that are on, whatever the posture.
    """

    def __init__(self, bindings: dict[str, Binding], settings: Settings) -> None:
        self._bindings, self._settings = bindings, settings
        self._stop = min(_STOP, 1.5 * settings.head_hold)
        self._levels = {name: Level() for name in (TILT_LEFT, TILT_RIGHT, *settings.switches)}
        self._long = False  # whether this tilt has fired as a long one
        self._changed = math.inf
        self.posture: str | None = None
        self.switched: set[str] = set()
        self.disarm()

    def disarm(self) -> None:
        self._waiting = self.rested = self._came_back = False

    def lasts(self, event: str) -> bool:
        return event == self.posture or event in self.switched

    def update(self, state: State, user: Presence, switches: Mapping[str, float]) -> list[str]:
        """The events that fire in this frame."""
        if not user.in_the_seat or not user.present:
            self.disarm()
            self.posture = None
            return []
        if state.face is None:
            return []
        roll = (user.pose and user.pose.roll) or 0.0
        seconds = {
            name: self._levels[name].seconds_on(reading, self._settings.threshold(name), state.time)
            for name, reading in {TILT_LEFT: roll, TILT_RIGHT: -roll, **switches}.items()
        }
        on = {name for name in seconds if seconds[name] >= self._settings.head_hold}
        new, self.switched = (on & switches.keys()) - self.switched, on & switches.keys()
        # A tilt that presses nothing is no posture, so that a leaning head can be straight.
        tilts = on & {TILT_LEFT, TILT_RIGHT} & self._bindings.keys()
        posture = tilts.pop() if tilts and state.direction in user.neutral else state.direction
        if posture != self.posture:
            self._begin(posture, posture in user.neutral, state.time)
        if gesture := self.gesture(state):
            return self._after(gesture, state.time)
        settled = user.recent.is_still(self._stop) or state.time - self._changed > _STROKE
        fired = sorted(new) if self.rested else []
        if posture in user.neutral:
            self.rested |= settled
            self._came_back = self.rested
        # The steady direction lingers after the head has left it.
        if self._waiting and settled and state.face.direction == state.direction:
            self._waiting = False
            fired.append(posture)
        was_long, self._long = (
            self._long,
            max(seconds[TILT_LEFT], seconds[TILT_RIGHT]) >= _LONG_TILT,
        )
        return fired + [LONG_TILT] * (self._long and self.rested and not was_long)

    def gesture(self, state: State) -> str | None:
        """One that has just been made, and is large enough."""
        for name in set(state.events).intersection(GESTURES) - {state.direction}:
            if not state.gesture or state.gesture.degrees >= self._settings.threshold(name):
                return name
        return None

    def _begin(self, posture: str, is_neutral: bool, time: float) -> None:
        binding = self._bindings.get(posture)
        may_fire = binding and (self._came_back or is_neutral or binding.mode == "hold")
        self._waiting, self.posture, self._changed = bool(self.rested and may_fire), posture, time
        self._came_back &= posture == UNSURE  # which lies between two classes, and is no posture

    def _after(self, gesture: str, time: float) -> list[str]:
        meant = self._came_back or (self.rested and time - self._changed <= _GESTURE)
        self.disarm()
        self._changed = time
        return [gesture] if meant else []
