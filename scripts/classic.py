"""Rebuild the shipped `classic` model, in about a minute: python -m scripts.classic PUBLIC"""

import argparse
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from facepose import nn
from facepose.formats.model_file import model_path, read_model
from facepose.imaging.augment import exposed
from facepose.imaging.preparation import FACE_WINDOW, Preparation
from facepose.imaging.reading import Pixels
from facepose.inference.directions import Boundaries
from facepose.inference.framing import Framer
from facepose.inference.heads import Softmax
from facepose.inference.model import Model
from facepose.results import DIRECTIONS, INPUT_SHAPE, Pose
from facepose.threads import one_thread
from scripts.webcam import paint, relief
from scripts.webcam.camera import Placements, backdrop, photographs, stretches
from scripts.webcam.canvas import Head
from scripts.webcam.examples import Pool
from scripts.webcam.heads import HeadMaker

CLASSES = DIRECTIONS[:4]  # the book's, which have no `down`
PREPARATION = Preparation("face", contrast=True)
# Soft targets: a head near a boundary counts partly for each side.
BOUNDARIES = Boundaries(turn=20, up=12.5, rest=-4, sharpness=4)
TRAINING = nn.Training(
    6, 128, nn.cross_entropy, nn.Adam(0.002, decay=0.3), nn.one_cycle, smoothness=0.003
)
EXAMPLES, AT_ONCE = 307_200, 512


class PlainHeads(HeadMaker):
    """`webcam`'s heads, with fewer of them hidden: that would spend the few units on too much."""

    def head(self, rng: Generator) -> Head:
        head = self._bare(rng)
        while rng.random() > _worth(head):
            head = self._bare(rng)
        if rng.random() < 0.14:
            head = paint.sunglasses(head, rng)
        if (cover := rng.random()) < 0.12:
            hide = paint.face_mask if cover < 0.06 else paint.obstacle
            head = hide(head, self._texture(rng), rng)
        return relief.hard_light(head, rng) if rng.random() < 0.25 else head

    def _bare(self, rng: Generator) -> Head:
        kind = rng.random()
        if kind < 0.17:
            return self._real[self._real_lottery.draw(rng)]
        return self._sitter(rng) if kind < 0.25 else self._stranger(rng)


class Faces:
    """Heads in windows that are placed by the box alone, so a leaning head leans."""

    def __init__(self, maker: HeadMaker, rng: Generator) -> None:
        self._heads = Pool(maker.head, 6000, 7)
        self._backdrops = Pool(lambda rng: backdrop(maker.backgrounds, INPUT_SHAPE, rng), 4000, 40)
        made = (self._make(AT_ONCE, rng) for _ in range(EXAMPLES // AT_ONCE))
        self.windows, self.targets = map(np.concatenate, zip(*made, strict=True))

    def __len__(self) -> int:
        return len(self.windows)

    def take(self, indices: NDArray[np.intp], rng: Generator) -> tuple[nn.Array, nn.Array]:
        return PREPARATION.inputs(self.windows[indices]), self.targets[indices]

    def _make(self, count: int, rng: Generator) -> tuple[Pixels, nn.Array]:
        rows, columns = INPUT_SHAPE
        heads = self._heads.take(count, rng)
        dx, dy, zoom = rng.normal(0, (0.01 * rows, 0.01 * rows, 0.025), (count, 3)).T
        lean = rng.normal(0, np.where(rng.random(count) < 0.8, 0.08, 0.3))
        height, stretch = rows / FACE_WINDOW * np.exp(zoom), abs(stretches(count, rng))
        places = Placements(columns / 2 + dx, rows / 2 + dy, height, lean, stretch)
        backdrops = np.array(self._backdrops.take(count, rng))
        backdrops[rng.random(count) < 0.25] //= 7  # a dark room
        logits = np.array([BOUNDARIES.standings(Pose(head.yaw, head.pitch)) for head in heads])
        windows = exposed(photographs(heads, places, backdrops, rng), rng)
        return windows, nn.softmax(logits[:, : len(CLASSES)]).astype(np.float32)


def _worth(head: Head) -> float:
    """The chance of keeping a head. Few look up, and one that also turns has no plain name."""
    if abs(head.yaw) > 22 and abs(head.pitch) > 20:
        return 0.1
    return float(np.interp(head.pitch, (-25, -15, 10, 25), (0.15, 0.5, 0.5, 1)))


def untrained() -> nn.Network:
    """Its units are in mirror pairs, so it treats left and right exactly alike."""
    layers = [nn.Dense(24, "relu", initial_range=0.005), Softmax(CLASSES).output_layer()]
    return nn.Network.initialised((*INPUT_SHAPE, 1), nn.mirrored(layers, twins=(2, 1, 0, 3)))


def as_model(network: nn.Network) -> Model:
    webcam = read_model(model_path("webcam"))  # It has seen the same people.
    framer = Framer(PREPARATION, webcam.locator)
    return Model(framer, nn.untied(network), Softmax(CLASSES), "classic", webcam.provenance)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("public", type=Path, help="the folder that data/README.md describes")
    network = untrained()
    with one_thread:
        faces = Faces(PlainHeads(parser.parse_args().public), np.random.default_rng(0))
        nn.Trainer(network, TRAINING).fit(faces, watch=print)
    as_model(network).save(model_path("classic"))


if __name__ == "__main__":
    main()
