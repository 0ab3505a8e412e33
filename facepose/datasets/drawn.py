"""Synthetic heads, ray-traced from a few ellipsoids, for when no real pictures are at hand.

Lengths are in head heights. x is to the picture's right, y is up and z is towards the camera.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from facepose.datasets.dataset import Dataset, Example
from facepose.errors import FaceposeError
from facepose.imaging.reading import Pixels
from facepose.nn import Array
from facepose.results import Pose

# The ranges of yaw and pitch, in degrees, from which each class is drawn.
_POSES = {
    "left": ((-75, -35), (-10, 10)),
    "straight": ((-11, 11), (-10, 6)),
    "right": ((35, 75), (-10, 10)),
    "up": ((-11, 11), (26, 45)),
}
_ANY_POSE = ((-70, 70), (-35, 40), (-25, 25))
_TARGETS = ("direction", "eyes", "person", "angles")


class _Looks(NamedTuple):
    skin: float
    hair: float
    shirt: float
    wall: float
    width: float
    nose: float
    hairline: float
    hair_length: float
    eye_gap: float


_LEAST = _Looks(0.40, 0.04, 0.05, 0.15, 0.33, 0.8, 0.22, -0.6, 0.130)
_MOST = _Looks(0.95, 0.35, 0.90, 0.85, 0.39, 1.2, 0.35, -0.1, 0.155)


def drawn_heads(
    people: int = 20, per_person: int = 24, seed: int = 0, target: str = "direction"
) -> Dataset:
    """64×60 pictures of made-up people, who differ from those of any other `seed`.

    `target` chooses their labels: "direction", "eyes" (half wear sunglasses), "person", or
    "angles" (the heads take any yaw, pitch and roll).
    """
    if target not in _TARGETS:
        raise FaceposeError(f"target {target}: drawn heads have {', '.join(_TARGETS)}")
    rng, examples = np.random.default_rng(seed), []
    for person in range(1000 * seed, 1000 * seed + people):
        name = f"synthetic-{person}"
        for number in range(per_person):
            lap, place = divmod(number, len(_POSES))
            direction = list(_POSES)[place]
            ranges = _ANY_POSE if target == "angles" else _POSES[direction]
            pose = Pose(*(rng.uniform(*limits) for limits in ranges))
            shaded = target == "eyes" and (person + lap + place) % 2 == 1
            picture = draw_head(
                pose.yaw, pose.pitch, person, (64, 60), rng, roll=pose.roll, sunglasses=shaded
            )
            labels = {"eyes": "sunglasses" if shaded else "open", "person": name}
            label, angles = labels.get(target, direction), pose if target == "angles" else None
            examples.append(Example(f"{name}-{number}", label, name, picture, angles=angles))
    data = replace(Dataset.of("drawn (synthetic) heads", examples), synthetic=True, target=target)
    return replace(data, classes=tuple(_POSES)) if target == "direction" else data


def draw_head(
    yaw: float,
    pitch: float,
    person: int = 0,
    size: tuple[int, int] = (320, 240),
    vary: np.random.Generator | None = None,
    *,
    roll: float | None = None,
    sunglasses: bool = False,
) -> Pixels:
    """A grey picture of (width, height), of a head whose angles are those of `Pose`.

    `vary` moves the head and the lamp, adds noise, and tilts the head unless `roll` is given.
    """
    looks = _Looks(*np.random.default_rng(person).uniform(_LEAST, _MOST).tolist())
    dx, dy, zoom, tilt, lamp = vary.uniform(-1, 1, 5).tolist() if vary else [0.0] * 5
    rows, columns = np.indices(size[::-1], np.float32).reshape(2, -1)
    scale = 1.75 * (1 + 0.1 * zoom) / size[1]
    x = (columns - size[0] / 2) * scale + 0.08 * dx
    y = (size[1] / 2 - rows) * scale + 0.05 * dy - 0.1
    rays = np.array([x, y, np.zeros_like(x)])
    light = np.array([0.7 * lamp, 0.4, 0.8], np.float32)
    pose = Pose(yaw, pitch, 0).turned(-7 * tilt) if roll is None else Pose(yaw, pitch, roll)
    head, body = _to_own_axes(pose), _to_own_axes(Pose(yaw / 5, 0))
    parts = [  # how it is turned, its centre, its radii, its grey
        (body, (0, -1.15, -0.15), (0.9, 0.52, 0.3), looks.shirt),
        (body, (0, -0.45, -0.1), (0.2, 0.5, 0.2), 0.75 * looks.skin),
        (head, (0, 0.1, -0.02), (looks.width + 0.02, 0.42, 0.45), None),
        (head, (0, -0.08, 0.08), (looks.width - 0.03, 0.45, 0.35), None),
        (head, (0, -0.08, 0.42), (0.06 * looks.nose, 0.085, 0.1 * looks.nose), None),
        (head, (0, 0.0, 0.41), (0.035, 0.12, 0.06 * looks.nose), None),
        (head, (looks.width, -0.02, -0.03), (0.05, 0.1, 0.06), 0.85 * looks.skin),
        (head, (-looks.width, -0.02, -0.03), (0.05, 0.1, 0.06), 0.85 * looks.skin),
    ]
    picture = looks.wall + 0.08 * np.sin(1.7 * x + y + person)
    depth = np.full_like(x, -9)
    for turn, centre, radii, grey in parts:
        hit, z, points, normals = _trace(rays, turn, centre, radii, depth)
        depth[hit] = z
        lit = 0.4 + 0.65 * np.maximum(light @ turn.T @ normals, 0)
        picture[hit] = lit * (_features(points, looks, sunglasses) if grey is None else grey)
    if vary:
        picture += vary.normal(0, 0.015, len(picture))
    return np.asarray(np.clip(255 * picture, 0, 255), np.uint8).reshape(size[::-1])


def _to_own_axes(pose: Pose) -> Array:
    return np.ascontiguousarray(pose.matrix.T, np.float32)


def _trace(
    rays: Array, turn: Array, centre: tuple[float, ...], radii: tuple[float, ...], depth: Array
) -> tuple[np.ndarray, Array, Array, Array]:
    """The rays that meet an ellipsoid in front of `depth`, and the z, point and normal there."""
    middle, size = np.array([centre, radii], np.float32)[:, :, None]
    start, along = (turn @ rays - middle) / size, turn[:, 2] / size[:, 0]
    a, b = along @ along, along @ start
    discriminant = b * b - a * ((start * start).sum(axis=0) - 1)
    z = (np.sqrt(np.maximum(discriminant, 0)) - b) / a
    hit = np.flatnonzero((discriminant > 0) & (z > depth))
    on_sphere = start[:, hit] + along[:, None] * z[hit]
    normals = on_sphere / size
    return hit, z[hit], on_sphere * size + middle, normals / np.linalg.norm(normals, axis=0)


def _features(points: Array, looks: _Looks, sunglasses: bool) -> Array:
    """The grey of the head at each point: skin, with a face and hair painted on."""
    x, y, z = np.abs(points[0]), points[1], points[2]
    spots = [  # x, y, half width, half height, darkening
        (looks.eye_gap, 0.07, 0.1, 0.06, 0.3),  # socket
        (looks.eye_gap, 0.06, 0.07, 0.022, -0.5),  # white of the eye
        (looks.eye_gap, 0.06, 0.033, 0.03, 0.95),  # iris
        (looks.eye_gap, 0.145, 0.09, 0.018, 0.75),  # brow
        (0.03, -0.15, 0.03, 0.018, 0.65),  # nostril
        (0, -0.275, 0.115, 0.038, 0.3),  # lips
        (0, -0.272, 0.125, 0.011, 0.6),  # mouth
    ]
    if sunglasses:
        spots += [(looks.eye_gap, 0.05, 0.135, 0.095, 0.92), (0, 0.09, 0.4, 0.016, 0.9)]
    at_x, at_y, across, down, darkening = np.array(spots, np.float32).T[:, :, None]
    cover = np.clip(1.6 - 1.2 * (((x - at_x) / across) ** 2 + ((y - at_y) / down) ** 2), 0, 1)
    skin = looks.skin * (1 - darkening * cover * (z > 0.1)).prod(axis=0)
    hairline = np.interp(z, [-0.12, 0.02, 0.28], [looks.hair_length, 0.05, looks.hairline])
    return np.where(y > hairline, looks.hair, skin)
