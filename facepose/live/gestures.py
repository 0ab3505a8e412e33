"""Nods and shakes, read from the head's movement by a small recurrent network."""

from functools import cache
from pathlib import Path

import numpy as np

from facepose import nn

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

    # The last frame, and the last step of the network. A pose is yaw + pitch·i.
    _time: float
    _pose: complex
    _stepped_time: float
    _stepped_pose: complex

    def __init__(self, network: nn.Network | None = None) -> None:
        network = network or shipped_network()
        self._memory_parameters, self._readout = network.parameters[0], network.part(1)
        self._restart(-np.inf, 0j)

    def update(self, time: float, yaw: float, pitch: float) -> str | None:
        """The gesture that this pose completes, if any."""
        pose = complex(yaw, pitch)
        if time - self._time > _LONGEST_GAP:
            self._restart(time, pose)
        gesture = None
        while time > self._time and (due := self._stepped_time + 1 / RATE) <= time + 1e-3:
            between = self._pose + (pose - self._pose) * (due - self._time) / (time - self._time)
            gesture = self._step(between - self._stepped_pose) or gesture
            self._stepped_time, self._stepped_pose = due, between
        self._time, self._pose = time, pose
        return gesture

    def _restart(self, time: float, pose: complex) -> None:
        self._time = self._stepped_time = time
        self._pose = self._stepped_pose = pose
        self._state: nn.Array = np.zeros((1, 1, MEMORY.units), np.float32)
        self.underway = self.suspected = False

    def _step(self, change: complex) -> str | None:
        inputs = movement(np.array([change.real, change.imag], np.float32))
        self._state = MEMORY.step(self._memory_parameters, inputs, self._state[0])[None]
        neither, *odds, swing = np.exp(self._readout(self._state)[0, 0], dtype=float).tolist()
        chance = sum(odds) / (neither + sum(odds) + swing)
        self.suspected = neither < sum(odds) + swing
        starts = chance > _FIRE_ABOVE and not self.underway
        self.underway = starts or (self.underway and (chance > _OVER_BELOW or self.suspected))
        return GESTURES[odds.index(max(odds))] if starts else None
