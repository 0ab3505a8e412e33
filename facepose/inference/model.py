"""A trained network, with everything needed to ask it about a picture."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from facepose.detection.detector import Detector
from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.formats.model_file import checking, write_model
from facepose.formats.networks import describe_network, read_network
from facepose.imaging.preparation import Preparation
from facepose.imaging.reading import PictureSource, Pixels, read_picture
from facepose.inference.framing import SHORTER_SIDE, Framer
from facepose.inference.heads import Head
from facepose.inference.provenance import Provenance
from facepose.nn import Array, Epoch, Network
from facepose.notebook import Drawn
from facepose.results import Detection, Face
from facepose.threads import one_thread

if TYPE_CHECKING:  # Predicting does not wait for the readers of data sets.
    from facepose.datasets import Skipped

_AT_ONCE = 256  # windows in one forward pass, which bounds the memory that the layers use


class UnsuitedError(FaceposeError):
    """The model has never seen this kind of picture, so its answer would be a guess."""


@dataclass(frozen=True, eq=False, repr=False)
class Model(Drawn):
    """A picture goes one way: read → detect → cut → network → head.

    `snapshots` holds the weights after some epochs, and `watched` the score of other data sets
    after every epoch. `left_out`, which is not saved, names the examples that `train` could not
    use.
    """

    framer: Framer
    network: Network
    head: Head
    name: str = "model"
    provenance: Provenance = field(default_factory=Provenance)
    history: tuple[Epoch, ...] = ()
    watched: dict[str, tuple[float, ...]] = field(default_factory=dict)
    snapshots: dict[int, Array] = field(default_factory=dict)
    left_out: tuple["Skipped", ...] = ()

    @property
    def classes(self) -> tuple[str, ...]:
        return self.head.classes

    @property
    def preparation(self) -> Preparation:
        return self.framer.preparation

    @property
    def detector(self) -> Detector:
        return self.framer.detector

    def predict(
        self,
        picture: PictureSource,
        *,
        mirrored: bool = False,
        smallest: float | None = None,
        anyway: bool = False,
    ) -> list[Face]:
        """Every face in a path, Pillow image or array, largest first.

        `mirrored` declares a mirror image, such as many selfies. `smallest` is the height in pixels
        of the smallest face to look for. `anyway` makes a model of the whole CMU pictures answer
        on other kinds. Safe to call from many threads.
        """
        read = read_picture(picture, shorter_side=None if smallest else SHORTER_SIDE)
        if not anyway:
            self.check_suits(read.size)
        with one_thread:
            return self.classify(self.framer.frame(read, smallest), mirrored)

    def classify(self, detections: Sequence[Detection], mirrored: bool = False) -> list[Face]:
        """The answer for each detection that `framer` has cut."""
        if not detections:
            return []
        if mirrored:
            detections = [
                s._replace(
                    window=s.window[:, ::-1], pose=s.pose and s.pose.mirrored(), turn=-s.turn
                )
                for s in detections
            ]
        return self.head.faces(detections, lambda: self.outputs([s.window for s in detections]))

    def outputs(self, windows: Pixels | Sequence[Pixels]) -> Array:
        """(count, outputs) for windows (count, 30, 32)."""
        chunks = (np.asarray(windows[i : i + _AT_ONCE]) for i in range(0, len(windows), _AT_ONCE))
        with np.errstate(over="ignore", invalid="ignore"):
            read = [self.head.read(self.network, self.preparation.inputs(c)) for c in chunks]
        outputs = np.concatenate(read)
        if not np.isfinite(outputs).all():
            raise FaceposeError(f"{self.name}: its weights are too large to give an answer")
        return outputs

    def logits(self, windows: Pixels) -> Array:
        """(count, classes): the outputs or logits from which scores are made. The highest wins."""
        return self.head.logits(self.outputs(windows))

    def check_suits(self, size: tuple[int, int] | None = None) -> None:
        """Refuse pictures of a `size` that this model cannot know. None stands for a camera."""
        if self.provenance.cmu_only and not (size and self.preparation.takes_whole(size)):
            raise UnsuitedError(
                f"{self.name}: knows only the CMU pictures, all taken in one office; "
                "use the model classic on other pictures, or --anyway to see its guesses"
            )

    def anyway(self) -> "Model":
        """A copy that refuses no kind of picture."""
        return replace(self, provenance=replace(self.provenance, cmu_only=False))

    @property
    def epoch(self) -> int:
        """The epoch whose weights it has: the last of the best, if it was validated."""
        if not self.history:
            return max(self.snapshots, default=0)
        return min(reversed(self.history), key=lambda epoch: epoch.validation_error or 0).number

    def at_epoch(self, epoch: int) -> "Model":
        """The model as it was after an `epoch` of which it has a snapshot, or after its own."""
        if epoch not in self.snapshots and epoch == self.epoch:
            return self
        if epoch not in self.snapshots:
            kept = ", ".join(map(str, self.snapshots)) or "none"
            raise FaceposeError(f"{self.name}: has no snapshot of epoch {epoch}; it has {kept}")
        weights = self.snapshots[epoch].astype(np.float32)
        return replace(self, network=self.network.with_weights(weights))

    def save(self, path: PathLike) -> None:
        """Write one `.npz` file. An earlier file stays whole if this fails."""
        (settings, own_arrays), (facts, fingerprints) = self.head.saved(), self.provenance.saved()
        layers = describe_network(self.network)
        header = facts | {
            "head": {"kind": self.head.kind, **settings},
            "preparation": asdict(self.preparation),
            "layers": layers,
            "history": self.history,
            "watched": self.watched,
            "snapshot_epochs": list(self.snapshots),
        }
        snapshots = np.array(list(self.snapshots.values()), np.float16)
        with checking(path):  # Never replace a model with one that will not open.
            for weights in (self.network.weights, *snapshots):
                read_network(layers, weights)
        arrays = {"weights": self.network.weights, "snapshots": snapshots}
        write_model(header, arrays | own_arrays | fingerprints, path)

    def __repr__(self) -> str:
        units = "×".join(str(math.prod(shape)) for shape in self.network.shapes)
        return f"<Model {self.name}: {units}, answering {', '.join(self.classes)}>"
