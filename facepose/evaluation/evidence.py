"""Which pixels a model's answer rests on."""

import numpy as np

from facepose.imaging.reading import Pixels
from facepose.inference.model import Model
from facepose.nn import Array
from facepose.results import INPUT_SHAPE, Face

_PATCH, _STEP = 4, 2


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


def evidence_for(model: Model, window: Pixels, answer: int) -> Array:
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
