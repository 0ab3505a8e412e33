"""Building an ONNX graph of networks, and writing it."""

import json
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import helper, numpy_helper

from facepose import __version__
from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing
from facepose.imaging import contrast
from facepose.nn import Array, Dense, Network, activation
from facepose.nn.parts import is_built_in
from facepose.results import INPUT_SHAPE

_ROWS, _COLUMNS = INPUT_SHAPE


def tensor(name: str, *shape: int | str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)


class Graph:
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

    def write(
        self,
        x: onnx.ValueInfoProto,
        outputs: list[onnx.ValueInfoProto],
        facts: dict[str, Any],
        path: PathLike,
    ) -> None:
        proto = self.model(x, outputs)
        proto.producer_name, proto.producer_version = "facepose", __version__
        helper.set_model_props(proto, {key: json.dumps(value) for key, value in facts.items()})
        with replacing(path) as scratch:
            scratch.write_bytes(proto.SerializeToString())

    def network(self, network: Network, x: str) -> str:
        for i, layer in enumerate(network.layers):
            x = layer.onnx(self, x, network.parameters[i], network.shapes[i])
            parts = [layer, activation(layer.activation)] if isinstance(layer, Dense) else [layer]
            if not all(is_built_in(type(part)) for part in parts):
                _check_form(network.part(i, i + 1))
        return x

    def normalised(self, windows: str) -> str:
        """As `normalise_contrast`."""
        mean = self._blurred(windows)
        detail = self("Sub", windows, mean)
        floor = self("Add", self("Mul", mean, contrast.BRIGHT_FLOOR), contrast.DARK_FLOOR)
        variance = self(
            "Add", self._blurred(self("Mul", detail, detail)), self("Mul", floor, floor)
        )
        return self("Div", detail, self("Sqrt", variance))

    def _blurred(self, windows: str) -> str:
        rows = self("Reshape", windows, [-1, _COLUMNS])
        across = self("MatMul", rows, contrast.blur_matrix(_COLUMNS).T)
        as_channels = self("Reshape", across, [-1, _ROWS, 1, _COLUMNS])
        down = contrast.blur_matrix(_ROWS)[:, :, None, None]
        blurred = self("Conv", as_channels, down, kernel_shape=[1, 1])
        return self("Reshape", blurred, [-1, 1, _ROWS, _COLUMNS])

    def _constant(self, values: ArrayLike) -> str:
        array = np.atleast_1d(values)
        array = array.astype(np.int64 if array.dtype.kind == "i" else np.float32)
        self.constants.append(numpy_helper.from_array(array, f"constant_{len(self.constants)}"))
        return self.constants[-1].name


def _check_form(own: Network) -> None:
    """Refuse a user's layer unless its ONNX form computes what its forward pass does."""
    from onnx.reference import ReferenceEvaluator

    (layer,), node = own.layers, Graph()
    x = np.random.default_rng(0).normal(0, 2, (3, *own.input_shape)).astype(np.float32)
    expected, x = _channels_first(own(x)), _channels_first(x)
    y = layer.onnx(node, "x", own.parameters[0], own.input_shape)
    proto = node.model(
        tensor("x", "count", *x.shape[1:]), [tensor(y, "count", *expected.shape[1:])]
    )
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
