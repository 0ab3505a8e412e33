"""The models that one tab can choose from."""

import re
from dataclasses import dataclass, replace
from itertools import chain, count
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
    can_go: bool = False  # It was trained or opened in this tab.

    @property
    def model(self) -> Model:
        return self.original.anyway() if self.anyway else self.original

    @property
    def file(self) -> str:
        """The name that it is downloaded under."""
        stem = re.sub(r"\.(npz|net)\b", "", self.original.name, flags=re.IGNORECASE)
        return re.sub(r"\W+", "-", stem).strip("-") + ".npz"

    def as_json(self) -> dict[str, Any]:
        model = self.original
        saved = model.epoch
        return {
            "name": model.name,
            "file": self.file,
            "unsaved": self.unsaved,
            "can_go": self.can_go,
            "whose": model.provenance.whose,
            "classes": model.classes,
            "gives_angles": bool(model.head.boundaries),
            "cmu_only": model.provenance.cmu_only,
            "anyway": self.anyway,
            "layers": hidden_layers(model),
            "saved_epoch": saved,
            "epochs": sorted({*model.snapshots, saved}) if model.snapshots else [saved],
        }


def named_apart(model: Model, others: list[ModelEntry]) -> Model:
    taken = {other.original.name for other in others}
    names = chain([model.name], (f"{model.name} #{number}" for number in count(2)))
    return replace(model, name=next(name for name in names if name not in taken))
