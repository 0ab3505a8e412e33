"""Everything that training draws on, gathered once into files that processes share."""

import math
import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.lib.format import open_memmap
from numpy.random import Generator
from numpy.typing import ArrayLike

from facepose.imaging.window import grey
from facepose.progress import counted
from scripts.webcam.canvas import SIDE, Head, upright
from scripts.webcam.heads import HeadMaker, trust
from scripts.webcam.scenes import Label, Scene, scenes
from scripts.webcam.sources import Photo

T = TypeVar("T")

HEADS, DECOYS = 250_000, 40_000
LABELS_FILE = "labels.pickle"  # It is written last.


class Weights(NamedTuple):
    """How often a source's faces and scenes are drawn, and how far its angles are trusted."""

    faces: float = 1.0
    scenes: float = 1.0
    trust: float = 1.0


_SOURCES = {
    "hat": Weights(faces=0.6),
    "open": Weights(faces=1.7, scenes=2, trust=0.6),  # They were stretched.
    "mask": Weights(faces=1.6, trust=0.5),
    "genki": Weights(faces=0.7, scenes=0.3),
    "driver": Weights(faces=0.5),
    "pets": Weights(faces=0, scenes=7),
    "sitters": Weights(faces=0.2, scenes=0.4),
    "empty": Weights(scenes=1.6),
}


class Spot(NamedTuple):
    """A face, or a place for one: its centre and height in pixels, and its lean in radians."""

    x: float
    y: float
    height: float
    lean: float = 0.0


class Mark(NamedTuple):
    """A labelled face. The fields after `sure` are those of `Head`."""

    spot: Spot
    sure: bool
    yaw: float = 0.0
    pitch: float = 0.0
    aspect: float = 0.8
    trust: float = 0.0


class Urn(Generic[T]):
    """Draws each thing in proportion to its odds."""

    def __init__(self, things: Sequence[T], odds: ArrayLike) -> None:
        self.things, self._bounds = things, np.cumsum(odds)

    def draw(self, rng: Generator) -> T:
        return self.things[int(self._bounds.searchsorted(rng.random() * self._bounds[-1]))]


class Material:
    """`pictures` and `marks` are by scene. The urns of scenes give their numbers."""

    def __init__(self, work: Path) -> None:
        shapes, sources, marks, facts = pickle.loads((work / LABELS_FILE).read_bytes())
        pixels, canvases = (
            np.asarray(np.load(work / f"{name}.npy", "r")) for name in ("scenes", "heads")
        )
        parts = np.split(pixels, np.cumsum(np.prod(shapes, axis=1)))
        self.pictures = [part.reshape(shape) for part, shape in zip(parts, shapes, strict=False)]
        self.marks: list[list[Mark]] = marks
        odds = np.array([_SOURCES[source].scenes for source in sources])
        self.scenes = Urn(range(len(odds)), odds)
        self.backdrops = Urn(range(len(odds)), odds.clip(max=1) * [not own for own in marks])
        faces = [(scene, mark) for scene, own in enumerate(marks) for mark in own if mark.sure]
        odds = np.array(
            [_SOURCES[sources[s]].faces * min(m.spot.height / 36, 1.2) ** 2 for s, m in faces]
        )
        self.faces = Urn(faces, odds * _rarity([mark for _, mark in faces]))
        # Under a raised chin, the throat is as large and as round as a face.
        raised = [(scene, mark) for scene, mark in faces if mark.pitch > 20]
        self.throats = Urn(
            [(scene, _below(mark.spot)) for scene, mark in raised],
            [mark.spot.height * (mark.pitch - 15) for _, mark in raised],
        )
        painted = [Head(*canvas, *own) for canvas, own in zip(canvases, facts, strict=True)]
        heads = [head for head in painted if head.trust]
        # The scenes have few heads that are thrown back or in full profile.
        rare = [1.5 * (h.pitch > 25) + 4 * (h.pitch > 40) + (abs(h.yaw) > 65) for h in heads]
        self.heads = Urn(heads, np.add(rare, 1))
        decoys = [head for head in painted if not head.trust]
        self.decoys = Urn(decoys, np.ones(len(decoys)))


def gather(public: Path, clones: Path | None, work: Path, every: int = 1) -> None:
    """Decode the scenes and paint the heads. `every` takes only every so many, for a trial."""
    real = list(counted(scenes(public, clones, every), "reading", "scenes"))
    # The scenes' larger faces are painted on too, and lend their hair and shoulders to tight crops.
    large = [
        Photo("", scene.pixels, box, pose, doubt)
        for scene in real
        for box, pose, doubt in scene.labels
        if pose and box.height > 40 and doubt < 15 and scene.source in ("open", "genki")
    ]
    maker, rng = HeadMaker(public, large, every), np.random.default_rng(0)
    real += [Scene("empty", pixels, []) for pixels in maker.backgrounds]
    real += [Scene("pets", pixels, []) for pixels in maker.cats]
    real += [Scene("sitters", grey(p.pixels), [Label(*p[2:])]) for p in maker.sitters]
    np.save(work / "scenes.npy", np.concatenate([scene.pixels.ravel() for scene in real]))
    heads, count, facts = HEADS // every**2, (HEADS + DECOYS) // every**2, []
    canvases = open_memmap(work / "heads.npy", "w+", np.uint8, (count, 2, SIDE, SIDE))
    for number in counted(range(count), "painting", "heads"):
        head = maker.head(rng) if number < heads else maker.decoy(rng)._replace(trust=0)
        canvases[number] = head[:2]
        facts.append([float(value) for value in head[2:]])
    canvases.flush()
    marks = [[_mark(label, scene.source) for label in scene.labels] for scene in real]
    labels = [s.pixels.shape for s in real], [s.source for s in real], marks, facts
    (work / LABELS_FILE).write_bytes(pickle.dumps(labels))


def _below(face: Spot) -> Spot:
    x, y, height, lean = face
    return Spot(
        x - 0.75 * height * math.sin(lean), y + 0.75 * height * math.cos(lean), 0.85 * height
    )


def _mark(label: Label, source: str) -> Mark:
    box, pose, doubt = label
    if pose is None:
        return Mark(Spot(*box.centre, box.height), sure=False)
    lean, yaw, pitch = upright(pose)
    lean *= doubt < 25 or abs(lean) < 25  # A large lean that is doubted is a mistake.
    clear = min(max(box.height / 25 - 0.8, 0), 1) * _SOURCES[source].trust
    spot = Spot(*box.centre, box.height, math.radians(lean))
    return Mark(spot, True, yaw, pitch, box.width / box.height, clear * trust(doubt))


def _rarity(marks: list[Mark]) -> np.ndarray:
    """Odds that draw rare poses somewhat more often than their share."""
    cells = np.clip([(abs(m.yaw), m.pitch) for m in marks], (0, -39), (80, 39)) // (15, 10)
    _, cell, counts = np.unique(cells, axis=0, return_inverse=True, return_counts=True)
    return np.asarray((counts[cell.ravel()] + len(marks) / 100) ** -0.25)
