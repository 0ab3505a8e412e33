"""Nods and shakes, read from the head's movement by a small recurrent network."""

import math
from functools import cache
from pathlib import Path

import numpy as np

from facepose import nn
from facepose.results import Pose

GESTURES = ("nod", "shake")
RATE = 30  # steps a second, whatever the camera gives
MEMORY = nn.Recurrent(64)
# The outputs: no gesture, each gesture, and a swing that may become one.
LAYERS = (MEMORY, nn.EachStep(len(GESTURES) + 2, "linear"))
WEIGHTS = Path(__file__).parents[1] / "models" / "gestures.npy"

_FIRE_ABOVE, _OVER_BELOW = 0.75, 0.2
_LONGEST_GAP = 0.35  # seconds without a face, after which the movement so far is forgotten


def movement(change: nn.Array) -> nn.Array:
    """The network's input, from the degrees of yaw and pitch moved in one step."""
    return np.asarray(np.arcsinh(change / 2), np.float32)


@cache
def shipped_network() -> nn.Network:
    return nn.Network((1, 2), LAYERS, np.load(WEIGHTS))


class GestureReader:
    """`underway` is true from when a gesture is reported until it ends.

    `suspected` is true a little earlier, as the head swings back.
    """

    _time: float  # of the last frame
    _pose: Pose
    _stepped: float  # the time of the network's last step
    _moved: tuple[float, float]  # degrees sideways and upwards, from that step to the last frame

    def __init__(self, network: nn.Network | None = None) -> None:
        network = network or shipped_network()
        self._memory, self._readout = network.parameters
        self._restart(-math.inf, Pose(0, 0))

    def update(self, time: float, pose: Pose) -> str | None:
        """The gesture that this pose completes, if any."""
        if time - self._time > _LONGEST_GAP:
            self._restart(time, pose)
        if time <= self._time:
            return None
        sideways, upwards = _speed(self._pose, pose, time - self._time)
        gesture, reached = None, self._time
        while (due := self._stepped + 1 / RATE) <= time + 1e-3:
            self._move(sideways, upwards, due - reached)
            gesture = self._step() or gesture
            self._stepped = reached = due
        self._move(sideways, upwards, time - reached)
        self._time, self._pose = time, pose
        return gesture

    def _restart(self, time: float, pose: Pose) -> None:
        self._time = self._stepped = time
        self._pose, self._moved = pose, (0.0, 0.0)
        self._state: nn.Array = np.zeros(MEMORY.units, np.float32)
        self.underway = self.suspected = False

    def _move(self, sideways: float, upwards: float, seconds: float) -> None:
        self._moved = self._moved[0] + sideways * seconds, self._moved[1] + upwards * seconds

    def _step(self) -> str | None:
        inputs, self._moved = movement(np.array(self._moved, np.float32)), (0.0, 0.0)
        self._state = MEMORY.step(self._memory, inputs, self._state)
        weights, bias = self._readout
        neither, *odds, swing = map(math.exp, (self._state @ weights + bias).tolist())
        chance = sum(odds) / (neither + sum(odds) + swing)
        self.suspected = neither < sum(odds) + swing
        starts = chance > _FIRE_ABOVE and not self.underway
        self.underway = starts or (self.underway and (chance > _OVER_BELOW or self.suspected))
        return GESTURES[odds.index(max(odds))] if starts else None


def _speed(before: Pose, now: Pose, seconds: float) -> tuple[float, float]:
    """Degrees a second to the head's own right and its own up, so that a nod lying down is one."""
    yaw, pitch = (now.yaw - before.yaw) / seconds, (now.pitch - before.pitch) / seconds
    roll = math.radians(now.roll or 0)
    cosine, sine = math.cos(roll), math.sin(roll)
    return yaw * cosine + pitch * sine, pitch * cosine - yaw * sine
