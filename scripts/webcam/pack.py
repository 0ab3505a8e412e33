"""Turn the two checkpoints into the shipped model: python -m scripts.webcam.pack WORK"""

import sys
from pathlib import Path

from facepose.datasets import DIRECTIONS
from facepose.recognition.locator import POSE_PREPARATION
from facepose.recognition.model import Model, Provenance, model_path
from scripts.webcam.train import trained

# Pointing'04's sitters, as its folders and as our labels name them. FairFace names nobody.
PEOPLE = tuple(f"{word}{number:02}" for word in ("", "Person") for number in range(1, 13))


def packed(work: Path) -> Model:
    pose, finder = trained(work, "pose"), trained(work, "finder")
    return Model(pose, DIRECTIONS, POSE_PREPARATION, "angles", "webcam", finder, Provenance(PEOPLE))


if __name__ == "__main__":
    packed(Path(sys.argv[1])).save(model_path("webcam"))
