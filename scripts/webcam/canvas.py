"""The frame in which training heads are put together: the face centred, at one size."""

import math
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from facepose.imaging.window import Box

Plane = NDArray[Any]

SIDE = 96
FACE = 40  # the face's height in pixels
# Each pixel's place in face heights from the centre: U to the picture's right, V downwards.
V, U = (np.mgrid[:SIDE, :SIDE].astype(np.float32) - (SIDE - 1) / 2) / FACE


class Head(NamedTuple):
    grey: Plane  # (SIDE, SIDE), 0 to 255
    cover: Plane  # 255 where the head hides the background
    yaw: float = 0.0
    pitch: float = 0.0
    aspect: float = 0.8  # the face's width over its height

    def mirrored(self) -> "Head":
        return self._replace(
            grey=cv2.flip(self.grey, 1), cover=cv2.flip(self.cover, 1), yaw=-self.yaw
        )


def onto_canvas(pixels: Plane, box: Box, border: int = cv2.BORDER_REPLICATE) -> Plane:
    """The picture moved and scaled so that `box` is the canvas's face."""
    scale = 2 * FACE / box.height
    x, y = box.centre
    shift = [SIDE - 0.5 - scale * (centre - 0.5) for centre in (x, y)]
    matrix = np.array([[scale, 0, shift[0]], [0, scale, shift[1]]])
    double = cv2.warpAffine(pixels, matrix, (2 * SIDE, 2 * SIDE), borderMode=border)
    return cv2.resize(double, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def blend(under: Plane, over: Plane, cover: Plane) -> Plane:
    """`over` where `cover` is 255, `under` where it is 0."""
    shown = cv2.multiply(over, cover, scale=1 / 255)
    return cv2.add(shown, cv2.multiply(under, 255 - cover, scale=1 / 255))


def point(u: float, v: float) -> tuple[int, int]:
    return round(SIDE / 2 - 0.5 + u * FACE), round(SIDE / 2 - 0.5 + v * FACE)


def oval(
    mask: Plane, u: float, v: float, across: float, down: float, value: int = 255, lean: float = 0
) -> Plane:
    """Fill an ellipse, given in face heights, on `mask`."""
    radii = max(round(across * FACE), 1), max(round(down * FACE), 1)
    return cv2.ellipse(mask, point(u, v), radii, lean, 0, 360, (value,), -1)


def blank(value: float = 0) -> Plane:
    return np.full((SIDE, SIDE), min(max(value, 0), 255), np.uint8)


def nodded(head: Head, degrees: float) -> Head:
    """The head pitched further up, by moving each pixel as a generic face's depth dictates."""
    degrees = 2 * round(degrees / 2)
    maps = _nod_maps(10 * round(head.yaw / 10), degrees)
    grey, cover = (
        cv2.remap(plane, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        for plane in (head.grey, head.cover)
    )
    return head._replace(grey=grey, cover=cover, pitch=head.pitch + degrees)


@cache
def _nod_maps(yaw: int, degrees: int) -> tuple[Plane, Plane]:
    middle = -0.3 * math.sin(math.radians(yaw))
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    v = V
    for _ in range(8):  # where each pixel came from depends on the depth there
        dome = np.clip(1 - ((U - middle / 2) / 0.52) ** 2 - ((v - 0.05) / 0.8) ** 2, 0, 1) ** 0.7
        nose = np.exp(-(((U - middle) / 0.1) ** 2) - ((v - 0.09) / 0.13) ** 2)
        depth = 0.45 * dome + 0.12 * nose - 0.27
        v = (v + (V + depth * sine) / cosine) / 2
    return U * FACE + (SIDE - 1) / 2, (v * FACE + (SIDE - 1) / 2).astype(np.float32)
