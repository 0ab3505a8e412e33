"""From the head's pose to a place on the screen."""

import math

import numpy as np

from facepose.control.actions import Point
from facepose.control.settings import Settings
from facepose.results import Pose

_UPWARD_REACH = 0.55  # as a share of the sideways reach: a neck nods less easily than it turns
_SLOW, _QUICK = 4.0, 20.0  # degrees a second
_CREEP = 1.0  # degrees a second; a slower movement may be noise
_SPEED_MEMORY = 0.08  # seconds
_PLAY_AT_REST, _PLAY_MOVING = 0.2, 0.04  # degrees of trembling that move nothing
_PLAY_MEMORY = 1.0  # seconds in which a head at rest comes to lie in the middle of that play
_LEASH = 0.2  # of the screen's width and height
_LOOKING_AWAY = 10.0  # degrees beyond the reach


class Pointer:
    """Moves finely when the head is slow, and far when it is quick.

    That alone would let the pointer wander from where the head points, until an edge was out of
    reach. So the head also aims at a spot in plain proportion to its angles. The pointer is on a
    leash from that spot, and makes up the distance during quick movements.
    """

    def __init__(self, screen: Point, settings: Settings) -> None:
        self._last = np.array(screen) - 1.0
        self._leash = _LEASH * self._last
        self._place = self._last / 2
        self._angles, self._velocity = np.zeros(2), np.zeros(2)
        self._time: float | None = None
        self.adjust(settings)

    def adjust(self, settings: Settings) -> None:
        self._reach = settings.pointer_reach * np.array([1, _UPWARD_REACH])
        self._far = (self._last / 2 + self._leash) / self._reach  # pixels a degree
        self._fine = np.minimum(settings.pointer_fine, self._far)

    @property
    def place(self) -> Point:
        x, y = self._place.tolist()
        return round(x), round(y)

    @place.setter
    def place(self, place: Point) -> None:
        self._place = np.array(place, float)

    @property
    def looking_away(self) -> bool:
        return bool((np.abs(self._angles) > self._reach + _LOOKING_AWAY).any())

    def recentre(self) -> None:
        self._place = self._last / 2

    def let_go(self) -> None:
        """What the head does until the next `update` does not move the pointer."""
        self._time = None

    def update(self, pose: Pose, time: float) -> None:
        angles = np.array([pose.yaw, -pose.pitch])
        if self._time is None:
            self._angles, self._velocity = angles, np.zeros(2)
        elif time > self._time:
            play = np.interp(
                math.hypot(*self._velocity), (0, _CREEP), (_PLAY_AT_REST, _PLAY_MOVING)
            )
            turn = np.clip(self._angles, angles - play, angles + play) - self._angles
            seconds = time - self._time
            fresh = 1 - math.exp(-seconds / _SPEED_MEMORY)
            self._velocity += fresh * (turn / seconds - self._velocity)
            self._angles += turn
            self._angles += (angles - self._angles) * (1 - math.exp(-seconds / _PLAY_MEMORY))
            self._move(turn, math.hypot(*self._velocity))
        self._time = time

    def _move(self, turn: np.ndarray, speed: float) -> None:
        haste = min(max((speed - _SLOW) / (_QUICK - _SLOW), 0), 1)
        step = turn * (self._fine + haste * (self._far - self._fine))
        behind = self._last / 2 + self._far * self._angles - (self._place + step)
        beyond_leash = behind - np.clip(behind, -self._leash, self._leash)
        # Catching up is always part of a movement, so that a resting pointer never creeps.
        pull = 2 * self._far * math.hypot(*turn) * min(speed / _CREEP, 1) ** 2
        catch_up = haste * np.abs(step) / 2
        step += np.clip(beyond_leash, -pull, pull)
        step += np.clip(behind - beyond_leash, -catch_up, catch_up)
        self._place = np.clip(self._place + step, 0, self._last)
