"""Faces for the experiments that need them."""

from typing import Annotated

import numpy as np

from facepose import nn
from facepose.datasets import drawn_heads, folds_by_person, load_dataset
from facepose.imaging.preparation import Preparation
from facepose.lab.bench import Setting, floats
from facepose.recognition.windows import read_windows

Data = Annotated[str | None, Setting("real faces to use in place of drawn heads, such as cmu")]


class Faces:
    """Whole 30×32 pictures with one-hot targets. Half the people are in `train`, half in `test`."""

    def __init__(self, data: str | None, seed: int) -> None:
        dataset = load_dataset(data) if data else drawn_heads(24, 16, seed)
        self.classes = dataset.classes
        unseen = "people not seen" if dataset.people else "people perhaps seen"
        self.words = f"{dataset.name}; tested on {unseen} in training"
        self.train, self.test = (
            nn.FixedExamples(
                windows.preparation.inputs(windows.pixels) - 0.5,
                floats(np.eye(len(self.classes))[windows.labels(self.classes)]),
            )
            for part in folds_by_person(dataset, 2, seed)[0]
            for windows in [read_windows(part, Preparation())]
        )
