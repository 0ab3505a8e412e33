"""Which pixels a model's answer rests on."""

import numpy as np

from facepose.imaging.contrast import blur_matrix
from facepose.imaging.reading import Pixels
from facepose.inference.model import Model
from facepose.labels import mirror_twins
from facepose.nn import Array
from facepose.results import Face

_STEPS = 48
_SPREAD = 1.5  # pixels; an edge's light and dark sides count as one thing
_NUDGE = 1e-3


def network_input(model: Model, face: Face) -> Array:
    """The (30, 32) values that the network was given."""
    return model.preparation.inputs(face.window[None])[0, :, :, 0]


def hidden_units(model: Model, face: Face) -> Array:
    """The outputs of the last hidden layer."""
    outputs = model.network.forward(model.preparation.inputs(face.window[None]))[0]
    return outputs[max(len(outputs) - 2, 0)].ravel()


def unit_parts(model: Model, face: Face) -> Array:
    """How much each unit of the last hidden layer adds to this answer, beyond what it adds to all.

    A model of angles has no output for a class, so there it is how strongly the unit fires.
    """
    hidden, onward = hidden_units(model, face), model.network.parameters[-1][0]
    if model.head.boundaries or len(model.network.layers) < 2 or len(onward) != len(hidden):
        return hidden
    return np.asarray(
        hidden * (onward[:, model.classes.index(face.direction)] - onward.mean(axis=1))
    )


def lead(model: Model, windows: Pixels, answer: int) -> Array:
    """How far class number `answer` stands ahead of its best rival, in each window.

    Where the model gives angles, a turn's only rival is `straight`, so its lead is the one angle
    that decides it.
    """
    return _lead(model, model.outputs(windows), answer)


def evidence_for(model: Model, window: Pixels, answer: int) -> Array:
    """(30, 32): each pixel's part in the answer's lead, by integrated gradients.

    The input fades in from plain grey, which adds no edges as a patch laid over it would. At each
    step, backpropagation tells how much of the gain in the lead is due to each pixel.
    """
    evidence = _integrated_gradients(model, window, answer)
    # A model of angles answers with the mean over the window and its mirror image.
    if model.head.boundaries and (twins := mirror_twins(model.classes)):
        in_the_mirror = _integrated_gradients(model, window[:, ::-1], twins[answer])
        evidence = (evidence + in_the_mirror[:, ::-1]) / 2
    return evidence


def _integrated_gradients(model: Model, window: Pixels, answer: int) -> Array:
    inputs = model.preparation.inputs(window[None])
    detail = inputs - inputs.mean()
    # The steps are finer near grey, where the answer changes fastest.
    marks = np.linspace(0, 1, _STEPS + 1) ** 2
    levels = (marks[:-1] + marks[1:]).reshape(-1, 1, 1, 1) / 2
    outputs, memos = model.network.forward(inputs.mean() + levels * detail)
    slopes = model.network.backward(memos, _slopes(model, outputs[-1], answer), to_inputs=True)
    parts = (np.tensordot(np.diff(marks), slopes, 1) * detail)[0, :, :, 0]
    down, across = (blur_matrix(side, _SPREAD) for side in parts.shape)
    return np.asarray(down.T @ parts @ across, np.float32)


def _lead(model: Model, outputs: Array, answer: int) -> Array:
    logits = model.head.logits(outputs)
    rivals = np.delete(logits, answer, axis=1)
    if model.head.boundaries and model.classes[answer] != "straight":
        rivals = logits[:, [model.classes.index("straight")]]
    ahead: Array = logits[:, answer] - (rivals.max(axis=1) if rivals.size else 0)
    return ahead


def _slopes(model: Model, outputs: Array, answer: int) -> Array:
    """The derivative of the lead by each of the network's outputs."""
    level = _lead(model, outputs.astype(float), answer)
    nudges = _NUDGE * np.eye(outputs.shape[1])
    return np.transpose([_lead(model, outputs + n, answer) - level for n in nudges]) / _NUDGE
