"""Photographs of training heads: placed before a background, through an imperfect camera."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from facepose.imaging.reading import Pixels
from scripts.webcam.canvas import FACE, SIDE, Head, Plane, blend


class Placement(NamedTuple):
    """The face's centre and height in the photograph's pixels, and how it is distorted."""

    x: float
    y: float
    height: float
    roll: float = 0.0  # radians, clockwise
    stretch: float = 1.0  # of the width


def placed(x: float, y: float, height: float, rng: Generator) -> Placement:
    roll = rng.normal(0, 6) if rng.random() < 0.72 else rng.uniform(-35, 35)
    return Placement(x, y, height, math.radians(roll), math.exp(rng.normal(-0.015, 0.06)))


def rolled_angles(yaw: float, pitch: float, roll: float) -> tuple[float, float]:
    """Yaw and pitch say where the nose points in the picture, so a roll mixes them."""
    # Near full profile the pitch of a nose direction is unstable, and the labels do not follow it.
    kept = min(max(yaw, -65), 65)
    y, p = math.radians(kept), math.radians(pitch)
    left, up, ahead = math.sin(y), math.cos(y) * math.sin(p), math.cos(y) * math.cos(p)
    left, up = (
        left * math.cos(roll) - up * math.sin(roll),
        left * math.sin(roll) + up * math.cos(roll),
    )
    return math.degrees(math.asin(left)) + yaw - kept, math.degrees(math.atan2(up, ahead))


def backdrop(backgrounds: list[Pixels], shape: tuple[int, int], rng: Generator) -> Plane:
    """Part of a background at twice `shape`, sometimes plain, dark or washed out."""
    size = 2 * shape[1], 2 * shape[0]
    kind = rng.random()
    if kind < 0.17:
        return np.full(
            size[::-1], rng.choice((10, 60, 130, 200, 250)) + rng.integers(-9, 6), np.uint8
        )
    picture = backgrounds[rng.integers(len(backgrounds))]
    rows, columns = picture.shape
    side = int(min(rows, columns) * rng.uniform(0.15, 1) ** 1.3) + 1
    side = min(side, rows, columns)
    top, left = rng.integers(rows - side + 1), rng.integers(columns - side + 1)
    part = cv2.resize(picture[top : top + side, left : left + side], size)
    if kind < 0.35:
        return cv2.convertScaleAbs(part, alpha=rng.uniform(0.1, 0.6))
    return cv2.transpose(cv2.resize(part, size[::-1])) if kind < 0.5 else part


def photograph(head: Head | None, place: Placement, behind: Plane, rng: Generator) -> Plane:
    """The head before `behind`, at half of that picture's size."""
    size = behind.shape[::-1]
    if head:
        scale = 2 * place.height / FACE
        cosine, sine = scale * math.cos(place.roll), scale * math.sin(place.roll)
        a, b, c, d = cosine * place.stretch, -sine * place.stretch, sine, cosine
        middle = (SIDE - 1) / 2
        x, y = 2 * place.x - 0.5 - (a + b) * middle, 2 * place.y - 0.5 - (c + d) * middle
        matrix = np.array([[a, b, x], [c, d, y]])
        grey = cv2.warpAffine(head.grey, matrix, size, borderMode=cv2.BORDER_REPLICATE)
        if rng.random() < 0.12:  # lit from behind
            grey = cv2.convertScaleAbs(grey, alpha=rng.uniform(0.2, 0.6), beta=rng.uniform(0, 25))
        behind = blend(behind, grey, cv2.warpAffine(head.cover, matrix, size))
    if rng.random() < 0.2:  # out of focus, or moving
        behind = cv2.blur(behind, (1 + 2 * int(rng.integers(3)), 1 + 2 * int(rng.integers(3))))
    return cv2.resize(behind, (size[0] // 2, size[1] // 2), interpolation=cv2.INTER_AREA)


def exposed(pictures: Plane, rng: Generator) -> Pixels:
    """A batch of pictures with varied tone curves, clipped ends, dim light and sensor noise."""

    def sometimes(chance: float, low: float, high: float, otherwise: float) -> Plane:
        shape = len(pictures), 1, 1
        values = np.where(rng.random(shape) < chance, rng.uniform(low, high, shape), otherwise)
        return values.astype(np.float32)

    x = pictures + np.float32(0.5)
    x /= x.max(axis=(1, 2), keepdims=True)
    x **= np.exp(sometimes(0.7, -0.55, 0.7, 0))
    black = sometimes(0.25, 0, 0.22, 0)
    x = np.clip((x - black) / (sometimes(0.25, 0.55, 1, 1) - black), 0, 1)
    x *= 255 * sometimes(0.8, 0.5, 1, 1) * sometimes(0.15, 0.12, 0.5, 1)
    x += sometimes(0.3, 0, 40, 0)
    x += (rng.random(x.shape, np.float32) - 0.5) * sometimes(0.35, 0, 11, 1.5)
    return np.asarray(np.clip(x + 0.5, 0, 255), np.uint8)
