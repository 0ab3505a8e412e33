"""The models that one tab can choose from."""

from dataclasses import dataclass, replace
from typing import Any

from facepose.inference.model import Model
from facepose.studio.units import hidden_layers


@dataclass(frozen=True)
class ModelEntry:
    """`unsaved` says that it exists only here. `anyway` lets a model of the whole CMU pictures
    answer on other kinds."""

    original: Model
    unsaved: bool = False
    anyway: bool = False

    @property
    def model(self) -> Model:
        return self.original.anyway() if self.anyway else self.original

    def as_json(self) -> dict[str, Any]:
        model = self.original
        saved = _saved_epoch(model)
        return {
            "name": model.name,
            "classes": model.classes,
            "gives_angles": bool(model.head.boundaries),
            "cmu_only": model.provenance.cmu_only,
            "anyway": self.anyway,
            "layers": hidden_layers(model),
            "saved_epoch": saved,
            "epochs": sorted({*model.snapshots, saved}) if model.snapshots else [saved],
        }


def named_apart(model: Model, others: list[ModelEntry]) -> Model:
    same = sum(other.original.name.split(" #")[0] == model.name for other in others)
    return replace(model, name=f"{model.name} #{same + 1}") if same else model


def _saved_epoch(model: Model) -> int:
    """The epoch whose weights the model has: the last of the best, if it was validated."""
    if not model.history:
        return max(model.snapshots, default=0)
    return min(reversed(model.history), key=lambda epoch: epoch.validation_error or 0).number
