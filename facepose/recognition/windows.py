"""A data set read once into the 30×32 windows that a network learns from."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from facepose.datasets import DIRECTIONS, Dataset, Example, Skipped, class_key
from facepose.datasets.cmu import cmu_name
from facepose.errors import FaceposeError
from facepose.imaging.preparation import CMU_SIZES, Framing, Preparation
from facepose.imaging.reading import Picture, Pixels, read_picture
from facepose.imaging.window import INPUT_SHAPE, sampled_mean
from facepose.recognition.model import Model, shipped_locator
from facepose.recognition.parallel import in_order
from facepose.recognition.views import SHORTER_SIDE, views

NO_FACE_FOUND = "no face found"
TINY = 64  # pixels; pictures no larger than this are already crops


@dataclass(frozen=True, eq=False)
class Shot:
    """A captured PNG file whose face `window` is known, so that no face need be found in it."""

    png: bytes
    window: Pixels

    def read_bytes(self) -> bytes:
        return self.png

    def __str__(self) -> str:
        return "shot.png"


@dataclass(frozen=True)
class Windows:
    """`dataset` holds the examples that gave a window; its `skipped` names all the others."""

    dataset: Dataset
    pixels: Pixels  # (count, 30, 32)
    fingerprints: NDArray[np.uint64]
    preparation: Preparation

    def subset(self, indices: list[int]) -> "Windows":
        dataset = self.dataset.subset(indices)
        return Windows(dataset, self.pixels[indices], self.fingerprints[indices], self.preparation)

    def accuracy(self, model: Model) -> float:
        chunks = np.array_split(self.pixels, len(self.pixels) // 256 + 1)
        answers = np.concatenate([model.standings(chunk).argmax(axis=1) for chunk in chunks])
        return float(np.mean(answers == self.labels(model.classes)))

    def labels(self, classes: tuple[str, ...]) -> NDArray[np.intp]:
        """Each example's place in `classes`."""
        places = {class_key(name): place for place, name in enumerate(classes)}
        used = {example.label for example in self.dataset.examples}
        if unknown := sorted(label for label in used if class_key(label) not in places):
            raise FaceposeError(
                f"{self.dataset.name}: has the class {unknown[0]}, which the training data lacks"
            )
        place = {label: places[class_key(label)] for label in used}
        return np.array([place[example.label] for example in self.dataset.examples], np.intp)


def read_windows(dataset: Dataset, preparation: Preparation, progress: bool = False) -> Windows:
    """Where a picture holds several faces, the largest is taken."""
    locator = None if preparation.framing == "picture" else shipped_locator()

    def read(example: Example) -> tuple[Pixels | None, int]:
        picture = read_picture(example.source, shorter_side=SHORTER_SIDE)
        if isinstance(example.source, Shot) and preparation.framing == "face":
            return example.source.window, fingerprint(example, picture)
        found = views(picture, preparation, locator)
        return found[0].window if found else None, fingerprint(example, picture)

    pixels = np.empty((len(dataset), *INPUT_SHAPE), np.uint8)
    kept: list[Example] = []
    fingerprints, skipped = [], list(dataset.skipped)
    results = in_order(read, dataset.examples, "reading" if progress else None)
    for example, result in zip(dataset.examples, results, strict=True):
        if isinstance(result, FaceposeError):
            skipped.append(unreadable(example, result))
        elif result[0] is None:
            skipped.append(Skipped(example.name, NO_FACE_FOUND, harmless=True))
        else:
            pixels[len(kept)] = result[0]
            kept.append(example)
            fingerprints.append(result[1])
    usable = replace(dataset, examples=tuple(kept), skipped=tuple(skipped))
    return Windows(usable, pixels[: len(kept)], np.array(fingerprints, np.uint64), preparation)


def suited_framing(dataset: Dataset, wanted: Framing, insist: bool) -> Framing:
    """`wanted`, unless a sample of the pictures shows that they are tiny, or CMU's."""
    sample = dataset.examples[:: max(len(dataset) // 12, 1)]
    read = in_order(lambda e: read_picture(e.source, shorter_side=SHORTER_SIDE).size, sample)
    sizes = {size for size in read if not isinstance(size, FaceposeError)}
    if wanted == "face" and (insist or any(max(size) > TINY for size in sizes)):
        return "face"
    if not sizes <= set(CMU_SIZES):
        return "picture"
    if all(map(_cmu_identity, sample)):
        return "cmu"
    captured = any(isinstance(example.source, Shot) for example in dataset.examples)
    return "portrait" if captured or set(dataset.classes) <= set(DIRECTIONS) else "picture"


def fingerprint(example: Example, picture: Picture) -> int:
    """A number that is the same for copies of one picture, and for CMU's three sizes of it."""
    identity = _cmu_identity(example) if picture.size in CMU_SIZES else None
    content = identity.encode() if identity else sampled_mean(picture.pixels, INPUT_SHAPE).tobytes()
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest())


def _cmu_identity(example: Example) -> str | None:
    name = cmu_name(example.name.replace("\\", "/"))
    return "_".join(name[:4]) if name else None


def unreadable(example: Example, error: FaceposeError) -> Skipped:
    name, _, reason = str(error).partition(": ")
    return Skipped(example.name if name == "the picture" else name, reason)
