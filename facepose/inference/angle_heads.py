"""The heads that answer with a pose, and with the direction that it lies in."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import cast

import numpy as np

from facepose import nn
from facepose.detection import rotations
from facepose.detection.detector import Detector, Thresholds
from facepose.detection.outputs import FINDER_OUTPUTS, POSE_OUTPUTS, ROTATION_OUTPUTS
from facepose.detection.pyramid import CELL
from facepose.formats.networks import describe_network, read_network, require
from facepose.formats.onnx_values import Value, joined
from facepose.formats.upgrading import Parts
from facepose.inference import angles_in_onnx as in_onnx
from facepose.inference.directions import Boundaries
from facepose.inference.heads import Forward, Head, InGraph, Outputs
from facepose.nn import Array
from facepose.results import DIRECTIONS, INPUT_SHAPE, Detection, Face, Pose


@dataclass(frozen=True)
class Angles(Head):
    """Six linear outputs that spell a rotation, trained on its distance from the true one."""

    boundaries: Boundaries = field(default_factory=Boundaries)
    gives_roll: bool = True
    kind = "angles"
    classes = DIRECTIONS
    mirror_signs = ROTATION_OUTPUTS

    @property
    def outputs(self) -> tuple[str, ...]:
        return tuple(self.mirror_signs)

    def saved(self) -> tuple[Parts, Parts]:
        return {"boundaries": asdict(self.boundaries), "gives_roll": self.gives_roll}, {}

    @classmethod
    def from_saved(cls, settings: Parts, arrays: Parts) -> Head:
        return cls(_boundaries(settings), bool(settings["gives_roll"]))

    def output_layer(self) -> nn.Dense:
        return nn.Dense(len(self.outputs), "linear")

    def error(self, outputs: Array, targets: Array) -> tuple[float, Array]:
        return rotations.rotation_error(outputs, targets)

    def targets(self, labels: Sequence[str], poses: Sequence[Pose]) -> Array:
        return rotations.targets(poses)

    def mirrored(self, targets: Array) -> Array:
        return targets * rotations.MIRROR_SIGNS

    def turned(self, targets: Array, radians: Array) -> Array:
        return rotations.turned(targets, radians)

    def read(self, forward: Forward, inputs: Array) -> Array:
        return rotations.both_ways(forward, inputs, self.mirror_signs.values())

    def logits(self, outputs: Array) -> Array:
        return np.array([self.boundaries.logits(self._pose(row)) for row in outputs])

    def faces(self, detections: Sequence[Detection], outputs: Callable[[], Array]) -> list[Face]:
        return [
            self.boundaries.face(self._pose(row, seen.turn), seen.box, seen.window)
            for seen, row in zip(detections, outputs(), strict=True)
        ]

    def onnx(self, forward: InGraph, inputs: Value, turn: Value | None = None) -> Outputs:
        given = in_onnx.both_ways(forward, inputs, self.mirror_signs)
        angles = in_onnx.degrees(given, turn)[: 2 + self.gives_roll]
        scores = in_onnx.scores(angles, self.boundaries)
        answers = {"scores": (scores, len(self.classes)), "angles": (joined(*angles), len(angles))}
        if placing := [given[name] for name in given if name not in ROTATION_OUTPUTS]:
            answers["pose"] = joined(angles[0] / 30, angles[1] / 30, *placing), 2 + len(placing)
        return answers

    def _pose(self, outputs: Array, turn: float = 0.0) -> Pose:
        pose = rotations.pose(outputs[: len(ROTATION_OUTPUTS)].tolist(), turn)
        return pose if self.gives_roll else pose._replace(roll=None)


@dataclass(frozen=True, kw_only=True)
class Detected(Angles):
    """`webcam`'s head. With this `finder`, its network is a detector's pose network."""

    finder: nn.Network
    thresholds: Thresholds
    kind = "detector"
    mirror_signs = POSE_OUTPUTS

    def saved(self) -> tuple[Parts, Parts]:
        own = {"finder": describe_network(self.finder), "thresholds": self.thresholds._asdict()}
        return super().saved()[0] | own, {"finder_weights": self.finder.weights}

    @classmethod
    def from_saved(cls, settings: Parts, arrays: Parts) -> Head:
        finder = read_network(settings["finder"], arrays["finder_weights"])
        cells = (*(-(-side // CELL) for side in INPUT_SHAPE), len(FINDER_OUTPUTS))
        require(finder.shapes[-1] == cells, "its networks have the wrong shapes")
        thresholds = Thresholds(**settings["thresholds"])
        require(all(map(math.isfinite, thresholds)), "a threshold is not a number")
        return cls(_boundaries(settings), finder=finder, thresholds=thresholds)

    def detector(self, network: nn.Network) -> Detector:
        return Detector(self.finder, network, self.thresholds)

    def faces(self, detections: Sequence[Detection], outputs: Callable[[], Array]) -> list[Face]:
        """The detector has run this network already, so each detection holds its answer."""
        return [self.boundaries.face(cast(Pose, d.pose), d.box, d.window) for d in detections]


def _boundaries(settings: Parts) -> Boundaries:
    return Boundaries(**{name: float(value) for name, value in settings["boundaries"].items()})
