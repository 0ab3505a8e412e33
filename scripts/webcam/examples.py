"""Endless examples for the two networks."""

import math
from abc import ABC, abstractmethod

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from facepose.imaging.preparation import FACE_WINDOW
from facepose.imaging.window import INPUT_SHAPE
from facepose.nn import Array
from facepose.recognition.directions import DEGREES
from facepose.recognition.finder import CELL, FACE_HEIGHT, finder_input
from facepose.recognition.locator import BOX_UNIT, MIRROR_SIGNS, POSE_PREPARATION
from scripts.webcam.camera import Placement, backdrop, exposed, photograph, placed, rolled_angles
from scripts.webcam.canvas import Head, Plane, blank
from scripts.webcam.heads import HeadMaker

EPOCH = 32_768
PATCH = 56

_POOL = 6000
_USES_OF_A_HEAD = 5  # making a head costs several photographs of it


class EndlessExamples(ABC):
    """`false_finds` holds canvases of things that a network took for faces."""

    def __init__(self, maker: HeadMaker) -> None:
        self.maker = maker
        self.false_finds: list[Plane] = []
        self._heads: list[Head] = []
        self._decoys: list[Head] = []

    def __len__(self) -> int:
        return EPOCH

    def take(self, indices: NDArray[np.intp], rng: Generator) -> tuple[Array, Array]:
        fresh = len(indices) // _USES_OF_A_HEAD if self._heads else _POOL
        self._heads = [self.maker.head(rng) for _ in range(fresh * 7 // 8)] + self._heads[:_POOL]
        self._decoys = [self.maker.decoy(rng) for _ in range(fresh // 8)] + self._decoys[:_POOL]
        return self.make(len(indices), rng)

    @abstractmethod
    def make(self, count: int, rng: Generator) -> tuple[Array, Array]: ...

    def _head(self, rng: Generator) -> Head:
        head = self._heads[rng.integers(len(self._heads))]
        return head.mirrored() if rng.random() < 0.5 else head

    def _non_face(self, rng: Generator) -> Head | None:
        kind = rng.random()
        if kind < 0.72 and self.false_finds:
            head = Head(self.false_finds[rng.integers(len(self.false_finds))], blank(255))
            return head.mirrored() if rng.random() < 0.5 else head
        return self._decoys[rng.integers(len(self._decoys))] if kind < 0.96 else None


class PoseExamples(EndlessExamples):
    """Targets are the network's seven outputs, then how much the angles count."""

    _mirrored: tuple[Array, Array] | None = None

    def take(self, indices: NDArray[np.intp], rng: Generator) -> tuple[Array, Array]:
        """Half are new, and half are the mirror images of the last new ones, which cost nothing."""
        inputs, targets = super().take(indices[::2], rng)
        earlier = self._mirrored or self.make(len(inputs), rng)
        self._mirrored = inputs[:, :, ::-1], targets * np.append(MIRROR_SIGNS, np.float32(1))
        return np.concatenate([inputs, earlier[0]]), np.concatenate([targets, earlier[1]])

    def make(self, count: int, rng: Generator) -> tuple[Array, Array]:
        pictures, targets = zip(*(self._example(rng) for _ in range(count)), strict=True)
        windows = exposed(np.array(pictures), rng)
        labels = np.array(targets, np.float32)
        labels[_featureless(windows)] = 0
        return POSE_PREPARATION.inputs(windows), labels

    def _example(self, rng: Generator) -> tuple[Plane, list[float]]:
        rows, columns = INPUT_SHAPE
        kind = rng.random()
        is_face, settled = kind < 0.72, kind < 0.52
        dx, dy, zoom = rng.normal(0, (0.03, 0.03, 0.05) if settled else (0.1, 0.1, 0.17))
        head = self._head(rng) if kind < 0.77 else self._non_face(rng)
        if 0.72 <= kind < 0.77:  # an ear, a neck or a nose alone is not a face
            angle, close_up = rng.uniform(0, 2 * math.pi), rng.random() < 0.4
            zoom = rng.uniform(0.85, 1.3) if close_up else rng.uniform(-0.2, 0.7)
            away = math.exp(zoom) * (rng.uniform(0, 0.5) if close_up else rng.uniform(0.52, 0.8))
            dx, dy = away * math.cos(angle), away * math.sin(angle)
        height = rows / FACE_WINDOW * math.exp(zoom)
        place = placed(columns / 2 + dx * rows, rows / 2 + dy * rows, height, rng)
        picture = photograph(head, place, backdrop(self.maker.backgrounds, INPUT_SHAPE, rng), rng)
        if rng.random() < 0.16:
            top, bottom, left, right = _picture_edges(place if is_face else None, INPUT_SHAPE, rng)
            border = top, rows - bottom, left, columns - right
            picture = cv2.copyMakeBorder(
                picture[top:bottom, left:right], *border, cv2.BORDER_REPLICATE
            )
        if not (head and is_face):
            return picture, [0.0] * 8
        yaw, pitch = rolled_angles(head.yaw, head.pitch, place.roll)
        box = dx, dy, zoom, math.log(head.aspect * place.stretch / 0.8)
        weight = 1.0 if settled else 0.5
        return picture, [yaw / DEGREES, pitch / DEGREES, 1, *(b / BOX_UNIT for b in box), weight]


class FinderExamples(EndlessExamples):
    """Each cell's targets are 1 (face), 0 (none) or -1 (either will do), then the box."""

    def make(self, count: int, rng: Generator) -> tuple[Array, Array]:
        pictures, places = zip(*(self._example(rng) for _ in range(count)), strict=True)
        inputs = np.zeros((count, PATCH, PATCH, 1), np.float32)
        for i, picture in enumerate(exposed(np.array(pictures), rng)):
            top, bottom, left, right = 0, PATCH, 0, PATCH
            if rng.random() < 0.25:
                top, bottom, left, right = _picture_edges(places[i], (PATCH, PATCH), rng)
            inputs[i, top:bottom, left:right, 0] = finder_input(picture[top:bottom, left:right])
        faces = np.array([place[:3] if place else (-99, -99, 1) for place in places], np.float32)
        x, y, height = faces.T[:, :, None, None]
        rows, columns = np.mgrid[: PATCH // CELL, : PATCH // CELL].astype(np.float32)
        dx, dy = x / CELL - columns, y / CELL - rows
        distance = np.maximum(abs(dx), abs(dy))
        near = (distance * CELL < 0.3 * height + 5) & (height < 58)
        label = np.where((distance < 0.7) & (height < 38), 1, np.where(near, -1, 0))
        log_height = np.broadcast_to(np.log(height / FACE_HEIGHT), dx.shape)
        return inputs, np.stack([label, dx, dy, log_height], axis=-1).astype(np.float32)

    def _example(self, rng: Generator) -> tuple[Plane, Placement | None]:
        kind = rng.random()
        height = math.exp(rng.uniform(math.log(17), math.log(36)))
        if 0.6 <= kind < 0.66:  # parts of a face that is too large for this level
            height = rng.uniform(60, 110)
        x, y = PATCH / 2 - 4 + rng.uniform(-0.35, 0.35, 2) * height
        place = placed(x, y, height, rng)
        head = self._head(rng) if kind < 0.66 else self._non_face(rng)
        picture = photograph(
            head, place, backdrop(self.maker.backgrounds, (PATCH, PATCH), rng), rng
        )
        return picture, place if kind < 0.6 else None


def _featureless(windows: Plane) -> NDArray[np.bool_]:
    """Where poor light has left only an outline. Taught as faces, these make coats into faces."""
    blocks = windows[:, 9:21, 10:22].reshape(-1, 6, 2, 6, 2).mean(axis=(2, 4))
    return np.asarray(blocks.std(axis=(1, 2)) < 1.3)


def _picture_edges(
    face: Placement | None, shape: tuple[int, int], rng: Generator
) -> tuple[int, int, int, int]:
    """Top, bottom, left and right of a picture that ends near the face, or cuts into it."""
    rows, columns = shape
    x, y, height = face[:3] if face else (columns / 2, rows / 2, 24)
    reach = height * rng.uniform(0.33, 0.75, 4)
    if rng.random() < 0.5:
        reach[rng.random(4) < 0.65] = 999
    top = int(min(max(y - reach[0], 0), rows / 2 - 4))
    bottom = int(max(min(y + reach[1] + 2, rows), rows / 2 + 4))
    left = int(min(max(x - 0.9 * reach[2], 0), columns / 2 - 4))
    right = int(max(min(x + 0.9 * reach[3] + 1, columns), columns / 2 + 4))
    return top, bottom, left, right
