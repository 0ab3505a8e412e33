"""A drawn road and a car to drive on it. Lengths are in metres, and positive is to the right."""

from collections.abc import Callable

import numpy as np

from facepose import nn

HALF_WIDTH = 2.0
_LOOK_AHEAD = 9.0
_STEP = 0.5

# Where each of the 30×32 pixels meets the ground.
_AHEAD = 1 / np.linspace(1 / 25, 1 / 3.5, 30)[:, None]
_ASIDE = _AHEAD * np.linspace(-1, 1, 32)


def _centre(state: nn.Array, ahead: nn.Array | float) -> nn.Array:
    offset, heading, bend = state.T[..., None, None]
    centre: nn.Array = -offset - heading * ahead + bend * ahead**2 / 2
    return centre


def views(state: nn.Array, rng: np.random.Generator) -> nn.Array:
    """What the camera sees, (n, 30, 32), for rows of (offset, heading, the road's curvature)."""
    inside = HALF_WIDTH - abs(_ASIDE - _centre(state, _AHEAD))
    road = np.clip(0.5 + inside / (_AHEAD / 16), 0, 1)
    pictures = road * rng.uniform(0.3, 0.7, (len(state), 1, 1)) + rng.normal(0, 0.08, road.shape)
    return np.asarray(pictures - pictures.mean(axis=(1, 2), keepdims=True), np.float32)


def good_steering(state: nn.Array) -> nn.Array:
    """The curvature that takes the car to the middle of the road, some way ahead."""
    return 2 * _centre(state, _LOOK_AHEAD).ravel() / _LOOK_AHEAD**2


def winding_road(length: float, rng: np.random.Generator) -> nn.Array:
    """The curvature at each step along a new road."""
    along = np.arange(0, length, _STEP)[:, None]
    waves = np.sin(along / rng.uniform(8, 30, 3) + rng.uniform(0, 2 * np.pi, 3))
    return np.asarray(0.012 * waves.sum(axis=1))


def drive(
    road: nn.Array, steer: Callable[[nn.Array], float], rng: np.random.Generator
) -> tuple[nn.Array, nn.Array]:
    """The distance travelled and the car's offset from the middle, until it leaves the road."""
    offsets, heading = [0.0], 0.0
    for bend in road:
        view = views(np.array([[offsets[-1], heading, bend]]), rng)
        heading += (steer(view) - bend) * _STEP + rng.normal(0, 0.004)  # the road is bumpy
        offsets.append(offsets[-1] + heading * _STEP)
        if abs(offsets[-1]) > HALF_WIDTH:
            break
    return np.arange(len(offsets)) * _STEP, np.array(offsets)
