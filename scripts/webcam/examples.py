"""Endless examples for the two networks."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from facepose.finding import rotations
from facepose.finding.finder import FACE_HEIGHT
from facepose.finding.locator import BOX_UNIT, POSE_PREPARATION
from facepose.finding.pyramid import CELL, finder_input
from facepose.imaging.augment import exposed
from facepose.imaging.preparation import FACE_WINDOW
from facepose.imaging.reading import Pixels
from facepose.nn import Array
from facepose.results import INPUT_SHAPE
from scripts.webcam.camera import Placements, backdrop, photographs, picture_edges, stretches
from scripts.webcam.canvas import Head, Plane, blank
from scripts.webcam.heads import HeadMaker
from scripts.webcam.mining import FalseFinds

EPOCH = 32_768
PATCH = 48
SMALLEST_SEEN = 12  # pixels: the finder learns faces from just under this to 34

T = TypeVar("T")


class Pool(Generic[T]):
    """Things that cost more to make than to use. Each is used about `uses` times, well apart."""

    def __init__(self, make: Callable[[Generator], T], size: int, uses: int) -> None:
        self._make, self._size, self._uses = make, size, uses
        self._things: list[T] = []

    def take(self, count: int, rng: Generator) -> list[T]:
        fresh = rng.poisson(count / self._uses) if self._things else self._size
        self._things = self._things[fresh:] + [self._make(rng) for _ in range(fresh)]
        return [self._things[i] for i in rng.integers(self._size, size=count)]


class EndlessExamples(ABC):
    shape: tuple[int, int]
    blurred: float

    def __init__(self, maker: HeadMaker) -> None:
        self.false_finds = FalseFinds(maker)
        self._heads, self._decoys = Pool(maker.head, 8000, 6), Pool(maker.decoy, 1500, 6)
        self._backdrops = Pool(lambda rng: backdrop(maker.backgrounds, self.shape, rng), 4000, 12)

    def __len__(self) -> int:
        return EPOCH

    def take(self, indices: NDArray[np.intp], rng: Generator) -> tuple[Array, Array]:
        return self.make(len(indices), rng)

    @abstractmethod
    def make(self, count: int, rng: Generator) -> tuple[Array, Array]: ...

    def _cast(self, is_head: NDArray[np.bool_], rng: Generator) -> list[Head]:
        """A head wherever one is asked for, and elsewhere something that is none."""
        heads = self._heads.take(int(is_head.sum()), rng)
        others, opaque = self._decoys.take(len(is_head) - len(heads), rng), blank(255)
        for i, kind in enumerate(rng.random(len(others))):
            if kind < 0.68 and (mined := self.false_finds.draw(rng)) is not None:
                others[i] = Head(mined, opaque)
            elif kind > 0.97:
                others[i] = Head(opaque, blank())
        return [heads.pop() if wanted else others.pop() for wanted in is_head]

    def _photographs(self, heads: list[Head], places: Placements, rng: Generator) -> Pixels:
        backdrops = np.array(self._backdrops.take(len(heads), rng))
        return exposed(photographs(heads, places, backdrops, rng, self.blurred), rng)


class PoseExamples(EndlessExamples):
    """Targets are the network's eleven outputs, then how much the rotation counts."""

    shape = INPUT_SHAPE
    blurred = 0.12

    def make(self, count: int, rng: Generator) -> tuple[Array, Array]:
        windows, targets = self.windows(count, rng)
        return POSE_PREPARATION.inputs(windows), targets

    def windows(self, count: int, rng: Generator) -> tuple[Pixels, Array]:
        rows, columns = self.shape
        # A settled window has been placed and turned by an earlier look; a rough one has not.
        kinds = rng.choice(5, count, p=(0.47, 0.24, 0.03, 0.03, 0.23))
        settled, rough, fragment, upside_down, other = (kinds == kind for kind in range(5))
        centred = settled | (~rough & (rng.random(count) < 0.5))
        spread = np.where(centred[:, None], (0.025, 0.025, 0.05), (0.09, 0.09, 0.17))
        dx, dy, zoom = rng.normal(0, spread).T
        dx[fragment], dy[fragment], zoom[fragment] = _fragments(int(fragment.sum()), rng)
        lean = np.where(centred, rng.normal(0, 0.11, count), _leans(count, 0.55, rng))
        heads = self._cast(~other, rng)
        yaw, pitch, aspect, trust = np.array([head[2:] for head in heads]).T
        # Upside down, a lowered head is too like one thrown back to be taught as no face.
        upright = upside_down & (pitch < -20)
        lean[upside_down & ~upright] += math.pi
        height = rows / FACE_WINDOW * np.exp(zoom)
        stretch = stretches(count, rng)
        places = Placements(columns / 2 + dx * rows, rows / 2 + dy * rows, height, lean, stretch)
        windows = self._photographs(heads, places, rng)
        for i in np.flatnonzero(rng.random(count) < 0.07):  # a face of a dozen pixels, enlarged
            few = cv2.resize(
                windows[i], (int(rng.integers(13, 21)),) * 2, interpolation=cv2.INTER_AREA
            )
            windows[i] = cv2.resize(few, (columns, rows))
        for i in np.flatnonzero(rng.random(count) < 0.14):
            top, bottom, left, right = picture_edges(
                places.x[i], places.y[i], height[i], self.shape, rng
            )
            border = top, rows - bottom, left, columns - right
            inside = windows[i, top:bottom, left:right]
            windows[i] = cv2.copyMakeBorder(inside, *border, cv2.BORDER_REPLICATE)

        rotation = rotations.turned(_upright_targets(yaw * np.sign(stretch), pitch), lean)
        box = np.array([dx, dy, zoom, np.log(aspect * abs(stretch) / 0.8)]) / BOX_UNIT
        is_face = (settled | rough | upright) & ~_featureless(windows)
        weight = is_face * trust * np.where(settled, 1, 0.5)
        return windows, np.column_stack([rotation, is_face, *box, weight]).astype(np.float32)


class FinderExamples(EndlessExamples):
    """Each cell's targets are 1 (face), 0 (none) or -1 (either will do), then the box."""

    shape = PATCH, PATCH
    blurred = 0.02  # a level of the pyramid is a much reduced picture, so it is sharp

    def make(self, count: int, rng: Generator) -> tuple[Array, Array]:
        kinds = rng.choice(3, count, p=(0.66, 0.04, 0.3))
        is_face, too_large, other = (kinds == kind for kind in range(3))
        height = np.exp(rng.uniform(math.log(SMALLEST_SEEN - 0.5), math.log(34), count))
        height[too_large] = rng.uniform(60, 110, too_large.sum())
        # Right up to the edges, or the network would learn that no face is near an edge.
        x, y = PATCH / 2 + rng.uniform(-1, 1, (2, count)) * np.maximum(PATCH / 2 - 0.4 * height, 8)
        places = Placements(x, y, height, _leans(count, 0.6, rng), stretches(count, rng))
        inputs = np.zeros((count, PATCH, PATCH, 1), np.float32)
        for i, picture in enumerate(self._photographs(self._cast(~other, rng), places, rng)):
            top, bottom, left, right = 0, PATCH, 0, PATCH
            if rng.random() < 0.25:
                top, bottom, left, right = picture_edges(x[i], y[i], height[i], self.shape, rng)
            inputs[i, top:bottom, left:right, 0] = finder_input(picture[top:bottom, left:right])

        x, y, height = np.where(is_face, places[:3], [[-99], [-99], [1]])[:, :, None, None]
        rows, columns = np.mgrid[: PATCH // CELL, : PATCH // CELL]
        dx, dy = x / CELL - columns, y / CELL - rows
        distance = np.maximum(abs(dx), abs(dy))
        label = np.where(distance < 0.65, 1, np.where(distance * CELL < 0.3 * height + 5, -1, 0))
        log_height = np.broadcast_to(np.log(height / FACE_HEIGHT), dx.shape)
        return inputs, np.stack([label, dx, dy, log_height], axis=-1).astype(np.float32)


def _leans(count: int, nearly_upright: float, rng: Generator) -> Plane:
    """Radians: mostly as people hold their heads, and otherwise anything up to 57°."""
    usual = rng.random(count) < nearly_upright
    return np.where(usual, rng.normal(0, 0.2, count), rng.uniform(-1, 1, count))


def _fragments(count: int, rng: Generator) -> tuple[Plane, Plane, Plane]:
    """Shifts and zooms that leave an ear, a neck or a nose alone in the window: not a face."""
    angle, close_up = rng.uniform(0, 2 * math.pi, count), rng.random(count) < 0.4
    zoom = np.where(close_up, rng.uniform(0.85, 1.3, count), rng.uniform(-0.2, 0.7, count))
    away = np.where(close_up, rng.uniform(0, 0.5, count), rng.uniform(0.52, 0.8, count))
    return away * np.exp(zoom) * np.cos(angle), away * np.exp(zoom) * np.sin(angle), zoom


def _upright_targets(yaw: Plane, pitch: Plane) -> Array:
    """The nose and crown of each `Head`."""
    yaw, pitch = np.radians(yaw), np.radians(pitch)
    nose = -np.sin(yaw), np.cos(yaw) * np.sin(pitch), np.cos(yaw) * np.cos(pitch)
    return np.column_stack([*nose, 0 * pitch, np.cos(pitch), -np.sin(pitch)])


def _featureless(windows: Plane) -> NDArray[np.bool_]:
    """Where poor light has left only an outline. Taught as faces, these make coats into faces."""
    blocks = windows[:, 9:21, 10:22].reshape(-1, 6, 2, 6, 2).mean(axis=(2, 4))
    return np.asarray(blocks.std(axis=(1, 2)) < 1.3)
