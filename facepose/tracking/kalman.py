"""A Kalman filter for a box that moves at a nearly constant speed.

Its variances are in face heights, so that it works alike for any size of face or picture.
"""

import math

from facepose.results import Box

_NOISE = 0.03**2  # of a detection's centre
_ACCELERATION = 0.8**2  # the variance that a speed gains in a second
_FIRST_SPEED = 1.0
# Staged and edited video jumps, so a place and a size are never surer than this.
_LEAST_SPREAD, _LEAST_GROWTH, _GROWTH = 0.2**2, 0.12**2, 0.15**2


class KalmanBox:
    """The centre and the velocity are complex numbers: their two axes share one covariance."""

    def __init__(self, box: Box, time: float) -> None:
        self._box, self._time = box, time
        self._centre, self._velocity = complex(*box.centre), 0j
        self._covariance = _NOISE, 0.0, _FIRST_SPEED  # of place, place with speed, and speed

    def predicted(self, time: float) -> Box:
        centre = self._centre + self._velocity * (time - self._time)
        return Box.around(centre.real, centre.imag, self._box.width, self._box.height)

    def surprise(self, box: Box, time: float) -> float:
        """Twice the negative log-likelihood of `box`, from 0 for the likeliest that can be."""
        seconds = time - self._time
        spread = self._grown(seconds)[0] + _LEAST_SPREAD
        error = abs(complex(*box.centre) - self._centre - self._velocity * seconds)
        growth = math.log(box.height / self._box.height)
        return (
            (error / self._box.height) ** 2 / spread
            + math.log(spread / _LEAST_SPREAD)
            + growth**2 / (_LEAST_GROWTH + _GROWTH * seconds)
        )

    def update(self, box: Box, time: float) -> None:
        seconds = time - self._time
        place, both, speed = self._grown(seconds)
        centre = self._centre + self._velocity * seconds
        error = (complex(*box.centre) - centre) / (place + _NOISE)
        self._centre, self._velocity = centre + place * error, self._velocity + both * error
        kept = _NOISE / (place + _NOISE)
        self._covariance = place * kept, both * kept, speed - both**2 / (place + _NOISE)
        self._box, self._time = box, time

    def _grown(self, t: float) -> tuple[float, float, float]:
        place, both, speed = self._covariance
        return (
            place + t * (2 * both + t * (speed + t * _ACCELERATION / 3)),
            both + t * (speed + t * _ACCELERATION / 2),
            speed + t * _ACCELERATION,
        )
