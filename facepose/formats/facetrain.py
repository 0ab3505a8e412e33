"""The `.net` files of facetrain, the C program of the book's course.

Three little-endian int32 (inputs, hidden, outputs), then float64 matrices
[inputs + 1][hidden + 1] and [hidden + 1][outputs + 1]. Row 0 is the bias; column 0 is unused.
"""

import math
from pathlib import Path

import numpy as np

from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing
from facepose.formats.model_file import MAX_BYTES, shipped_locator
from facepose.formats.networks import MAX_WEIGHT
from facepose.imaging.preparation import Preparation
from facepose.inference.framing import Framer
from facepose.inference.heads import Units
from facepose.inference.model import Model
from facepose.inference.provenance import Provenance
from facepose.labels import class_key
from facepose.nn import Dense, Network
from facepose.results import DIRECTIONS, INPUT_SHAPE

_INPUTS = math.prod(INPUT_SHAPE)


def read_net(path: Path, classes: list[str] | None) -> Model:
    """Without `classes` the outputs are called `output 1` and so on: their order is not stored."""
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
    names = [name.strip() for name in classes or (f"output {n + 1}" for n in range(outputs))]
    names = [key if (key := class_key(name)) in DIRECTIONS else name for name in names]
    if len(names) != outputs or len(set(names)) != outputs:
        raise FaceposeError(
            f"{path}: has {outputs} outputs, so it needs {outputs} different class names"
        )
    framer = Framer(Preparation("portrait", stored_values=True), shipped_locator())
    return Model(framer, network, Units(tuple(names)), path.stem, Provenance(cmu_only=True))


def write_net(model: Model, path: PathLike) -> None:
    """Write a model that facetrain would run correctly, and refuse any other."""
    if reason := _unlike_facetrain(model):
        raise FaceposeError(
            f"{model.name}: facetrain would not run it correctly: {reason}; "
            "train one with --recipe textbook --facetrain"
        )
    (hidden,), (outputs,) = model.network.shapes[1:]
    content = np.array([_INPUTS, hidden, outputs], "<i4").tobytes()
    for w, bias in model.network.parameters:
        content += np.pad(np.vstack([bias, w]), ((0, 0), (1, 0))).astype("<f8").tobytes()
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def _unlike_facetrain(model: Model) -> str | None:
    layers = model.network.layers
    if len(layers) != 2 or any(type(x) is not Dense or x.activation != "sigmoid" for x in layers):
        return "it is not one hidden and one output layer of sigmoid units"
    if model.preparation.framing == "face" or model.preparation.contrast:
        return "its input is not the plain whole picture"
    if not model.preparation.stored_values:
        return "its inputs are scaled by each file's maximum, and facetrain's by 255"
    return None
