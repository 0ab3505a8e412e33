"""Rebuild the shipped `classic` model, in a few minutes: python -m scripts.classic PUBLIC

It is what `facepose train` does with no options, on more labelled heads and a larger bank.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from facepose import Dataset, Example
from facepose.formats.model_file import model_path
from facepose.inference.directions import Boundaries
from facepose.inference.framed import frame_dataset
from facepose.inference.provenance import Provenance
from facepose.results import DIRECTIONS
from facepose.training.fitting import fit
from facepose.training.planning import make_plan
from scripts.bank import bank
from scripts.webcam import sources
from scripts.webcam.heads import HeadMaker
from scripts.webcam.pack import PEOPLE

CLASSES = DIRECTIONS[:4]  # the book's, which have no `down`
STRANGERS, EPOCHS = 60_000, 12
# So small a network reads a turn as slighter than it is, so its turns begin early.
BOUNDARIES = Boundaries(turn=12, up=17, rest=-3)


def labelled_heads(public: Path) -> Dataset:
    """Each has the direction of its model-labelled angles."""
    photos = sources.heads(public, "train") + sources.pointing(public, "train")
    nearest = (np.argmax(BOUNDARIES.logits(photo.pose)[: len(CLASSES)]) for photo in photos)
    examples = (
        Example(p.name, CLASSES[n], None, p.pixels) for p, n in zip(photos, nearest, strict=True)
    )
    return Dataset.of("heads", examples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("public", type=Path, help="the folder that data/README.md describes")
    public = parser.parse_args().public
    data, strangers = (
        labelled_heads(public),
        bank(HeadMaker(public), STRANGERS, np.random.default_rng(0), mixed=False),
    )
    plan = make_plan(data, tied=True, epochs=EPOCHS, smoothness=0.005)._replace(bank=strangers)
    model = fit(frame_dataset(data, plan.framer, progress=True), plan, progress=True)
    # The pictures' fingerprints would double its size.
    replace(model, provenance=Provenance(PEOPLE)).save(model_path("classic"))


if __name__ == "__main__":
    main()
