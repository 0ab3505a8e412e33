"""The two networks' layers and error functions."""

import numpy as np

from facepose.imaging.window import INPUT_SHAPE
from facepose.nn import Array, Convolution, Dense, Network, sigmoid
from facepose.recognition.locator import POSE_OUTPUTS
from scripts.webcam.examples import PATCH


def _convolution(units: int, size: int = 3, stride: int = 1) -> Convolution:
    return Convolution(units, "relu", size, stride, batch_norm=True)


def new_finder(seed: int) -> Network:
    trunk = [_convolution(12, 5, 2), _convolution(24, 3, 2), _convolution(32, 3, 2)]
    head = [_convolution(32), _convolution(32), Convolution(4, "linear", 1, initial_range=0.05)]
    return Network.initialised((PATCH, PATCH, 1), trunk + head, seed)


def new_pose(seed: int) -> Network:
    trunk = [
        _convolution(32, 5, 2),
        _convolution(48, 3, 2),
        _convolution(48),
        _convolution(80, 3, 2),
    ]
    head = [
        Dense(96, "relu", batch_norm=True),
        Dense(len(POSE_OUTPUTS), "linear", initial_range=0.05),
    ]
    return Network.initialised((*INPUT_SHAPE, 1), [*trunk, *head], seed)


def pose_error(outputs: Array, targets: Array) -> tuple[float, Array]:
    """Nearly absolute error on the angles and box of a face, and cross-entropy on being one."""
    is_face, angles = targets[:, 2:3], targets[:, 7:]
    weights = np.hstack(
        [angles, 1.5 * angles, 0 * is_face, is_face * np.array([0.5, 0.5, 0.4, 0.1], np.float32)]
    )
    error, delta = _smooth_absolute(outputs - targets[:, :7], weights)
    face_error, delta[:, 2] = _logistic(outputs[:, 2], is_face[:, 0], 2 - 1.1 * is_face[:, 0])
    return (error + face_error) / len(outputs), delta / len(outputs)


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
    return float(error), weights * (sigmoid(logits.copy()) - targets)
