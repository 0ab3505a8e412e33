"""Every kind of DATA becomes one `Dataset`; splits; the drawn heads."""

from facepose.datasets.cmu import TARGETS
from facepose.datasets.dataset import DIRECTIONS, Dataset, Example, Skipped, class_key
from facepose.datasets.drawn import draw_head, drawn_heads
from facepose.datasets.loading import load_archive, load_dataset
from facepose.datasets.saving import save_dataset
from facepose.datasets.splits import folds_by_person, last_stretch

__all__ = [
    "DIRECTIONS",
    "TARGETS",
    "Dataset",
    "Example",
    "Skipped",
    "class_key",
    "draw_head",
    "drawn_heads",
    "folds_by_person",
    "last_stretch",
    "load_archive",
    "load_dataset",
    "save_dataset",
]
