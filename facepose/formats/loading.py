"""Opening a model of any kind."""

from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.formats.facetrain import read_net
from facepose.formats.model_file import model_path, read_model
from facepose.inference.model import Model


def load(model: PathLike = "webcam", *, classes: list[str] | None = None) -> Model:
    """Open `webcam`, `classic`, `textbook`, a model file, or a `.net` file with these `classes`."""
    path = model_path(model)
    if path.suffix.lower() == ".net":
        return read_net(path, classes)
    if classes:
        raise FaceposeError(f"{model}: has its own class names; only a .net file takes others")
    return read_model(path)
