"""What goes wrong with a photo of a face: things in the way, poor light, blur, a tight crop."""

import math
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from scripts.webcam.canvas import Plane
from scripts.webcam.material import Spot


def hidden(picture: Plane, face: Spot, thing: Plane, rng: Generator) -> Plane:
    """Sometimes with part of another picture, `thing`, at the face's edge or over its eyes."""
    if (kind := rng.random()) > 0.09:
        return picture
    u, v = _around(face, picture.shape)
    if kind < 0.02:
        wide, high = rng.uniform((0.36, 0.08), (0.55, 0.22))
        covered = (abs(u - rng.uniform(-0.1, 0.1)) < wide) & (
            abs(v + rng.uniform(0.08, 0.18)) < high
        )
    else:
        angle, away, wide, high = rng.uniform((0, 0.3, 0.15, 0.15), (math.tau, 0.65, 0.45, 0.55))
        covered = (
            np.hypot((u - away * math.cos(angle)) / wide, (v - away * math.sin(angle)) / high) < 1
        )
    plain = min(rng.uniform(0, 1.5), 1)
    return np.where(covered, (1 - plain) * thing + plain * 220 * rng.random() ** 1.5, picture)


def framed(picture: Plane, face: Spot, around: Plane, rng: Generator) -> Plane:
    """Sometimes only a tight crop is left, on another picture, as in a call's tile or a collage."""
    if rng.random() > 0.07:
        return picture
    u, v = _around(face, picture.shape)
    left, right, top, bottom = rng.uniform(0.4, 0.66, 4)
    return np.where((u > -left) & (u < right) & (v > -top) & (v < bottom), picture, around)


def badly_lit(picture: Plane, face: Spot, rng: Generator) -> Plane:
    """Sometimes from one side, or from a window behind."""
    if (kind := rng.random()) > 0.155:
        return picture
    u, v = _around(face, picture.shape)
    if kind < 0.125:
        sideways = rng.uniform(-0.5, 0.5) + math.pi * rng.integers(2)
        angle = sideways if rng.random() < 0.7 else rng.uniform(0, math.tau)
        across = u * math.cos(angle) + v * math.sin(angle) + rng.uniform(-0.15, 0.15)
        return picture * (1 - rng.uniform(0.25, 0.88) * _step(across * 3 * 15 ** rng.random()))
    size, narrow, neck = rng.uniform((0.58, 1.1, 0.3), (0.9, 1.4, 0.9))
    inside = np.maximum(size - np.hypot(narrow * u, v), np.minimum(neck - abs(u), v))
    shade = _step(inside * rng.uniform(10, 50))
    dim = picture * rng.uniform(0.12, 0.5) + rng.uniform(0, 30)
    bright = picture + (255 - picture) * min(rng.uniform(0, 1.6), 1)
    return np.asarray(shade * dim + (1 - shade) * bright)


def blurred(picture: Plane, chance: float, rng: Generator) -> Plane:
    """Sometimes out of focus, moving, or enlarged from fewer pixels."""
    if (kind := rng.random() / chance) > 1:
        return picture
    if kind < 0.6:
        return cv2.GaussianBlur(
            picture, (0, 0), rng.uniform(0.3, 1.4), sigmaY=rng.uniform(0.3, 1.1)
        )
    share = rng.uniform(0.42, 0.8)
    small = cv2.resize(picture, None, fx=share, fy=share, interpolation=cv2.INTER_AREA)
    return cv2.resize(small, picture.shape[::-1])


def cropped(picture: Plane, face: Spot, rng: Generator) -> tuple[Plane, tuple[slice, slice]]:
    """Ending near the face or cutting into it, with its edges running on; and what is left."""
    reach = face.height * rng.uniform(0.33, 0.75, 4)
    if rng.random() < 0.55:  # At the side of a larger picture, more may be cut off.
        reach = np.where(rng.random(4) < 0.68, 999, reach - 0.15 * face.height)
    (rows, columns), (up, down, before, after) = picture.shape, reach.tolist()
    x, y = min(max(face.x, 4), columns - 4), min(max(face.y, 4), rows - 4)
    top, left = int(max(y - up, 0)), int(max(x - 0.9 * before, 0))
    bottom, right = int(min(y + down + 1, rows)), int(min(x + 0.9 * after + 1, columns))
    kept = np.s_[top:bottom, left:right]
    sides = top, rows - bottom, left, columns - right
    return cv2.copyMakeBorder(picture[kept], *sides, cv2.BORDER_REPLICATE), kept


def _around(face: Spot, shape: tuple[int, ...]) -> tuple[Plane, Plane]:
    """Each pixel's place in face heights, along the face's own right and down."""
    y, x = _middles(shape)
    x, y = (x - face.x) / face.height, (y - face.y) / face.height
    cosine, sine = math.cos(face.lean), math.sin(face.lean)
    return x * cosine + y * sine, y * cosine - x * sine


@cache
def _middles(shape: tuple[int, ...]) -> Plane:
    return np.indices(shape, np.float32) + 0.5


def _step(x: Plane) -> Plane:
    return 0.5 + 0.5 * np.tanh(x / 2)
