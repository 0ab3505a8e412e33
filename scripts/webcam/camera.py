"""Photographs of training heads, a batch at a time: each placed before a background."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from facepose.imaging.reading import Pixels
from scripts.webcam.canvas import FACE, SIDE, Head, Plane, blend


class Placements(NamedTuple):
    """Each face's centre and height in its photograph's pixels, and how it is distorted."""

    x: Plane
    y: Plane
    height: Plane
    lean: Plane  # radians, clockwise
    stretch: Plane  # of the width; negative for a mirror image


def stretches(count: int, rng: Generator) -> Plane:
    return np.asarray(np.exp(rng.normal(-0.01, 0.045, count)) * rng.choice((-1, 1), count))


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


def photographs(
    heads: Sequence[Head],
    places: Placements,
    backdrops: Plane,
    rng: Generator,
    blurred: float = 0.12,
) -> Pixels:
    """(count, rows, columns): each head before its backdrop, at half of the backdrop's size.

    `blurred` is the share that are out of focus, or moving.
    """
    count, rows, columns = backdrops.shape
    scale = 2 * places.height / FACE
    cosine, sine = scale * np.cos(places.lean), scale * np.sin(places.lean)
    a, b, c, d = cosine * places.stretch, -sine, sine * places.stretch, cosine
    middle = (SIDE - 1) / 2
    x, y = 2 * places.x - 0.5 - (a + b) * middle, 2 * places.y - 0.5 - (c + d) * middle
    matrices = np.stack([a, b, x, c, d, y], axis=1).reshape(-1, 2, 3)
    greys, covers = np.empty_like(backdrops), np.empty_like(backdrops)
    for head, matrix, grey, cover in zip(heads, matrices, greys, covers, strict=True):
        cv2.warpAffine(head.grey, matrix, (columns, rows), grey, borderMode=cv2.BORDER_REPLICATE)
        cv2.warpAffine(head.cover, matrix, (columns, rows), cover)
    for grey in _some(greys, 0.1, rng):  # lit from behind
        cv2.convertScaleAbs(grey, grey, rng.uniform(0.2, 0.6), rng.uniform(0, 25))
    tall = blend(*(stack.reshape(-1, columns) for stack in (backdrops, greys, covers)))
    for scene in _some(tall.reshape(backdrops.shape), blurred, rng):
        cv2.blur(scene, (1 + 2 * rng.integers(3, size=2)).tolist(), scene)
    halved = cv2.resize(tall, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.asarray(halved, np.uint8).reshape(count, rows // 2, columns // 2)


def picture_edges(
    x: float, y: float, height: float, shape: tuple[int, int], rng: Generator
) -> tuple[int, int, int, int]:
    """Top, bottom, left and right of a picture that ends near a face, or cuts into it."""
    rows, columns = shape
    reach = height * rng.uniform(0.33, 0.75, 4)
    if rng.random() < 0.55:  # at the side of a larger picture, more may be cut off
        reach = np.where(rng.random(4) < 0.68, 999, reach - 0.15 * height)
    top = int(min(max(y - reach[0], 0), rows / 2 - 4))
    bottom = int(max(min(y + reach[1] + 2, rows), rows / 2 + 4))
    left = int(min(max(x - 0.9 * reach[2], 0), columns / 2 - 4))
    right = int(max(min(x + 0.9 * reach[3] + 1, columns), columns / 2 + 4))
    return top, bottom, left, right


def _some(pictures: Plane, chance: float, rng: Generator) -> list[Plane]:
    return [pictures[i] for i in np.flatnonzero(rng.random(len(pictures)) < chance)]
