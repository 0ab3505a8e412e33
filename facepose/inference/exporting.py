"""Saving a model for other programs. See docs/models.md."""

from functools import partial
from pathlib import Path
from typing import Any

from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.formats.facetrain import write_net
from facepose.inference.model import Model
from facepose.nn import Dense
from facepose.results import INPUT_SHAPE, Box


def export(model: Model, path: PathLike) -> None:
    """Write ONNX or a facetrain network, as the name's ending says."""
    suffix = Path(path).suffix.lower()
    if suffix == ".onnx":
        _write_onnx(model, path)
    elif suffix != ".net":
        raise FaceposeError(f"{path}: an exported model's name must end in .onnx or .net")
    elif reason := _unlike_facetrain(model):
        raise FaceposeError(
            f"{model.name}: facetrain would not run it correctly: {reason}; "
            "train one with --recipe textbook --facetrain"
        )
    else:
        write_net(model.network, path)


def _write_onnx(model: Model, path: PathLike) -> None:
    from facepose.formats.onnx_file import Graph, tensor  # needs the onnx package

    node = Graph()
    inputs = node.normalised("window") if model.preparation.contrast else "window"
    widths = model.head.onnx(node, partial(node.network, model.network), inputs)
    outputs = [tensor(name, "count", width) for name, width in widths.items()]
    facts = {"classes": model.classes, "preparation": _described(model)}
    node.write(tensor("window", "count", 1, *INPUT_SHAPE), outputs, facts, path)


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


def _unlike_facetrain(model: Model) -> str | None:
    layers = model.network.layers
    if len(layers) != 2 or any(type(x) is not Dense or x.activation != "sigmoid" for x in layers):
        return "it is not one hidden and one output layer of sigmoid units"
    if model.preparation.framing == "face" or model.preparation.contrast:
        return "its input is not the plain whole picture"
    if not model.preparation.stored_values:
        return "its inputs are scaled by each file's maximum, and facetrain's by 255"
    return None
