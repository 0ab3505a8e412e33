"""The frame in which training heads are put together: the face centred, at one size."""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from facepose.results import Box, Pose

Plane = NDArray[Any]

SIDE = 96
FACE = 40  # the face's height in pixels
# Each pixel's place in face heights from the centre: U to the picture's right, V downwards.
V, U = (np.mgrid[:SIDE, :SIDE].astype(np.float32) - (SIDE - 1) / 2) / FACE


class Head(NamedTuple):
    """A head that stands upright on the canvas, so its rotation is Rx(pitch) · Ry(yaw)."""

    grey: Plane  # (SIDE, SIDE), 0 to 255
    cover: Plane  # 255 where the head hides the background
    yaw: float = 0.0
    pitch: float = 0.0
    aspect: float = 0.8  # the face's width over its height
    trust: float = 1.0  # how much its angles count in the error

    def mirrored(self) -> "Head":
        return self._replace(
            grey=cv2.flip(self.grey, 1), cover=cv2.flip(self.cover, 1), yaw=-self.yaw
        )

    def behind(self, thing: Plane, mask: Plane) -> "Head":
        """With `thing` in front of it where `mask` is 255."""
        return self._replace(grey=blend(self.grey, thing, mask), cover=cv2.max(self.cover, mask))

    def seen_at(self, points: ArrayLike) -> NDArray[np.int32]:
        """The pixels that show these points of the head.

        A point is in face heights towards the person's left ear, crown and nose.
        """
        x, y, _ = Pose(0, self.pitch).matrix @ Pose(self.yaw, 0).matrix @ np.transpose(points)
        x += 0.05 * math.sin(math.radians(self.yaw))  # a profile's box is centred nearer the nose
        return np.asarray(np.rint(np.stack([x, -y], 1) * FACE + (SIDE - 1) / 2), np.int32)


def upright(pose: Pose) -> tuple[float, float, float]:
    """The degrees by which a head leans clockwise, and its `Head` yaw and pitch without that."""
    (_, crown_x, _), (_, crown_y, _), (ear_z, crown_z, nose_z) = pose.matrix.tolist()
    radians = math.atan2(crown_x, crown_y), math.atan2(ear_z, nose_z), -math.asin(crown_z)
    lean, yaw, pitch = map(math.degrees, radians)
    return lean, yaw, pitch


def onto_canvas(
    pixels: Plane, box: Box, lean: float = 0, border: int = cv2.BORDER_REPLICATE
) -> Plane:
    """The picture moved, scaled and turned back by `lean`, so that `box` is the canvas's face."""
    centre = np.subtract(box.centre, 0.5)
    matrix = cv2.getRotationMatrix2D(centre.tolist(), lean, 2 * FACE / box.height)
    matrix[:, 2] = matrix[:, 2] + SIDE - 0.5 - centre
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
