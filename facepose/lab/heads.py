"""Faces for the experiments that need them."""

from typing import Annotated

from facepose import nn
from facepose.datasets import drawn_heads, folds_by_person, load_dataset
from facepose.imaging.preparation import Preparation
from facepose.inference.framed import frame_dataset
from facepose.inference.framing import Framer
from facepose.inference.loading import shipped_detector
from facepose.lab.bench import Setting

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
                Preparation().inputs(framed.windows) - 0.5,
                [[s.example.label == name for name in self.classes] for s in framed.usable],
            )
            for part in folds_by_person(dataset, 2, seed)[0]
            for framed in [frame_dataset(part, Framer(Preparation(), shipped_detector()))]
        )
