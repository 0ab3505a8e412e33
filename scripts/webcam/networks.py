"""The two networks' layers and error functions."""

from dataclasses import replace

import numpy as np

from facepose.finding import rotations
from facepose.nn import Array, Convolution, Dense, Network, sigmoid
from facepose.results import INPUT_SHAPE
from scripts.webcam.examples import PATCH


def _convolution(units: int, size: int = 3, stride: int = 1) -> Convolution:
    return Convolution(units, "relu", size, stride, batch_norm=True)


def new_finder(seed: int) -> Network:
    trunk = [_convolution(16, 5, 2), _convolution(32, 3, 2), _convolution(40, 3, 2)]
    head = [_convolution(40), _convolution(40), Convolution(4, "linear", 1, initial_range=0.05)]
    return Network.initialised((PATCH, PATCH, 1), trunk + head, seed)


def new_pose(seed: int) -> Network:
    trunk = [_convolution(32, 5, 2), _convolution(48, 3, 2), _convolution(64)]
    trunk += [_convolution(96, 3, 2), _convolution(96)]
    head = [Dense(128, "relu", batch_norm=True), Dense(11, "linear", initial_range=0.02)]
    network = Network.initialised((*INPUT_SHAPE, 1), [*trunk, *head], seed)
    network.parameters[-1][1][:6] = rotations.LEVEL
    return network


def inherit(network: Network, parent: Network, sample: Array) -> None:
    """Make a new `network` compute what a trained, narrower or shallower `parent` does.

    Its extra units start unheard, and an extra convolution passes its inputs on. Where the
    outputs differ in number, only the last five (the face and its box) are inherited.
    """
    olds = list(zip(parent.layers, parent.parameters, parent.shapes, strict=False))
    x = sample
    for layer, parameters in zip(network.layers[:-1], network.parameters, strict=False):
        assert isinstance(layer, Dense)
        w, bias, gain = parameters
        usual_length = np.linalg.norm(w, axis=0).mean()
        taps = w.reshape(-1, x.shape[-1], layer.units)
        if type(olds[0][0]) is type(layer):
            _, (old_w, old_bias), shape = olds.pop(0)
            old_taps = old_w.reshape(len(taps), shape[-1], -1)
        else:
            old_bias = np.zeros(olds[0][2][-1], np.float32)
            old_taps = np.zeros((len(taps), len(old_bias), len(old_bias)), np.float32)
            old_taps[len(taps) // 2] = np.eye(len(old_bias))
        _, channels, units = old_taps.shape
        taps[:, :, :units] = 0
        taps[:, :channels, :units] = old_taps
        # Batch normalisation is set to undo itself. It also makes the weights' length free, and
        # at the usual length the rate means what it does for a new network.
        plain = replace(layer, activation="linear", batch_norm=False)
        sums = plain.forward([w, bias], x)[0].reshape(-1, layer.units)[:, :units]
        bias[:units], gain[:units] = sums.mean(axis=0) + old_bias, sums.std(axis=0)
        w *= usual_length / np.linalg.norm(w, axis=0)
        x = layer.forward(parameters, x)[0]
    (w, bias), (old_w, old_bias) = network.parameters[-1], parent.parameters[-1]
    kept = len(bias) if len(bias) == len(old_bias) else 5
    w[:, -kept:] = 0
    w[: len(old_w), -kept:], bias[-kept:] = old_w[:, -kept:], old_bias[-kept:]


def pose_error(outputs: Array, targets: Array) -> tuple[float, Array]:
    """The errors of a face's rotation and box, and cross-entropy on its being one."""
    is_face, count, delta = targets[:, 6], len(outputs), np.empty_like(outputs)
    weights = is_face[:, None] * np.array([0.5, 0.5, 0.4, 0.1], np.float32) / count
    box, delta[:, 7:] = _smooth_absolute(outputs[:, 7:] - targets[:, 7:11], weights)
    face, delta[:, 6] = _logistic(outputs[:, 6], is_face, (2.5 - 1.2 * is_face) / count)
    turn, delta[:, :6] = rotations.rotation_error(
        outputs[:, :6], targets[:, :6], 4 * targets[:, 11]
    )
    return turn + face + box, delta


def finder_error(outputs: Array, targets: Array) -> tuple[float, Array]:
    """Cross-entropy on the face cells and the hardest of the others, and the error of the box."""
    label, logits = targets[..., 0], outputs[..., 0]
    is_face = (label == 1).astype(outputs.dtype)
    empty = np.where(label == 0, logits, -np.inf)
    hardest = empty >= np.partition(empty.ravel(), -4 * len(outputs))[-4 * len(outputs)]
    weights = is_face[..., None] * np.array([0, 0.4, 0.4, 1.2], np.float32)
    error, delta = _smooth_absolute(outputs - targets, weights)
    face_error, delta[..., 0] = _logistic(logits, is_face, is_face + hardest)
    return (error + face_error) / len(outputs), delta / len(outputs)


def _smooth_absolute(difference: Array, weights: Array) -> tuple[float, Array]:
    size = np.sqrt(difference**2 + 0.01)
    return float(np.vdot(weights, size - 0.1)), weights * difference / size


def _logistic(logits: Array, targets: Array, weights: Array) -> tuple[float, Array]:
    error = np.vdot(weights, np.logaddexp(0, logits) - targets * logits)
    return float(error), weights * (sigmoid(logits) - targets)
