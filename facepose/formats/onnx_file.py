"""A model as an ONNX graph, from 30×32 grey windows to class scores. See docs/models.md."""

import json
from functools import partial
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import helper, numpy_helper

from facepose import __version__
from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing
from facepose.imaging import contrast
from facepose.inference.model import Model
from facepose.nn import Array, Dense, Network, activation
from facepose.nn.parts import is_built_in
from facepose.results import INPUT_SHAPE, Box

_ROWS, _COLUMNS = INPUT_SHAPE


class _Graph:
    """Calling it adds a node and returns its output's name. Arrays become constants."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def __call__(self, operator: str, *inputs: ArrayLike, output: str = "", **settings: Any) -> str:
        names = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        output = output or f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **settings))
        return output

    def model(self, x: onnx.ValueInfoProto, outputs: list[onnx.ValueInfoProto]) -> onnx.ModelProto:
        graph = helper.make_graph(self.nodes, "facepose", [x], outputs, self.constants)
        # Old enough for every runtime that is still in use.
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=7)

    def _constant(self, values: ArrayLike) -> str:
        array = np.atleast_1d(values)
        array = array.astype(np.int64 if array.dtype.kind == "i" else np.float32)
        self.constants.append(numpy_helper.from_array(array, f"constant_{len(self.constants)}"))
        return self.constants[-1].name


def write_onnx(model: Model, path: PathLike) -> None:
    node, x = _Graph(), "window"
    if model.preparation.contrast:
        x = _normalise_contrast(node, x)
    outputs = model.head.onnx(node, partial(_network, node, model.network), x)
    proto = node.model(
        _tensor("window", 1, *INPUT_SHAPE), [_tensor(name, size) for name, size in outputs.items()]
    )
    proto.producer_name, proto.producer_version = "facepose", __version__
    facts = {"classes": model.classes, "preparation": _described(model)}
    helper.set_model_props(proto, {key: json.dumps(value) for key, value in facts.items()})
    with replacing(path) as scratch:
        scratch.write_bytes(proto.SerializeToString())


def _tensor(name: str, *shape: int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["count", *shape])


def _described(model: Model) -> dict[str, Any]:
    preparation = model.preparation
    region = preparation.region(Box.around(0, 0, 800, 1000))
    x, y = (offset / 1000 for offset in region.centre)
    window = {"face_heights": region.height / 1000, "right_of_centre": x, "below_centre": y}
    return {
        "framing": preparation.framing,
        "window": None if preparation.framing == "picture" else window,
        "size": "30 rows by 32 columns, by area mean",
        "grey": "(red + 2 * green + blue) / 4",
        "values": "stored samples / 255" if preparation.stored_values else "0 (black) to 1 (white)",
        "contrast_normalised_in_graph": preparation.contrast,
    }


def _network(node: _Graph, network: Network, x: str) -> str:
    for i, layer in enumerate(network.layers):
        x = layer.onnx(node, x, network.parameters[i], network.shapes[i])
        parts = [layer, activation(layer.activation)] if isinstance(layer, Dense) else [layer]
        if not all(is_built_in(type(part)) for part in parts):
            _check_form(network.part(i, i + 1))
    return x


def _check_form(own: Network) -> None:
    """Refuse a user's layer unless its ONNX form computes what its forward pass does."""
    from onnx.reference import ReferenceEvaluator

    (layer,), node = own.layers, _Graph()
    x = np.random.default_rng(0).normal(0, 2, (3, *own.input_shape)).astype(np.float32)
    expected, x = _channels_first(own(x)), _channels_first(x)
    y = layer.onnx(node, "x", own.parameters[0], own.input_shape)
    proto = node.model(_tensor("x", *x.shape[1:]), [_tensor(y, *expected.shape[1:])])
    try:
        onnx.checker.check_model(proto, full_check=True)
        given: Any = ReferenceEvaluator(proto).run(None, {"x": x})
    except Exception as error:  # A wrong graph fails in many ways.
        cause = " ".join(str(error).split())
        raise FaceposeError(f"{layer}: cannot be exported: {cause}") from error
    if given[0].shape != expected.shape or not np.allclose(given[0], expected, 1e-3, 1e-3):
        raise FaceposeError(f"{layer}: cannot be exported: onnx and forward give different outputs")


def _channels_first(x: Array) -> Array:
    return x.transpose(0, 3, 1, 2) if x.ndim == 4 else x


def _across(node: _Graph, x: str, matrix: ArrayLike) -> str:
    """Multiply each row of each window by `matrix`."""
    rows = node("MatMul", node("Reshape", x, [-1, _COLUMNS]), matrix)
    return node("Reshape", rows, [-1, 1, _ROWS, _COLUMNS])


def _normalise_contrast(node: _Graph, x: str) -> str:
    def blur(pictures: str) -> str:
        pictures = _across(node, pictures, contrast.blur_matrix(_COLUMNS).T)
        as_channels = node("Reshape", pictures, [-1, _ROWS, 1, _COLUMNS])
        down = contrast.blur_matrix(_ROWS)[:, :, None, None]
        blurred = node("Conv", as_channels, down, kernel_shape=[1, 1])
        return node("Reshape", blurred, [-1, 1, _ROWS, _COLUMNS])

    mean = blur(x)
    detail = node("Sub", x, mean)
    floor = node("Add", node("Mul", mean, contrast.BRIGHT_FLOOR), contrast.DARK_FLOOR)
    variance = node("Add", blur(node("Mul", detail, detail)), node("Mul", floor, floor))
    return node("Div", detail, node("Sqrt", variance))
