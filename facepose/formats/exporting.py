"""Saving a model for other programs."""

from pathlib import Path

from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.formats.facetrain import write_net
from facepose.inference.model import Model


def export(model: Model, path: PathLike) -> None:
    """Write ONNX or a facetrain network, as the name's ending says."""
    match Path(path).suffix.lower():
        case ".onnx":
            from facepose.formats.onnx_file import write_onnx  # needs the onnx package

            write_onnx(model, path)
        case ".net":
            write_net(model, path)
        case _:
            raise FaceposeError(f"{path}: an exported model's name must end in .onnx or .net")
