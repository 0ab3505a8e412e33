"""What each threshold of evidence would give, on the pictures that are set aside for choosing it.

python -m scripts.webcam.tune PUBLIC MODEL
"""

import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np

import facepose
from facepose.finding.locator import Locator
from scripts.webcam import cases, sources
from scripts.webcam.cases import Case

THRESHOLDS = np.arange(-1, 6, 0.5)


def evidence(locator: Locator, case: Case) -> float:
    """The most that is found for the case's face, or for any face if it has none."""
    faces = locator.find(case.pixels, THRESHOLDS[0])
    meant = (face for face in faces if not case.box or face.box.overlap(case.box) > 0.5)
    return max((face.evidence for face in meant), default=-np.inf)


def kinds(public: Path) -> dict[str, Iterable[Case]]:
    backgrounds, heads = sources.backgrounds(public, "tune"), sources.heads(public, "tune")
    return {
        "FairFace": cases.in_the_wild(sources.fairface(public, "tune"), backgrounds),
        "whole heads": map(cases.as_it_is, heads),
        "tilted": (cases.tilted(head, 45) for head in heads),
        "upside down": map(cases.upside_down, heads),
        "cats": cases.nobody_four_ways(sources.cats(public, "tune")),
        "empty": cases.nobody_four_ways(backgrounds),
        "cluttered": cases.cluttered(backgrounds),
    }


if __name__ == "__main__":
    locator = facepose.load(sys.argv[2]).locator
    print("% with a face", *(f"{least:5}" for least in THRESHOLDS))
    for name, some in kinds(Path(sys.argv[1])).items():
        found = np.array([evidence(locator, case) for case in some])
        print(f"{name:13}", *(f"{100 * np.mean(found > least):5.1f}" for least in THRESHOLDS))
