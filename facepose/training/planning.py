"""Everything that is decided before training starts: the recipe, the framing and the start."""

from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

from facepose.datasets import Dataset
from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.imaging.preparation import PORTRAIT_SIZES, Framing, Preparation
from facepose.inference.bank import Bank, shipped_bank
from facepose.inference.framed import Shown, frame_dataset
from facepose.inference.framing import Framer
from facepose.inference.heads import Head
from facepose.inference.loading import load, shipped_detector
from facepose.inference.model import Model
from facepose.labels import direction_of
from facepose.results import NO_FACE, UNSURE
from facepose.training.recipes import POSES, SHAPING, STANDARD, TRANSFER, Recipe, named_recipe

MAX_CLASSES = 1000
_THUMBNAIL = 64  # pixels each way
_SAMPLE = 16  # pictures that are looked at to choose the framing
_ENOUGH_FOR_CONVOLUTIONS = 3000  # pictures


class Plan(NamedTuple):
    """`poses` says whether the labels are head poses, and is None if nobody has said. A `bank` of
    strangers then teaches a new network to heed the pose alone, or to ignore it."""

    recipe: Recipe
    framer: Framer
    head: Head
    start: Model | None
    poses: bool | None = None
    bank: Bank | None = None

    def words(self, data: Dataset) -> list[str]:
        on_faces = self.framer.preparation.framing == "face"
        start = f"from {self.start.name}" if self.start else "from random weights"
        lines = [
            f"Framing: {'the found face' if on_faces else 'whole pictures'}. "
            f"Network: {'' if self.start else f'the {self.recipe.name} recipe, '}{start}."
        ]
        if self.bank and self.poses:
            lines.append(
                f"The labels are head poses, so {len(self.bank.windows):,} strangers from the "
                "shipped bank are labelled to match, and trained on too."
            )
        elif self.bank:
            lines.append("The shipped bank of strangers teaches it to ignore the head's pose.")
        if self.recipe.name == "standard" and len(data) >= _ENOUGH_FOR_CONVOLUTIONS:
            lines.append("With this many pictures, --recipe convolutional is usually better.")
        return lines


def make_plan(
    data: Dataset,
    recipe: Recipe | str | None = None,
    start: Model | PathLike | None = None,
    poses: bool | None = None,
    **changes: Any,
) -> Plan:
    """A recipe that is asked for by name gets no help from the bank, unless `poses` is given."""
    _check_classes(data)
    start = start if start is None or isinstance(start, Model) else load(start)
    chosen = named_recipe(recipe or STANDARD).changed(**changes)
    usual = start.preparation.framing if start else chosen.framing
    framing = _suited_framing(data, changes.get("framing", usual), insist="framing" in changes)
    uses_bank = framing == "face" and not start and not (recipe and poses is None)
    if data.angles or (poses is None and are_directions(data)):
        poses = True
    if not start:
        chosen = POSES.changed(**changes) if uses_bank and poses and not recipe else chosen
        preparation = Preparation(framing, chosen.contrast, chosen.facetrain)
    elif shaping := sorted(changes.keys() & SHAPING):
        raise FaceposeError(f"{shaping[0]} cannot be set on top of {start.name}")
    else:
        chosen = named_recipe(recipe or TRANSFER).changed(**changes)
        preparation = replace(start.preparation, framing=framing, upright=False)
    bank = shipped_bank() if uses_bank and poses is not None else None
    framer = Framer(preparation, shipped_detector())
    return Plan(chosen, framer, chosen.head(data), start, poses, bank)


def are_directions(data: Dataset) -> bool:
    return all(map(direction_of, data.classes))


def _suited_framing(data: Dataset, wanted: Framing, insist: bool) -> Framing:
    """`wanted`, but thumbnails of more than a face are taken whole: a face in one is a blur."""
    if wanted == "face" and insist:
        return "face"
    some = data.subset(range(0, len(data), len(data) // _SAMPLE + 1))
    sample = frame_dataset(some, Framer(Preparation(wanted), shipped_detector())).shown
    sizes = {shown.size for shown in sample}
    small = all(max(size) <= _THUMBNAIL for size in sizes)
    if wanted == "face" and not (sample and small and fmean(map(_is_crop, sample)) < 0.5):
        return "face"
    # Only pictures of heads can be matched by a window on a face in some other picture.
    of_heads = data.collection or data.angles or are_directions(data)
    of_heads = of_heads or all(example.box for example in data.examples)
    return "portrait" if of_heads and sizes <= set(PORTRAIT_SIZES) else "picture"


def _is_crop(shown: Shown) -> bool:
    return bool(shown.detection and shown.detection.box.height > 0.55 * shown.size[1])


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
