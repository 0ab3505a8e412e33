"""Everything that is decided before training starts: the recipe, the framing and the start."""

from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

from facepose.datasets import Dataset
from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.formats.loading import load
from facepose.formats.model_file import shipped_locator
from facepose.imaging.preparation import PORTRAIT_SIZES, Framing, Preparation
from facepose.inference.framed import Shown, frame_dataset
from facepose.inference.framing import Framer
from facepose.inference.heads import Head
from facepose.inference.model import Model
from facepose.labels import direction_of
from facepose.results import NO_FACE, UNSURE
from facepose.training.recipes import SHAPING, STANDARD, TRANSFER, Recipe, named_recipe

MAX_CLASSES = 1000
_THUMBNAIL = 64  # pixels each way
_SAMPLE = 16  # pictures that are looked at to choose the framing
# With any of these, the user is trying the chapter's methods on a network of their own.
_FROM_NOTHING = (*SHAPING, "error", "slopes", "smoothness")


class Plan(NamedTuple):
    recipe: Recipe
    framer: Framer
    head: Head
    start: Model | None

    @property
    def words(self) -> str:
        framing = (
            "the found face" if self.framer.preparation.framing == "face" else "whole pictures"
        )
        start = f"from {self.start.name}" if self.start else f"the {self.recipe.name} recipe"
        return f"Framing: {framing}. Network: {start}{'' if self.start else ', from nothing'}."


def make_plan(
    data: Dataset,
    recipe: Recipe | str | None = None,
    start: Model | PathLike | None = None,
    **changes: Any,
) -> Plan:
    """With no recipe and no change to the network's shape, faces are learned from `webcam`."""
    _check_classes(data)
    start = start if start is None or isinstance(start, Model) else load(start)
    chosen = named_recipe(recipe or STANDARD).changed(**changes)
    usual = start.preparation.framing if start else chosen.framing
    framing = _suited_framing(data, changes.get("framing", usual), insist="framing" in changes)
    if not (start or recipe or framing != "face" or changes.keys() & _FROM_NOTHING):
        start = load("webcam")
    if not start:
        preparation = Preparation(framing, chosen.contrast, chosen.facetrain)
    elif shaping := sorted(changes.keys() & SHAPING):
        raise FaceposeError(f"{shaping[0]} cannot be set on top of {start.name}")
    else:
        chosen = named_recipe(recipe or TRANSFER).changed(**changes)
        preparation = replace(start.preparation, framing=framing, upright=False)
    return Plan(chosen, Framer(preparation, shipped_locator()), chosen.head(data), start)


def _suited_framing(data: Dataset, wanted: Framing, insist: bool) -> Framing:
    """`wanted`, but thumbnails of more than a face are taken whole: a face in one is a blur."""
    if wanted == "face" and insist:
        return "face"
    some = data.subset(range(0, len(data), len(data) // _SAMPLE + 1))
    sample = frame_dataset(some, Framer(Preparation(wanted), shipped_locator())).shown
    sizes = {shown.size for shown in sample}
    small = all(max(size) <= _THUMBNAIL for size in sizes)
    if wanted == "face" and not (sample and small and fmean(map(_is_crop, sample)) < 0.5):
        return "face"
    # Only pictures of heads can be matched by a window on a face in some other picture.
    of_heads = data.collection or data.angles or all(map(direction_of, data.classes))
    of_heads = of_heads or all(example.box for example in data.examples)
    return "portrait" if of_heads and sizes <= set(PORTRAIT_SIZES) else "picture"


def _is_crop(shown: Shown) -> bool:
    return bool(shown.sighting and shown.sighting.box.height > 0.55 * shown.size[1])


def _check_classes(data: Dataset) -> None:
    if data.angles:
        return
    if len(data.classes) < 2:
        only = f"only one class, {data.classes[0]}" if data.classes else "no examples"
        raise FaceposeError(f"{data.name}: has {only}; training needs two classes or more")
    if len(data.classes) > MAX_CLASSES:
        raise FaceposeError(f"{data.name}: has more classes than the limit of {MAX_CLASSES}")
    for name in {NO_FACE, UNSURE}.intersection(data.classes):
        raise FaceposeError(f"{data.name}: has a class {name}, which is an answer of the tracker's")
