"""The `.net` files of facetrain, the C program of the book's course.

Three little-endian int32 (inputs, hidden, outputs), then float64 matrices
[inputs + 1][hidden + 1] and [hidden + 1][outputs + 1]. Row 0 is the bias; column 0 is unused.
"""

import math
from pathlib import Path

import numpy as np

from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing
from facepose.formats.model_file import MAX_BYTES
from facepose.formats.networks import MAX_WEIGHT
from facepose.nn import Dense, Network
from facepose.results import INPUT_SHAPE

_INPUTS = math.prod(INPUT_SHAPE)


def read_net(path: Path) -> Network:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise FaceposeError(f"{path}: is over the limit of {MAX_BYTES >> 20} MB for a model")
        content = path.read_bytes()
    except OSError as error:
        raise FaceposeError(f"{path}: cannot be read: {error.strerror}") from error
    inputs, hidden, outputs = np.frombuffer(content[:12].ljust(12, b"\0"), "<i4").tolist()
    split = (inputs + 1) * (hidden + 1)
    if min(inputs, hidden, outputs) < 1 or len(content) != 12 + 8 * (
        split + (hidden + 1) * (outputs + 1)
    ):
        raise FaceposeError(f"{path}: is not a little-endian facetrain network, or is cut short")
    if inputs != _INPUTS:
        raise FaceposeError(f"{path}: takes {inputs} inputs, not the {_INPUTS} of a 30×32 picture")
    network = Network((*INPUT_SHAPE, 1), [Dense(hidden), Dense(outputs)])
    matrices = np.split(np.frombuffer(content, "<f8", offset=12), [split])
    for (w, bias), values in zip(network.parameters, matrices, strict=True):
        matrix = values.reshape(len(w) + 1, -1)[:, 1:]
        if not (np.abs(matrix) < MAX_WEIGHT).all():
            raise FaceposeError(f"{path}: its weights are too large, or not all numbers (NaN)")
        bias[:], w[:] = matrix[0], matrix[1:]
    return network


def write_net(network: Network, path: PathLike) -> None:
    (hidden,), (outputs,) = network.shapes[1:]
    content = np.array([_INPUTS, hidden, outputs], "<i4").tobytes()
    for w, bias in network.parameters:
        content += np.pad(np.vstack([bias, w]), ((0, 0), (1, 0))).astype("<f8").tobytes()
    with replacing(path) as scratch:
        scratch.write_bytes(content)
