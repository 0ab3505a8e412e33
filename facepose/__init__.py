"""Which way is a face turned?

for face in facepose.load().predict("me.jpg"):
    print(face.direction, face.confidence)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from facepose.notebook import drawings

if TYPE_CHECKING:
    from facepose.analysis.events import Interval as Interval
    from facepose.analysis.rows import Row as Row
    from facepose.analysis.rows import track as track
    from facepose.analysis.summary import Summary as Summary
    from facepose.analysis.summary import intervals as intervals
    from facepose.analysis.summary import summarise as summarise
    from facepose.datasets import Dataset as Dataset
    from facepose.datasets import Example as Example
    from facepose.datasets import drawn_heads as drawn_heads
    from facepose.datasets import load_dataset as load_dataset
    from facepose.datasets import save_dataset as save_dataset
    from facepose.errors import FaceposeError as FaceposeError
    from facepose.evaluation.scoring import Evaluation as Evaluation
    from facepose.evaluation.scoring import evaluate as evaluate
    from facepose.inference.exporting import export as export
    from facepose.inference.loading import load as load
    from facepose.inference.model import Model as Model
    from facepose.motion.rest import Calibration as Calibration
    from facepose.pipeline.tracker import Tracker as Tracker
    from facepose.results import Box as Box
    from facepose.results import Face as Face
    from facepose.results import Pose as Pose
    from facepose.results import State as State
    from facepose.training.crossvalidation import crossvalidate as crossvalidate
    from facepose.training.recipes import RECIPES as RECIPES
    from facepose.training.recipes import Recipe as Recipe
    from facepose.training.running import train as train
    from facepose.training.teaching import teach as teach
    from facepose.video import open_frames as open_frames
    from facepose.viz.explanation import explain as explain
    from facepose.viz.report import write_report as write_report
    from facepose.viz.weights import animate_weights as animate_weights
    from facepose.viz.weights import draw_weights as draw_weights
    from facepose.viz.weights import weight_images as weight_images

__version__ = "0.3.0"

# Each name is imported when it is first used, so that a program pays only for what it needs.
# lazy_loader would do this for 1.5 ms more, but the small install would then need a fifth package.
_NAMES = {
    "datasets": ("Dataset", "Example", "drawn_heads", "load_dataset", "save_dataset"),
    "errors": ("FaceposeError",),
    "evaluation.scoring": ("Evaluation", "evaluate"),
    "inference.exporting": ("export",),
    "inference.loading": ("load",),
    "inference.model": ("Model",),
    "analysis.rows": ("Row", "track"),
    "analysis.summary": ("Summary", "intervals", "summarise"),
    "analysis.events": ("Interval",),
    "motion.rest": ("Calibration",),
    "video": ("open_frames",),
    "training.teaching": ("teach",),
    "pipeline.tracker": ("Tracker",),
    "results": ("Box", "Face", "Pose", "State"),
    "training.crossvalidation": ("crossvalidate",),
    "training.running": ("train",),
    "training.recipes": ("RECIPES", "Recipe"),
    "viz.explanation": ("explain",),
    "viz.report": ("write_report",),
    "viz.weights": ("animate_weights", "draw_weights", "weight_images"),
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names}
__all__ = list(_HOMES)

drawings.update(
    Dataset="facepose.viz.examples:draw_dataset",
    Evaluation="facepose.viz.scores:draw_evaluation",
    Model="facepose.viz.weights:draw_weights",
)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'facepose' has no attribute {name!r}")
    return getattr(import_module(f"facepose.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
