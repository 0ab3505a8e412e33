"""Small photographs of the material: part of a scene, or a painted head before a backdrop."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from scripts.webcam.canvas import FACE, SIDE, Head, Plane, blend
from scripts.webcam.material import Mark, Spot

Shape = tuple[int, int]

_ON_CANVAS = Spot(SIDE / 2, SIDE / 2, FACE)


class View(NamedTuple):
    """The `source` spot lands on the `target`, with its width stretched (negative to mirror it)."""

    source: Spot
    target: Spot
    stretch: float

    @property
    def scale(self) -> float:
        return self.target.height / self.source.height

    def point(self, x: float, y: float) -> tuple[float, float]:
        (from_x, from_y, _, from_lean), (to_x, to_y, _, to_lean) = self.source, self.target
        level = complex(x - from_x, y - from_y) * _turn(-from_lean) * self.scale
        moved = complex(level.real * self.stretch, level.imag) * _turn(to_lean)
        return to_x + moved.real, to_y + moved.imag

    def spot(self, spot: Spot) -> Spot:
        lean = math.copysign(1, self.stretch) * (spot.lean - self.source.lean) + self.target.lean
        return Spot(
            *self.point(spot.x, spot.y), spot.height * self.scale, math.remainder(lean, math.tau)
        )

    def inverse(self) -> "View":
        return View(self.target, self.source, 1 / self.stretch)

    def warp(self, pixels: Plane, shape: Shape, run_on: bool = True, reduced: int = 1) -> Plane:
        """At twice `shape`, from a copy of the source that is `reduced` so many times."""
        # OpenCV measures from a pixel's middle, and we from its corner.
        middles = (
            (reduced / 2, reduced / 2),
            (1.5 * reduced, reduced / 2),
            (reduced / 2, 1.5 * reduced),
        )
        (x, y), (a, c), (b, d) = (self.point(*middle) for middle in middles)
        matrix = 2 * np.array([[a - x, b - x, x - 0.25], [c - y, d - y, y - 0.25]])
        border = cv2.BORDER_REPLICATE if run_on else cv2.BORDER_CONSTANT
        return cv2.warpAffine(pixels, matrix, (2 * shape[1], 2 * shape[0]), borderMode=border)


def stretch(rng: Generator) -> float:
    return math.exp(rng.normal(0, 0.045)) * (1 if rng.random() < 0.5 else -1)


def anywhere(picture: Plane, shape: Shape, rng: Generator, fill: float = 0.6) -> View:
    """At any scale from that at which the picture is `fill` times `shape`, to its own."""
    scale = min(fill * shape[0] / min(picture.shape), 1) ** (rng.random() ** 1.3)
    margins = (min(0.4 * shape[0] / scale, side / 2) for side in picture.shape)
    y, x = (rng.uniform(m, side - m) for m, side in zip(margins, picture.shape, strict=True))
    turn = rng.normal(0, 0.1) if rng.random() < 0.72 else rng.uniform(-math.pi, math.pi)
    return View(Spot(x, y, 1), Spot(shape[1] / 2, shape[0] / 2, scale, turn), stretch(rng))


def of_scene(picture: Plane, view: View, shape: Shape, rng: Generator) -> Plane:
    return halved(_sampled(picture, view, shape, rng))


def marks_in(view: View, marks: list[Mark]) -> list[Mark]:
    return [Mark(view.spot(mark.spot), *mark[1:]) for mark in marks]


def of_head(
    picture: Plane, head: Head, target: Spot, stretch: float, shape: Shape, rng: Generator
) -> Plane:
    """Before some part of `picture`."""
    backdrop = _sampled(picture, anywhere(picture, shape, rng, 1.2), shape, rng)
    if rng.random() < 0.25:  # a plain wall
        detail = 0.6 * rng.random() ** 2
        backdrop = cv2.convertScaleAbs(
            backdrop, alpha=detail, beta=(1 - detail) * rng.uniform(5, 255)
        )
    view = View(_ON_CANVAS, target, stretch)
    grey = view.warp(head.grey, shape)
    if rng.random() < 0.05:  # lit from behind
        grey = cv2.convertScaleAbs(grey, alpha=rng.uniform(0.15, 0.6), beta=rng.uniform(0, 25))
    return halved(blend(backdrop, grey, view.warp(head.cover, shape, run_on=False)))


def halved(pixels: Plane) -> Plane:
    even = pixels[: len(pixels) & -2, : pixels.shape[1] & -2]
    return cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _sampled(picture: Plane, view: View, shape: Shape, rng: Generator) -> Plane:
    """Some are left a little aliased, as the product's own windows are."""
    halvings = min(max(round(-math.log2(2 * view.scale) - rng.uniform(-0.3, 0.7)), 0), 3)
    for _ in range(halvings):
        picture = halved(picture)
    return view.warp(picture, shape, reduced=2**halvings)


def _turn(radians: float) -> complex:
    return complex(math.cos(radians), math.sin(radians))
