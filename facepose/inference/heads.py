"""Heads: what a network's outputs mean. This file has those that answer with a class."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from facepose import nn
from facepose.detection.detector import Detector
from facepose.formats.onnx_values import Value
from facepose.formats.upgrading import Parts
from facepose.inference.directions import Boundaries, face_from_logits
from facepose.labels import mirror_twins
from facepose.nn import Array
from facepose.results import Detection, Face, Pose

Forward = Callable[[Array], Array]  # a network's forward pass
InGraph = Callable[[Value], Value]  # the same, in ONNX
Outputs = dict[str, tuple[Value, int]]  # of a graph, each with its width


class Head(ABC):
    """Owns the outputs' names, the targets and error function that train them, what mirroring does
    to them, and how they become a `Face`. `boundaries` is None unless it gives angles."""

    kind: ClassVar[str]  # its name in a model file
    confidence_is_probability: ClassVar[bool] = True
    classes: tuple[str, ...]
    boundaries: Boundaries | None

    @property
    @abstractmethod
    def outputs(self) -> tuple[str, ...]:
        """The name of each of the network's outputs."""

    @abstractmethod
    def saved(self) -> tuple[Parts, Parts]:
        """The settings and the arrays from which `from_saved` makes this head again."""

    @classmethod
    @abstractmethod
    def from_saved(cls, settings: Parts, arrays: Parts) -> "Head": ...

    def detector(self, network: nn.Network) -> Detector | None:
        """The detector that `network` is part of, if it has outputs that find faces."""
        return None

    # Training

    @abstractmethod
    def output_layer(self) -> nn.Dense: ...

    @abstractmethod
    def error(self, outputs: Array, targets: Array) -> tuple[float, Array]: ...

    @abstractmethod
    def targets(self, labels: Sequence[str], poses: Sequence[Pose]) -> Array:
        """(count, outputs), from the examples' classes or from their poses."""

    @abstractmethod
    def mirrored(self, targets: Array) -> Array | None:
        """The targets of the windows' mirror images, or None if those are not known."""

    def turned(self, targets: Array, radians: Array) -> Array:
        """The targets once each window has been turned a little clockwise."""
        return targets

    # Answering

    def read(self, forward: Forward, inputs: Array) -> Array:
        """The outputs that the answers come from."""
        return forward(inputs)

    def logits(self, outputs: Array) -> Array:
        """(count, classes): the highest wins."""
        return outputs

    @abstractmethod
    def faces(self, detections: Sequence[Detection], outputs: Callable[[], Array]) -> list[Face]:
        """The answers, given a way to get the outputs for the detections' windows."""

    @abstractmethod
    def onnx(self, forward: InGraph, inputs: Value, turn: Value | None = None) -> Outputs:
        """What `read` and `faces` do, in a graph, to windows that were turned by `turn` radians."""


@dataclass(frozen=True)
class _Classes(Head):
    """An output for each class."""

    classes: tuple[str, ...]
    boundaries = None

    def __post_init__(self) -> None:
        names = self.classes
        if not all(isinstance(name, str) for name in names) or len(set(names)) != len(names):
            raise ValueError("its class names are not distinct texts")

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.classes

    def saved(self) -> tuple[Parts, Parts]:
        return {"classes": self.classes}, {}

    @classmethod
    def from_saved(cls, settings: Parts, arrays: Parts) -> Head:
        return cls(tuple(settings["classes"]))

    def mirrored(self, targets: Array) -> Array | None:
        twins = mirror_twins(self.classes)
        return targets[:, twins] if twins else None

    def _one_hot(self, labels: Sequence[str]) -> Array:
        place = {name: place for place, name in enumerate(self.classes)}
        return np.eye(len(place), dtype=np.float32)[[place[label] for label in labels]]


class Units(_Classes):
    """The book's 1-of-n output: a sigmoid unit for each class, trained towards 0.9 or 0.1 on
    squared error. Confidence is the gap between the two highest."""

    kind = "units"
    confidence_is_probability = False

    def output_layer(self) -> nn.Dense:
        return nn.Dense(len(self.classes), "sigmoid", initial_range=0.1)

    def error(self, outputs: Array, targets: Array) -> tuple[float, Array]:
        return nn.squared_error(outputs, targets)

    def targets(self, labels: Sequence[str], poses: Sequence[Pose]) -> Array:
        return 0.1 + 0.8 * self._one_hot(labels)

    def faces(self, detections: Sequence[Detection], outputs: Callable[[], Array]) -> list[Face]:
        faces = []
        for seen, values in zip(detections, outputs().tolist(), strict=True):
            *_, second, top = sorted([0.0, *values])
            scores = dict(zip(self.classes, values, strict=True))
            best = self.classes[values.index(max(values))]
            faces.append(Face(best, top - second, scores, seen.box, None, seen.window))
        return faces

    def onnx(self, forward: InGraph, inputs: Value, turn: Value | None = None) -> Outputs:
        return {"scores": (forward(inputs), len(self.classes))}


class Softmax(_Classes):
    """A linear output for each class, whose softmax is its probability, on cross-entropy."""

    kind = "softmax"
    _SMOOTHING = 0.04  # of the targets, so that the network is never certain

    def output_layer(self) -> nn.Dense:
        return nn.Dense(len(self.classes), "linear")

    def error(self, outputs: Array, targets: Array) -> tuple[float, Array]:
        return nn.cross_entropy(outputs, targets)

    def targets(self, labels: Sequence[str], poses: Sequence[Pose]) -> Array:
        return self._one_hot(labels) * (1 - self._SMOOTHING) + self._SMOOTHING / len(self.classes)

    def faces(self, detections: Sequence[Detection], outputs: Callable[[], Array]) -> list[Face]:
        return [
            face_from_logits(self.classes, logits, seen.box, seen.window)
            for seen, logits in zip(detections, outputs().tolist(), strict=True)
        ]

    def onnx(self, forward: InGraph, inputs: Value, turn: Value | None = None) -> Outputs:
        return {"scores": (forward(inputs)("Softmax", axis=1), len(self.classes))}
