"""Every kind of DATA becomes one `Dataset`; splits; the drawn heads."""

from facepose.datasets.dataset import DIRECTIONS, Dataset, Example, Skipped, class_key
from facepose.datasets.splits import folds_by_person, hold_out

__all__ = [
    "DIRECTIONS",
    "Dataset",
    "Example",
    "Skipped",
    "class_key",
    "folds_by_person",
    "hold_out",
]
