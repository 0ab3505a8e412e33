"""A data set read once, and framed as `predict` would frame it. Training and scoring share it."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from facepose.datasets import Dataset, Example, Skipped
from facepose.detection.finder import Place
from facepose.errors import FaceposeError
from facepose.imaging.reading import Picture, Pixels, read_picture
from facepose.inference.fingerprints import fingerprint, perceptual_hash, source
from facepose.inference.framing import SHORTER_SIDE, Framer
from facepose.inference.provenance import Fingerprints
from facepose.labels import class_key
from facepose.parallel import in_order
from facepose.results import INPUT_SHAPE, Box, Detection

NO_FACE_FOUND = "no face found"


class Shown(NamedTuple):
    """An example as a network is shown it. A `detection` that was not `found` lies where the data
    says that the face is: it serves for training, and is not scored."""

    example: Example
    detection: Detection | None
    found: bool
    size: tuple[int, int]
    fingerprint: int
    perceptual_hash: bytes


@dataclass(frozen=True)
class Framed:
    """`shown` holds the examples of `dataset` that could be read, and `unreadable` the others."""

    dataset: Dataset
    framer: Framer
    shown: tuple[Shown, ...]
    unreadable: tuple[Skipped, ...] = ()

    @cached_property
    def usable(self) -> tuple[Shown, ...]:
        """Those that have a window."""
        return tuple(shown for shown in self.shown if shown.detection)

    @cached_property
    def windows(self) -> Pixels:
        """(count, 30, 32), one for each of `usable`."""
        windows = [shown.detection.window for shown in self.shown if shown.detection]
        return np.array(windows, np.uint8).reshape(-1, *INPUT_SHAPE)

    @property
    def left_out(self) -> tuple[Skipped, ...]:
        """Everything that gave no window."""
        faceless = (s.example.name for s in self.shown if not s.detection)
        named = (Skipped(name, NO_FACE_FOUND, harmless=True) for name in faceless)
        return (*self.dataset.skipped, *named, *self.unreadable)

    @property
    def fingerprints(self) -> Fingerprints:
        return Fingerprints(
            frozenset(shown.fingerprint for shown in self.usable),
            frozenset(shown.perceptual_hash for shown in self.usable),
        )

    @property
    def sources(self) -> set[str]:
        """A mark for each person, which is the same only in the parts of one data set."""
        place = os.path.realpath(self.dataset.name)
        people = {class_key(s.example.person) for s in self.shown if s.example.person}
        return {source(f"{place}\n{person}") for person in people}

    def only(self, examples: Iterable[Example]) -> "Framed":
        chosen = set(map(id, examples))
        shown = tuple(shown for shown in self.shown if id(shown.example) in chosen)
        dataset = replace(self.dataset, examples=tuple(s.example for s in shown), skipped=())
        return Framed(dataset, self.framer, shown)


def frame_dataset(dataset: Dataset, framer: Framer, progress: bool = False) -> Framed:
    """Where a picture holds several faces, the labelled one is taken, or else the largest."""

    def show(example: Example) -> Shown:
        picture = read_picture(example.picture, shorter_side=SHORTER_SIDE)
        detection, found = _labelled_face(example, picture, framer)
        identity = fingerprint(example, picture), perceptual_hash(picture)
        return Shown(example, detection, found, picture.size, *identity)

    shown, unreadable = [], []
    results = in_order(show, dataset.examples, "reading" if progress else None)
    for example, result in zip(dataset.examples, results, strict=True):
        if isinstance(result, FaceposeError):
            name, _, reason = str(result).partition(": ")
            unreadable.append(Skipped(example.name if name == "the picture" else name, reason))
        else:
            shown.append(result)
    return Framed(dataset, framer, tuple(shown), tuple(unreadable))


def _labelled_face(
    example: Example, picture: Picture, framer: Framer
) -> tuple[Detection | None, bool]:
    faces = framer.frame(picture)
    if not example.box or framer.preparation.takes_whole(picture.size):
        return (faces[0], True) if faces else (None, False)
    labelled = _in_pixels(example.box, picture.size)
    best = max(faces, key=lambda face: _agreement(face.box, labelled), default=None)
    if best and _agreement(best.box, labelled) > 0.25:
        return best, True
    box = _in_pixels(example.box, picture.pixels.shape[1::-1])
    return framer.cut(picture, framer.detector.refine(picture.pixels, [Place(box)]))[0], False


def _in_pixels(fractions: Box, size: tuple[int, ...]) -> Box:
    return Box(*np.multiply(fractions, size * 2).tolist())


def _agreement(a: Box, b: Box) -> float:
    """From 0 for boxes that lie apart, to 1 for the same box."""
    return a.overlap(b) * min(a.height / b.height, b.height / a.height)
