"""The pictures that `webcam` is measured on, each with its true pose."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from facepose.imaging.reading import Pixels
from facepose.imaging.window import cut
from facepose.results import Box
from scripts.webcam.canvas import blend
from scripts.webcam.sources import Photo, named_pose

_SCENE = (320, 240)


class Case(NamedTuple):
    name: str
    pixels: Pixels
    direction: str | None  # None where the pose is not a plain case
    yaw: float = 0.0
    pitch: float = 0.0
    height: float = 0.0  # of a pasted face, in pixels


def plain_direction(yaw: float, pitch: float) -> str | None:
    """The direction, where anyone would call it the same."""
    if abs(yaw) < 12 and abs(pitch) < 9:
        return "straight"
    if abs(yaw) > 35 and abs(pitch) < 20:
        return "right" if yaw > 0 else "left"
    if abs(pitch) > 25 and abs(yaw) < 15:
        return "up" if pitch > 0 else "down"
    return None


def as_it_is(photo: Photo) -> Case:
    pose = photo.pose[:2]
    return Case(photo.name, photo.pixels, plain_direction(*pose), *pose)


def in_the_wild(faces: list[Photo], backgrounds: list[Pixels]) -> Iterator[Case]:
    """Each tight crop pasted on a background at some size and place. A fifth are tilted."""
    rng = np.random.default_rng(0)
    for photo in faces:
        roll = rng.uniform(-30, 30) if rng.random() < 0.2 else 0.0
        height = math.exp(rng.uniform(math.log(30), math.log(130)))
        matrix = cv2.getRotationMatrix2D(photo.box.centre, -roll, height / photo.box.height)
        place = rng.uniform(0.6 * height, np.subtract(_SCENE, 0.6 * height))
        matrix[:, 2] = matrix[:, 2] + place - photo.box.centre
        inside = np.pad(np.full(np.subtract(photo.pixels.shape, 6), 255, np.uint8), 3)
        face = cv2.warpAffine(photo.pixels, matrix, _SCENE)
        cover = cv2.warpAffine(cv2.blur(inside, (5, 5)), matrix, _SCENE)
        behind = cv2.resize(backgrounds[rng.integers(len(backgrounds))], _SCENE)
        pose = photo.pose.turned(roll)[:2]
        yield Case(photo.name, blend(behind, face, cover), plain_direction(*pose), *pose, height)


def empty_four_ways(backgrounds: list[Pixels]) -> Iterator[Case]:
    """As they are, mirrored, enlarged and stretched: a few hundred alone cannot measure 1 %."""
    for pixels in backgrounds:
        enlarged = cv2.resize(pixels, None, fx=1.4, fy=1.4)
        stretched = cv2.resize(pixels[10:-25, 20:-10], None, fx=1.3, fy=1.2)
        for picture in (pixels, pixels[:, ::-1], enlarged, stretched):
            yield Case("", np.array(picture, np.uint8, order="C"), None)


def portraits(sitters: list[Photo]) -> Iterator[Case]:
    """Level heads from the front to full profile."""
    return (as_it_is(photo) for photo in sitters if abs(named_pose(photo.name)[1]) <= 15)


def tight_crops(sitters: list[Photo]) -> Iterator[Case]:
    """100 grey pixels each way, which the head fills."""
    for photo in sitters:
        if abs(photo.pose.yaw) <= 70 and abs(photo.pose.pitch) <= 30:
            x, y = photo.box.centre
            side = 1.25 * photo.box.height
            window = Box.around(x, y - 0.06 * side, side, side)
            yield as_it_is(photo)._replace(pixels=cut(photo.pixels, window, (100, 100)))
