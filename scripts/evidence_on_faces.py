"""How much of `explain`'s evidence lies on the face: python -m scripts.evidence_on_faces PUBLIC"""

import sys
from pathlib import Path

import numpy as np

import facepose
from facepose.nn import Array
from scripts.webcam import cases, sources

FACE = np.s_[3:27, 6:26]  # where the face's box lies in a window: half of it


def share_on_the_face(evidence: Array) -> float:
    in_favour = np.maximum(evidence, 0)
    return float(in_favour[FACE].sum() / in_favour.sum())


def shares(model: facepose.Model, public: Path, every: int = 1) -> list[float]:
    """For the turned portraits of the sitters whom no shipped model was trained on."""
    portraits = cases.portraits(sources.pointing(public, "test"))
    turned = [case for case in portraits if case.direction in ("left", "right")][::every]
    return [share_on_the_face(facepose.explain(model, case.pixels).evidence) for case in turned]


if __name__ == "__main__":
    for name in sys.argv[2:] or ("webcam", "classic"):
        each = shares(facepose.load(name), Path(sys.argv[1]))
        print(f"{name}: {np.mean(each):.0%} on average, {min(each):.0%} at least, of {len(each)}")
