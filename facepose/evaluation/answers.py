"""A model's answer for each example of a framed data set, beside the truth."""

import math
from typing import NamedTuple

from facepose.datasets import Dataset, Example
from facepose.inference.framed import Framed
from facepose.inference.model import Model
from facepose.labels import spelt_as
from facepose.results import NO_FACE, Face, Pose

_PAPERS_LIMIT = 99  # degrees; papers on AFLW2000 leave out the faces with an angle past it


class Answer(NamedTuple):
    """`truth` is the label as the model spells it; "" for a pose between the directions.

    `angles` holds the true and the given degrees of each angle that both have, in the data's own
    order of rotations. The last two fields say what this picture, or a near copy, did in training.
    """

    example: Example
    truth: str
    face: Face | None
    angles: dict[str, tuple[float, float]]
    trained_on: bool = False
    chose_weights: bool = False

    @property
    def given(self) -> str:
        return self.face.direction if self.face else NO_FACE

    @property
    def right(self) -> bool:
        return self.given == self.truth

    @property
    def errors(self) -> dict[str, float]:
        """Degrees, for each of `angles` and, where there are three, for the whole `rotation`."""
        errors = {
            name: abs(math.remainder(given - true, 360))
            for name, (true, given) in self.angles.items()
        }
        if len(errors) == 3 and self.example.angles and self.face and self.face.pose:
            errors["rotation"] = self.example.angles.angle_to(self.face.pose)
        return errors


def answers(model: Model, framed: Framed) -> list[Answer]:
    faces = iter(model.classify([s.detection for s in framed.shown if s.detection and s.found]))
    labels = {shown.example.label for shown in framed.shown}
    spelling = {label: spelt_as(model.classes, label) or label for label in labels}
    return [
        Answer(example, spelling[example.label], face, _angles(example, face, framed.dataset))
        for example, _, found, *_ in framed.shown
        for face in [next(faces) if found else None]
    ]


def _angles(example: Example, face: Face | None, data: Dataset) -> dict[str, tuple[float, float]]:
    if not (data.angles and example.angles and face and face.pose):
        return {}
    true: tuple[float, ...] = tuple(math.nan if a is None else a for a in example.angles)
    given: tuple[float, ...] = tuple(a or 0.0 for a in face.pose)
    names = [
        name
        for name, label, answer in zip(Pose._fields, true, face.pose, strict=True)
        if not math.isnan(label) and answer is not None
    ]
    if data.pitch_first:
        true = Pose(*(0.0 if math.isnan(a) else a for a in true)).pitch_first()
        given = face.pose.pitch_first()
        if max(map(abs, true)) > _PAPERS_LIMIT:
            return {}
    pairs = dict(zip(Pose._fields, zip(true, given, strict=True), strict=True))
    return {name: pairs[name] for name in names}
