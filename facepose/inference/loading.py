"""Opening a model of any kind."""

from functools import cache
from pathlib import Path
from typing import get_args

from facepose.detection.detector import Detector
from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.formats.facetrain import read_net
from facepose.formats.model_file import checking, model_path, read_model
from facepose.formats.networks import read_network, require
from facepose.formats.upgrading import Parts
from facepose.imaging.preparation import Framing, Preparation
from facepose.inference.angle_heads import Angles, Detected
from facepose.inference.framing import Framer
from facepose.inference.heads import Head, Softmax, Units
from facepose.inference.model import Model
from facepose.inference.provenance import Provenance
from facepose.labels import class_key
from facepose.nn import Epoch
from facepose.results import DIRECTIONS

_HEADS: dict[str, type[Head]] = {head.kind: head for head in (Units, Softmax, Angles, Detected)}


def load(model: PathLike = "webcam", *, classes: list[str] | None = None) -> Model:
    """Open `webcam`, `classic`, `textbook`, a model file, or a `.net` file with these `classes`."""
    path = model_path(model)
    if path.suffix.lower() == ".net":
        return _facetrain_model(path, classes)
    if classes:
        raise FaceposeError(f"{model}: has its own class names; only a .net file takes others")
    with checking(path):
        return _model(*read_model(path), path.stem)


@cache
def shipped_detector() -> Detector:
    """What finds faces for every model that has no detector of its own."""
    return load("webcam").detector


def _model(header: Parts, arrays: Parts, name: str) -> Model:
    network = read_network(header["layers"], arrays["weights"])
    preparation = Preparation(**header["preparation"])
    known = header["head"]["kind"] in _HEADS and preparation.framing in get_args(Framing)
    require(known, "its settings are unknown")
    head = _HEADS[header["head"]["kind"]].from_saved(header["head"], arrays)
    require(network.shapes[-1] == (len(head.outputs),), "its outputs do not match its classes")
    snapshots = dict(zip(map(int, header["snapshot_epochs"]), arrays["snapshots"], strict=True))
    for weights in snapshots.values():
        read_network(header["layers"], weights)
    framer = Framer(preparation, head.detector(network) or shipped_detector())
    history = tuple(Epoch(*epoch) for epoch in header["history"])
    watched = {str(data): tuple(map(float, scores)) for data, scores in header["watched"].items()}
    provenance = Provenance.from_saved(header, arrays)
    return Model(framer, network, head, name, provenance, history, watched, snapshots)


def _facetrain_model(path: Path, classes: list[str] | None) -> Model:
    """Without `classes` the outputs are called `output 1` and so on: their order is not stored."""
    network = read_net(path)
    (outputs,) = network.shapes[-1]
    names = [name.strip() for name in classes or (f"output {n + 1}" for n in range(outputs))]
    names = [key if (key := class_key(name)) in DIRECTIONS else name for name in names]
    if len(names) != outputs or len(set(names)) != outputs:
        raise FaceposeError(
            f"{path}: has {outputs} outputs, so it needs {outputs} different class names"
        )
    framer = Framer(Preparation("portrait", stored_values=True), shipped_detector())
    return Model(framer, network, Units(tuple(names)), path.stem, Provenance(cmu_only=True))
