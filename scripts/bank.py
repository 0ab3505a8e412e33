"""Rebuild the shipped bank of strangers' windows: python -m scripts.bank PUBLIC"""

import argparse
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree

from facepose.imaging.preparation import Framing, Preparation
from facepose.imaging.reading import Pixels
from facepose.inference.bank import PATH, Bank
from facepose.results import INPUT_SHAPE, Pose
from scripts.webcam import camera, paint, relief
from scripts.webcam.canvas import Head
from scripts.webcam.heads import HeadMaker
from scripts.webcam.material import Spot

WINDOWS, PORTRAITS = 7000, 200


def bank(maker: HeadMaker, count: int, rng: Generator, mixed: bool = True) -> Bank:
    """A bank that is not `mixed` shows single faces, and must not be shipped."""
    heads = _some(count, maker.bare, rng)
    groups = (
        _pairs(heads, _some(count, maker.stranger, rng), rng) if mixed else [[h] for h in heads]
    )
    windows, poses = zip(*(_mean(group, "face", maker, rng) for group in groups), strict=True)
    portraits = [_mean(group, "portrait", maker, rng)[0] for group in groups[:PORTRAITS]]
    return Bank(np.array(windows), np.array(poses, np.float32), np.array(portraits))


def _pairs(heads: list[Head], strangers: list[Head], rng: Generator) -> list[list[Head]]:
    """Each head with a FairFace stranger of like pose, so that no sitter meets themself."""
    strangers = list({head.yaw: head for head in strangers}.values())  # A photo's yaw is its own.
    tree, pairs = KDTree([(head.yaw, head.pitch) for head in strangers]), []
    for head in heads:
        alike = [strangers[i] for i in rng.permutation(tree.query((head.yaw, head.pitch), 6)[1])]
        pairs.append([head, next(other for other in alike if other.yaw != head.yaw)])
    return pairs


def _some(count: int, make: Callable[[Generator], Head], rng: Generator) -> list[Head]:
    """Turned to their left, if at all. Few people look up, so more of those who do are kept."""
    heads: list[Head] = []
    while len(heads) < count:
        head = make(rng)
        if rng.random() < np.interp(head.pitch, (5, 25), (0.55, 1)):
            heads.append(_worn(head.mirrored() if head.yaw > 0 else head, rng))
    return heads


def _worn(head: Head, rng: Generator) -> Head:
    head = paint.sunglasses(head, rng) if rng.random() < 0.12 else head
    return relief.hard_light(head, rng) if rng.random() < 0.2 else head


def _mean(
    group: list[Head], framing: Framing, maker: HeadMaker, rng: Generator
) -> tuple[Pixels, Pose]:
    """The window is placed by the box alone, so a head that leans is seen to lean."""
    (rows, columns), lean = INPUT_SHAPE, rng.normal(0, 5 if rng.random() < 0.8 else 18)
    height = rows / Preparation(framing).face_heights
    spot, scenes = Spot(columns / 2, rows / 2, height, math.radians(lean)), maker.backgrounds
    photos = [
        camera.of_head(scenes[rng.integers(len(scenes))], head, spot, 1, INPUT_SHAPE, rng)
        for head in group
    ]
    # Equal contrast, or the mean would show the brighter face alone.
    mean = np.mean([(p - p[8:24, 9:23].mean()) / (p[8:24, 9:23].std() + 4) for p in photos], axis=0)
    yaw, pitch = np.mean([(head.yaw, head.pitch) for head in group], axis=0)
    window = np.clip(128 + 44 * mean, 0, 255).astype(np.uint8)
    return window, Pose.from_pitch_first(yaw, pitch, 0).turned(lean)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("public", type=Path, help="the folder that data/README.md describes")
    bank(HeadMaker(parser.parse_args().public), WINDOWS, np.random.default_rng(0)).save(PATH)


if __name__ == "__main__":
    main()
