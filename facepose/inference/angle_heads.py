"""The heads that answer with a pose, and with the direction that it lies in."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, cast

import numpy as np

from facepose import nn
from facepose.finding import rotations
from facepose.finding.locator import PLACE_OUTPUTS, PLACE_SIGNS
from facepose.finding.pose_codes import POSE_CODES, ROTATION, PoseCode, both_ways
from facepose.finding.sighting import Sighting
from facepose.inference.angles_in_onnx import AngleGraph
from facepose.inference.directions import Boundaries
from facepose.inference.heads import Forward, Head
from facepose.nn import Array, Node
from facepose.results import DIRECTIONS, Face, Pose


@dataclass(frozen=True)
class Angles(Head):
    """Six linear outputs that spell a rotation, trained on its distance from the true one."""

    code: PoseCode = ROTATION
    boundaries: Boundaries = field(default_factory=Boundaries)
    kind = "angles"
    classes = DIRECTIONS

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.code.outputs

    @property
    def mirror_signs(self) -> tuple[float, ...]:
        return self.code.mirror_signs

    def settings(self) -> dict[str, Any]:
        return {"code": self.code.name, "boundaries": asdict(self.boundaries)}

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> Head:
        degrees = {name: float(value) for name, value in settings["boundaries"].items()}
        return cls(POSE_CODES[settings["code"]], Boundaries(**degrees))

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
        return both_ways(forward, inputs, self.mirror_signs)

    def poses(self, outputs: Array) -> list[Pose]:
        return self.code.poses(outputs[:, : len(self.code.outputs)])

    def standings(self, outputs: Array) -> Array:
        return np.array([self.boundaries.standings(pose) for pose in self.poses(outputs)])

    def faces(self, sightings: Sequence[Sighting], outputs: Callable[[], Array]) -> list[Face]:
        posed = zip(sightings, self.poses(outputs()), strict=True)
        return [self.boundaries.face(pose, seen.box, seen.window) for seen, pose in posed]

    def onnx(self, node: Node, forward: Callable[[str], str], inputs: str) -> dict[str, int]:
        return self._graph(node, forward, inputs).answers(self.boundaries)

    def _graph(self, node: Node, forward: Callable[[str], str], inputs: str) -> AngleGraph:
        return AngleGraph(node, forward, inputs, self.code, self.mirror_signs)


class Locating(Angles):
    """`webcam`'s head. Its network is the locator's own, and also says where the face is."""

    kind = "locating"

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.code.outputs + PLACE_OUTPUTS

    @property
    def mirror_signs(self) -> tuple[float, ...]:
        return self.code.mirror_signs + PLACE_SIGNS

    def faces(self, sightings: Sequence[Sighting], outputs: Callable[[], Array]) -> list[Face]:
        """The locator has run this network already, so each sighting holds its answer."""
        return [self.boundaries.face(cast(Pose, s.pose), s.box, s.window) for s in sightings]

    def onnx(self, node: Node, forward: Callable[[str], str], inputs: str) -> dict[str, int]:
        graph = self._graph(node, forward, inputs)
        return graph.answers(self.boundaries) | graph.pose_and_place()
