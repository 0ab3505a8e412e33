"""The pictures that `webcam` is measured on. None is made by the code that paints for training."""

import math
from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import NamedTuple

import cv2
import numpy as np

from facepose.datasets import plain_direction
from facepose.imaging.reading import Pixels
from facepose.imaging.window import cut, cut_turned
from facepose.results import NO_FACE, Box, Pose
from scripts.webcam.canvas import blend
from scripts.webcam.sources import Photo, named_pose

_SCENE = (320, 240)


class Case(NamedTuple):
    name: str
    pixels: Pixels
    direction: str | None  # None where the pose is not a plain case
    pose: Pose | None = None
    box: Box | None = None  # where it matters which face is meant


def as_it_is(photo: Photo) -> Case:
    return Case(
        photo.name, photo.pixels, plain_direction(photo.pose) or None, photo.pose, photo.box
    )


def in_the_wild(faces: list[Photo], backgrounds: list[Pixels]) -> Iterator[Case]:
    """Each tight crop pasted on a background at some size and place. A fifth are tilted."""
    rng = np.random.default_rng(0)
    for photo in faces:
        roll = rng.uniform(-30, 30) if rng.random() < 0.2 else 0.0
        height = math.exp(rng.uniform(math.log(30), math.log(130)))
        matrix = cv2.getRotationMatrix2D(photo.box.centre, -roll, height / photo.box.height)
        x, y = rng.uniform(0.6 * height, np.subtract(_SCENE, 0.6 * height))
        matrix[:, 2] = matrix[:, 2] + (x, y) - photo.box.centre
        inside = np.pad(np.full(np.subtract(photo.pixels.shape, 6), 255, np.uint8), 3)
        face = cv2.warpAffine(photo.pixels, matrix, _SCENE)
        cover = cv2.warpAffine(cv2.blur(inside, (5, 5)), matrix, _SCENE)
        behind = cv2.resize(backgrounds[rng.integers(len(backgrounds))], _SCENE)
        box, pose = Box.around(x, y, 0.8 * height, height), photo.pose.turned(roll)
        yield as_it_is(photo._replace(pixels=blend(behind, face, cover), box=box, pose=pose))


def portraits(sitters: list[Photo]) -> Iterator[Case]:
    """Level heads of Pointing'04, from the front to full profile."""
    return (as_it_is(photo) for photo in sitters if abs(named_pose(photo.name)[1]) <= 15)


def as_named(photo: Photo) -> Case:
    """A Pointing'04 sitter, with the pose that they were asked to take in place of the label."""
    return as_it_is(photo._replace(pose=Pose(*named_pose(photo.name))))


def tight_crop(photo: Photo, size: int = 64) -> Case:
    """A square that the head fills."""
    (x, y), side = photo.box.centre, 1.25 * photo.box.height
    pixels = cut(photo.pixels, Box.around(x, y - 0.06 * side, side, side), (size, size))
    return as_it_is(photo)._replace(pixels=pixels, box=None)


def tilted(photo: Photo, degrees: float) -> Case:
    """The picture turned clockwise about the face."""
    pixels = cut_turned(
        photo.pixels, photo.box.centre, 2.4 * photo.box.height, -degrees, (120, 120)
    )
    return Case(photo.name, pixels, None, photo.pose.turned(degrees), Box.around(60, 60, 40, 50))


def upside_down(photo: Photo) -> Case:
    return Case(photo.name, np.ascontiguousarray(photo.pixels[::-1, ::-1]), NO_FACE)


def half_hidden(photos: Iterable[Photo], things: list[Pixels]) -> Iterator[Case]:
    """The left or the right half of each face is behind a picture of something else."""
    for photo, thing, side in zip(photos, cycle(things), cycle((-1, 0))):
        (x, y), height = photo.box.centre, photo.box.height
        left, top = max(round(x + side * 0.6 * height), 0), max(round(y - 0.55 * height), 0)
        pixels = photo.pixels.copy()
        hidden = pixels[top:, left:][: round(1.2 * height), : round(0.6 * height)]
        hidden[:] = cv2.resize(thing, hidden.shape[::-1], interpolation=cv2.INTER_AREA)
        yield as_it_is(photo._replace(pixels=pixels))


def backlit(photo: Photo) -> Case:
    """A dim head before a white window."""
    (x, y), height = photo.box.centre, photo.box.height
    rows, columns = np.indices(photo.pixels.shape)
    inside = (np.hypot((columns - x) / 0.62, (rows - y) / 0.75) < height) | (
        rows > y + 0.6 * height
    )
    pixels = np.where(inside, photo.pixels // 5 + 12, 250).astype(np.uint8)
    return as_it_is(photo._replace(pixels=pixels))


def side_lit(photo: Photo) -> Case:
    across = (np.arange(photo.pixels.shape[1]) - photo.box.centre[0]) / photo.box.height
    light = np.interp(across, (-0.1, 0.1), (0.2, 1))
    return as_it_is(photo._replace(pixels=(photo.pixels * light).astype(np.uint8)))


def eyes_covered(photo: Photo) -> Case:
    """By a dark band, as a headset makes."""
    x, y, width, height = map(round, photo.box)
    pixels = photo.pixels.copy()
    pixels[max(y + height // 4, 0) : y + height // 2, max(x, 0) : x + width] = 35
    return as_it_is(photo._replace(pixels=pixels))


def cut_by_the_edge(photo: Photo) -> Case:
    """The picture ends just behind the middle of a turned face, and takes the back of the head."""
    (x, _), box = photo.box.centre, photo.box
    if photo.pose.yaw > 0:
        return as_it_is(photo._replace(pixels=photo.pixels[:, : round(x + box.height / 4)].copy()))
    left = max(round(x - box.height / 4), 0)
    moved = box._replace(x=box.x - left)
    return as_it_is(photo._replace(pixels=photo.pixels[:, left:].copy(), box=moved))


def in_the_middle(pixels: Pixels) -> Case:
    """A face with no label."""
    rows, columns = pixels.shape[:2]
    return Case("", pixels, None, box=Box.around(columns / 2, rows / 2, columns / 3, rows / 2.4))


def nobody(pixels: Pixels, size: tuple[int, int] | None = None) -> Case:
    resized = cv2.resize(pixels, size, interpolation=cv2.INTER_CUBIC) if size else pixels
    return Case("", np.array(resized, np.uint8, order="C"), NO_FACE)


def nobody_four_ways(pictures: list[Pixels]) -> Iterator[Case]:
    """As they are, mirrored, enlarged and stretched: a few hundred alone cannot measure 1 %."""
    for pixels in pictures:
        rows, columns = pixels.shape
        yield from (nobody(pixels), nobody(pixels[:, ::-1]))
        yield nobody(pixels, (round(1.4 * columns), round(1.4 * rows)))
        yield nobody(pixels[10:-25, 20:-10], (round(1.3 * columns), round(1.1 * rows)))


def cluttered(backgrounds: list[Pixels]) -> Iterator[Case]:
    """1920×1080 scenes with detail at every size: one background, with twelve more hung on it."""
    rng = np.random.default_rng(0)
    for wall in backgrounds[::4]:
        others = [backgrounds[i] for i in rng.integers(len(backgrounds), size=12)]
        scene = nobody(wall, (1920, 1080))
        for number, picture in enumerate(others):
            top, left = 60 + 360 * (number // 4), 80 + 480 * (number % 4)
            scene.pixels[top : top + 240, left : left + 320] = cv2.resize(picture, _SCENE)
        yield scene
