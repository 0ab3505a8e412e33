"""Every kind of DATA becomes one `Dataset`; splits; the drawn heads."""

from facepose.datasets.angles import plain_direction
from facepose.datasets.dataset import TARGETS, Dataset, Example, Skipped
from facepose.datasets.drawn import draw_head, drawn_heads
from facepose.datasets.loading import archive_readings, as_dataset, load_dataset
from facepose.datasets.saving import save_dataset
from facepose.datasets.splits import folds_by_person, last_stretch
from facepose.labels import class_key, direction_of
from facepose.results import DIRECTIONS

__all__ = [
    "DIRECTIONS",
    "TARGETS",
    "Dataset",
    "Example",
    "Skipped",
    "archive_readings",
    "as_dataset",
    "class_key",
    "direction_of",
    "draw_head",
    "drawn_heads",
    "folds_by_person",
    "last_stretch",
    "load_dataset",
    "plain_direction",
    "save_dataset",
]
