"""Saving a model for other programs. See docs/models.md."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.formats.facetrain import write_net
from facepose.formats.onnx_values import Value, joined
from facepose.inference.heads import Outputs
from facepose.inference.model import Model
from facepose.nn import Dense
from facepose.results import INPUT_SHAPE

if TYPE_CHECKING:
    from facepose.formats.onnx_file import Graph


def export(model: Model, path: PathLike, *, whole: bool = False) -> None:
    """Write ONNX or a facetrain network, as the name's ending says.

    The `whole` of it is an ONNX file that takes a photo, and finds and reads every face.
    """
    suffix = Path(path).suffix.lower()
    if whole and (suffix != ".onnx" or model.preparation.framing == "picture"):
        raise FaceposeError(
            f"{model.name}: --whole needs an .onnx name, and a model that looks for faces"
        )
    if suffix == ".onnx":
        (_write_whole if whole else _write_onnx)(model, path)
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

    graph = Graph()
    answers = _answers(model, graph, Value(graph, "window"))
    facts = {"classes": model.classes, "preparation": _described(model)}
    graph.write(tensor("window", "count", 1, *INPUT_SHAPE), answers, facts, path)


def _write_whole(model: Model, path: PathLike) -> None:
    from facepose.formats.onnx_file import Graph, tensor
    from facepose.inference.search_in_onnx import detect, windows

    graph = Graph(operator_set=16)  # the first that can sample a turned window
    photo = Value(graph, "image")("Transpose", perm=[2, 0, 1])("Unsqueeze", [0]).floats()
    found = detect(graph, model.detector, photo)
    x, y, width, height, _ = found.boxes.columns(5)
    if model.preparation.upright:
        answers = _answers(model, graph, windows(photo, found.looked), found.looked.columns(5)[4])
    else:  # on whole pixels, as `Box.window` places it
        rows = (height * model.preparation.face_heights)("Round")
        columns = (rows * (INPUT_SHAPE[1] / INPUT_SHAPE[0]))("Round")
        middle = ((c - side / 2)("Round") + side / 2 for c, side in ((x, columns), (y, rows)))
        answers = _answers(model, graph, windows(photo, joined(*middle, columns, rows, x * 0), 1))
    answers.pop("pose", None)
    answers = {"boxes": (joined(x - width / 2, y - height / 2, width, height), 4)} | answers
    faces = {name: (one("Slice", [0], found.faces, [0]), n) for name, (one, n) in answers.items()}
    image = tensor("image", "rows", "columns", 3, of_bytes=True)
    graph.write(image, faces, {"classes": model.classes}, path)


def _answers(model: Model, graph: "Graph", windows: Value, turn: Value | None = None) -> Outputs:
    inputs = graph.normalised(windows) if model.preparation.contrast else windows
    return model.head.onnx(partial(graph.run, model.network), inputs, turn)


def _described(model: Model) -> dict[str, Any]:
    preparation = model.preparation
    window = {"face_heights": preparation.face_heights, "right_of_centre": 0, "below_centre": 0}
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
