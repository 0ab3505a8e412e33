"""Building an ONNX graph of networks, and writing it."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import helper, numpy_helper

from facepose import __version__
from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing
from facepose.formats.onnx_values import Value
from facepose.imaging import contrast
from facepose.nn import Array, Dense, Network, activation
from facepose.nn.parts import is_built_in
from facepose.results import INPUT_SHAPE

_ROWS, _COLUMNS = INPUT_SHAPE


def tensor(name: str, *shape: int | str, of_bytes: bool = False) -> onnx.ValueInfoProto:
    kind = onnx.TensorProto.UINT8 if of_bytes else onnx.TensorProto.FLOAT
    return helper.make_tensor_value_info(name, kind, shape)


class Graph:
    """Calling it adds a node and returns its output's name. Arrays become constants."""

    def __init__(self, operator_set: int = 13) -> None:
        self._operator_set = operator_set  # The usual is old enough for every runtime in use.
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[object, onnx.TensorProto] = {}

    def __call__(self, operator: str, *inputs: ArrayLike, output: str = "", **settings: Any) -> str:
        names = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        output = output or f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **settings))
        return output

    def model(self, x: onnx.ValueInfoProto, outputs: list[onnx.ValueInfoProto]) -> onnx.ModelProto:
        graph = helper.make_graph(self.nodes, "facepose", [x], outputs, [*self.constants.values()])
        sets = [helper.make_opsetid("", self._operator_set)]
        version = helper.find_min_ir_version_for(sets)
        return helper.make_model(graph, opset_imports=sets, ir_version=version)

    def write(
        self,
        x: onnx.ValueInfoProto,
        outputs: dict[str, tuple[Value, int]],
        facts: dict[str, Any],
        path: PathLike,
    ) -> None:
        """Each of the `outputs` is a table, and is given with its width."""
        for name, (value, _) in outputs.items():
            value("Identity", output=name)
        proto = self.model(x, [tensor(name, "count", n) for name, (_, n) in outputs.items()])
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

    def run(self, network: Network, x: Value) -> Value:
        return Value(self, self.network(network, x.name))

    def normalised(self, pictures: Value, blur: Callable[[Value], Value] | None = None) -> Value:
        """As `normalise_contrast`."""
        blur = blur or _gaussian_blur
        mean = blur(pictures)
        detail, floor = pictures - mean, mean * contrast.BRIGHT_FLOOR + contrast.DARK_FLOOR
        return detail / (blur(detail * detail) + floor * floor)("Sqrt")

    def order(self, values: Value) -> Value:
        """The indices of a vector's values, from the largest down."""
        names = [f"top_{len(self.nodes)}", f"order_{len(self.nodes)}"]
        self.nodes.append(helper.make_node("TopK", [values.name, values("Shape").name], names))
        return Value(self, names[1])

    def _constant(self, values: ArrayLike) -> str:
        """Each is stored once, however often a network is run."""
        array = values if isinstance(values, np.ndarray) else np.atleast_1d(values)
        array = array.astype(np.int64 if array.dtype.kind == "i" else np.float32)
        key = array.dtype.str, array.shape, array.tobytes()
        if key not in self.constants:
            self.constants[key] = numpy_helper.from_array(array, f"constant_{len(self.constants)}")
        return self.constants[key].name


def _gaussian_blur(windows: Value) -> Value:
    across = windows("Reshape", [-1, _COLUMNS])("MatMul", contrast.blur_matrix(_COLUMNS).T)
    down = contrast.blur_matrix(_ROWS)[:, :, None, None]
    blurred = across("Reshape", [-1, _ROWS, 1, _COLUMNS])("Conv", down, kernel_shape=[1, 1])
    return blurred("Reshape", [-1, 1, _ROWS, _COLUMNS])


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
