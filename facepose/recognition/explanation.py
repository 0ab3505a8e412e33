"""Why a picture got its answer."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from facepose.errors import FaceposeError
from facepose.imaging.reading import PictureSource, Pixels, read_picture
from facepose.imaging.window import INPUT_SHAPE
from facepose.nn import Array
from facepose.recognition.face import Face
from facepose.recognition.model import Model
from facepose.recognition.views import SHORTER_SIDE
from facepose.viz.explanation import explanation_sheet
from facepose.viz.overlay import annotated

_PATCH, _STEP = 4, 2


@dataclass(frozen=True, eq=False)
class Explanation:
    """`evidence` (30, 32) is positive where a pixel speaks for the answer, negative against."""

    face: Face
    picture: Pixels  # annotated, RGB
    inputs: Array
    evidence: Array
    hidden: Array

    def draw(self) -> Image.Image:
        face = self.face
        return explanation_sheet(
            self.picture, face.window, self.inputs, self.evidence, self.hidden, face.scores
        )

    def _repr_png_(self) -> bytes | None:
        return self.draw()._repr_png_()


def explain(model: Model, picture: PictureSource, *, mirrored: bool = False) -> Explanation:
    """Explain the answer for the largest face."""
    read = read_picture(picture, shorter_side=SHORTER_SIDE)
    faces = model.predict(read, mirrored=mirrored)
    if not faces:
        raise NoFaceError("no face found, so there is nothing to explain")
    face = faces[0]
    shown = annotated(read, [face], longest_side=480, mirrored=mirrored)
    evidence = _evidence(model, face.window, model.classes.index(face.direction))
    return Explanation(face, shown, network_input(model, face), evidence, hidden_units(model, face))


class NoFaceError(FaceposeError):
    pass


def network_input(model: Model, face: Face) -> Array:
    """The (30, 32) values that the network was given."""
    return model.preparation.inputs(face.window[None])[0, :, :, 0]


def hidden_units(model: Model, face: Face) -> Array:
    """The outputs of the last hidden layer."""
    outputs = model.network.forward(model.preparation.inputs(face.window[None]))[0]
    return outputs[max(len(outputs) - 2, 0)].ravel()


def lead(model: Model, windows: Pixels, answer: int) -> Array:
    """How far class number `answer` stands ahead of its best rival, in each window."""
    standings = model.standings(windows)
    rivals = np.delete(standings, answer, axis=1)
    ahead: Array = standings[:, answer] - (rivals.max(axis=1) if rivals.size else 0)
    return ahead


def _evidence(model: Model, window: Pixels, answer: int) -> Array:
    """Cover each small patch with plain grey, and see how much of the answer's lead is lost."""
    rows, columns = (
        np.array(
            [np.abs(np.arange(side) + 0.5 - at) < _PATCH / 2 for at in range(0, side + 1, _STEP)]
        )
        for side in INPUT_SHAPE
    )
    covers = (rows[:, None, :, None] & columns[None, :, None, :]).reshape(-1, *INPUT_SHAPE)
    covered = np.where(covers, np.uint8(window.mean()), window)
    lost = lead(model, window[None], answer) - lead(model, covered, answer)
    evidence: Array = np.tensordot(lost, covers, 1) / covers.sum(axis=0)
    return evidence
