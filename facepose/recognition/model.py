"""A trained network, with everything needed to ask it about a picture."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.imaging.preparation import Preparation
from facepose.imaging.reading import PictureSource, Pixels, read_picture
from facepose.nn import Array, Epoch, Network
from facepose.recognition import directions
from facepose.recognition.face import Face
from facepose.recognition.finder import Finder
from facepose.recognition.locator import Locator, both_ways_outputs
from facepose.recognition.threads import one_thread
from facepose.recognition.views import SHORTER_SIDE, View, views

if TYPE_CHECKING:  # Predicting does not wait for the readers of data sets.
    from facepose.datasets import Example, Skipped

# units: a sigmoid output a class, as in the book. softmax: logits. angles: the pose network.
Readout = Literal["units", "softmax", "angles"]

SHIPPED = ("webcam", "textbook")


@dataclass(frozen=True)
class Provenance:
    """What a model was trained on, so that an evaluation can say what it had seen.

    `people` includes "" if some examples named nobody.
    """

    people: tuple[str, ...] = ()
    fingerprints: frozenset[int] = frozenset()
    synthetic: bool = False

    def has_seen(self, examples: Iterable["Example"]) -> bool | None:
        """Whether any of their people was trained on; None where names are missing."""
        from facepose.datasets import class_key

        trained = {class_key(person) for person in self.people}
        asked = {class_key(example.person or "") for example in examples}
        if (trained & asked) - {""}:
            return True
        return False if trained and "" not in trained | asked else None


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """`snapshots` holds the weights after some epochs. `left_out`, which is not saved, names the
    examples that `train` could not use."""

    network: Network
    classes: tuple[str, ...]
    preparation: Preparation
    readout: Readout
    name: str = "model"
    finder: Network | None = None
    provenance: Provenance = Provenance()
    history: tuple[Epoch, ...] = ()
    snapshots: dict[int, Array] = field(default_factory=dict)
    left_out: tuple["Skipped", ...] = ()

    def predict(self, picture: PictureSource, *, mirrored: bool = False) -> list[Face]:
        """Every face in a path, Pillow image or array, largest first.

        `mirrored` declares a mirror image, such as many selfies. Safe to call from many threads.
        """
        read = read_picture(picture, shorter_side=SHORTER_SIDE)
        locator = None if self.preparation.takes_whole(read) else self.locator
        with one_thread:
            return [self.judge(view, mirrored) for view in views(read, self.preparation, locator)]

    def judge(self, view: View, mirrored: bool = False) -> Face:
        view = view.mirrored() if mirrored else view
        if self.readout == "angles" and view.sighting:
            yaw = -view.sighting.yaw if mirrored else view.sighting.yaw
            return self.from_angles(view, yaw, view.sighting.pitch)
        return self._face(self.standings(view.window[None])[0].tolist(), view)

    def from_angles(
        self,
        view: View,
        yaw: float,
        pitch: float,
        turn: float = directions.TURN,
        rest_pitch: float = directions.REST_PITCH,
    ) -> Face:
        return self._face(directions.standings(yaw, pitch, turn, rest_pitch), view, yaw, pitch)

    def standings(self, windows: Pixels) -> Array:
        """(count, classes): the outputs or logits from which scores are made. The highest wins."""
        inputs = self.preparation.inputs(windows)
        if self.readout != "angles":
            return self.network(inputs)
        angles = both_ways_outputs(self.network, inputs)[:, :2] * directions.DEGREES
        return np.array([directions.standings(yaw, pitch) for yaw, pitch in angles.tolist()])

    def _face(
        self, scores: list[float], view: View, yaw: float | None = None, pitch: float | None = None
    ) -> Face:
        top = max(scores)
        direction = self.classes[scores.index(top)]
        if self.readout == "units":
            confidence = top - sorted([0.0, *scores])[-2]
        else:
            powers = [math.exp(score - top) for score in scores]
            confidence = 1 / sum(powers)
            scores = [power * confidence for power in powers]
        by_class = dict(zip(self.classes, scores, strict=True))
        return Face(direction, confidence, by_class, view.box, yaw, pitch, view.window)

    @cached_property
    def locator(self) -> Locator:
        """What finds faces for this model: its own networks, or the shipped ones."""
        return Locator(Finder(self.finder), self.network) if self.finder else shipped_locator()

    def save(self, path: PathLike) -> None:
        """Write one `.npz` file. An earlier file stays whole if this fails."""
        from facepose.recognition.model_file import write_model

        write_model(self, path)

    def __repr__(self) -> str:
        units = "×".join(str(math.prod(shape)) for shape in self.network.shapes)
        return f"<Model {self.name}: {units}, answering {', '.join(self.classes)}>"

    def _repr_png_(self) -> bytes | None:
        from facepose.recognition.weights import draw_weights

        return draw_weights(self)._repr_png_()


def load(model: PathLike = "webcam", *, classes: list[str] | None = None) -> Model:
    """Open `webcam`, `textbook`, a model file, or a facetrain `.net` file with these `classes`."""
    path = model_path(model)
    if path.suffix.lower() == ".net":
        from facepose.recognition.facetrain import read_net

        return read_net(path, classes)
    if classes:
        raise FaceposeError(f"{model}: has its own class names; only a .net file takes others")
    from facepose.recognition.model_file import read_model

    return read_model(path)


def model_path(model: PathLike) -> Path:
    if isinstance(model, str) and model in SHIPPED:
        return Path(__file__).parents[1] / "models" / f"{model}.npz"
    return Path(model)


@cache
def shipped_locator() -> Locator:
    return load("webcam").locator


def at_epoch(model: Model, epoch: int) -> Network:
    """The network as it was after `epoch`."""
    if epoch not in model.snapshots:
        kept = ", ".join(map(str, model.snapshots)) or "none"
        raise FaceposeError(f"{model.name}: has no snapshot of epoch {epoch}; it has {kept}")
    return model.network.with_weights(model.snapshots[epoch].astype(np.float32))
