"""What a generic face's depth lets us do to a flat photograph: tip it, and light it anew."""

import math
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from scripts.webcam.canvas import FACE, SIDE, Head, Plane, U, V

_LAMPS = 48


def nodded(head: Head, degrees: float) -> Head:
    """The head pitched further up, by moving each pixel as its depth dictates."""
    degrees = 2 * round(degrees / 2)
    maps = _nod_maps(10 * round(head.yaw / 10), degrees)
    grey, cover = (
        cv2.remap(plane, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        for plane in (head.grey, head.cover)
    )
    return head._replace(grey=grey, cover=cover, pitch=head.pitch + degrees)


def hard_light(head: Head, rng: Generator) -> Head:
    """A lamp or a window, most often to one side, with the shadows that the nose casts."""
    light = _light(10 * round(head.yaw / 10), 15 * round(head.pitch / 15), rng.integers(_LAMPS))
    strength = rng.uniform(0.3, 0.9)
    lit = head.grey * (light * np.float32(1.3 * strength) + np.float32(1 - strength))
    return head._replace(grey=cv2.convertScaleAbs(lit))


def _depth(u: Plane, v: Plane, yaw: float) -> tuple[Plane, Plane]:
    """How far the face's dome, and the nose on it, stand towards the camera, in face heights."""
    middle = -0.3 * math.sin(math.radians(yaw))
    dome = np.clip(1 - ((u - middle / 2) / 0.52) ** 2 - ((v - 0.05) / 0.8) ** 2, 0, 1) ** 0.7
    nose = np.exp(-(((u - middle) / 0.1) ** 2) - ((v - 0.09) / 0.13) ** 2)
    return 0.45 * dome - 0.27, 0.12 * nose


@cache
def _nod_maps(yaw: int, degrees: int) -> tuple[Plane, Plane]:
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    v = V
    for _ in range(8):  # where each pixel came from depends on the depth there
        v = (v + (V + np.add(*_depth(U, v, yaw)) * sine) / cosine) / 2
    return U * FACE + (SIDE - 1) / 2, (v * FACE + (SIDE - 1) / 2).astype(np.float32)


@cache
def _light(yaw: int, pitch: int, lamp: int) -> Plane:
    """From 0 to 1, how much of one of the lamps' light each pixel gets."""
    rng = np.random.default_rng([lamp, yaw + 180])
    if lamp % 2:
        return np.ascontiguousarray(_light(-yaw, pitch, lamp - 1)[:, ::-1])
    bearing = rng.normal(-0.2, 0.35) if lamp % 8 else rng.uniform(-1.6, 1.6)
    aside = math.radians(rng.uniform(45, 100))
    x, y = math.cos(bearing), math.sin(bearing)
    u, v = U + rng.normal(0, 0.02), V + 0.3 * math.sin(math.radians(pitch))
    depth = np.add(*_depth(u, v, yaw)).astype(np.float32)
    down, across = np.gradient(depth * FACE)
    facing = math.cos(aside) - math.sin(aside) * (x * across + y * down)
    light = np.clip(facing / np.sqrt(1 + across**2 + down**2) + 0.15, 0, 1)
    for step in range(2, 14, 2):  # whatever stands in the way to the lamp casts a shadow
        nearer = np.roll(depth, (-round(step * y), -round(step * x)), (0, 1))
        light[nearer - depth > step / FACE / math.tan(aside) + 0.01] *= 0.6
    # Hair, neck and shoulders have no depth here, and only fade from one side to the other.
    on_face = np.clip((depth + 0.27) * 6, 0, 1)
    light = on_face * light + (1 - on_face) * (0.5 + 0.4 * np.tanh(3 * (x * U + y * V)))
    return np.asarray(cv2.GaussianBlur(light, (0, 0), rng.uniform(0.7, 2.5)), np.float32)
