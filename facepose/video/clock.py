"""Times that start at 0 and always rise, from times that may start anywhere or be missing."""

from collections.abc import Iterable

_LEAST_STEP = 0.001  # seconds
_RESTART = 1.0  # A step back of more seconds than this is a new start, as in joined recordings.


class Clock:
    def __init__(self, rate: float) -> None:
        self._step = 1 / rate
        self._time = -self._step
        self._offset: float | None = None

    def tick(self, stated: float | None) -> float:
        """The time of the next frame, given the time that its source states."""
        if stated is None:
            self._time += self._step
        elif self._offset is None or stated + self._offset < self._time - _RESTART:
            self._time += self._step
            self._offset = self._time - stated
        else:
            self._time = max(stated + self._offset, self._time + _LEAST_STEP)
        return round(self._time, 6)

    def skip(self, seconds: float) -> float:
        """The time after a pause, following which the stated times may start anywhere."""
        self._time, self._offset = self._time + max(seconds, _LEAST_STEP), None
        return round(self._time, 6)


def span(times: Iterable[float | None], rate: float) -> float:
    """Seconds from the first of some frames to the end of the last."""
    return max(map(Clock(rate).tick, times), default=0) + 1 / rate
