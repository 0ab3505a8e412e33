"""`train`: plan, read the pictures, and fit a model, with a trial beside it if one is wanted."""

import logging
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

from facepose.datasets import Dataset, as_dataset
from facepose.evaluation.scoring import Evaluation
from facepose.evaluation.signs import check_signs
from facepose.files import PathLike
from facepose.inference.framed import Framed, frame_dataset
from facepose.inference.model import Model
from facepose.training.fitting import Watch, check_usable, fit
from facepose.training.planning import Plan, make_plan
from facepose.training.pose_classes import pose_separates
from facepose.training.recipes import Recipe
from facepose.training.trial import trial_score

Data = Dataset | PathLike
_log = logging.getLogger(__name__)


def train(
    data: Data,
    recipe: Recipe | str | None = None,
    *,
    start: Model | PathLike | None = None,
    poses: bool | None = None,
    validate: Data | Sequence[Data] | None = None,
    also_score: Data | Sequence[Data] | None = None,
    seed: int = 0,
    snapshots: Collection[int] | None = None,
    watch: Watch | None = None,
    stop: Event | None = None,
    planned: Callable[[Plan], object] | None = None,
    tried: Callable[[Evaluation | None], object] | None = None,
    progress: bool = False,
    **changes: Any,
) -> Model:
    """Train by `recipe`, with `changes` to its fields, such as `hidden=30` or `framing="picture"`.

    The weights start at random, or from the model `start`. `poses` says whether the classes are
    head poses; by default they are if their names are directions. The weights that score best on
    `validate` are kept. `also_score` is scored after each epoch too, and chooses nothing.
    `snapshots` are the epochs whose weights to keep. Setting `stop` ends training early.
    `planned` is told the plan before any work is done. `tried` is told the score of a second model,
    from which a fifth of the data is kept back.
    """
    data = as_dataset(data, part="train").without_empty_classes()
    plan = make_plan(data, recipe, start, poses, **changes)
    if planned:
        planned(plan)
    framed = frame_for_training(data, plan, progress)
    held = frame_others(validate, "validation", framed, progress)
    watched = frame_others(also_score, "test", framed, progress)
    check_usable(framed, [*held, *watched])
    with ThreadPoolExecutor(1) as beside:
        halt = stop or Event()
        trial = beside.submit(trial_score, framed, plan, seed, stop=halt) if tried else None
        try:
            model = fit(framed, plan, held, watched, seed, snapshots, watch, stop, progress)
            if tried and trial:
                tried(trial.result())
        except BaseException:
            halt.set()
            raise
    return model


def frame_for_training(data: Dataset, plan: Plan, progress: bool) -> Framed:
    framed = frame_dataset(data, plan.framer, progress)
    check_signs(framed)
    if plan.poses is None and pose_separates(framed):
        _log.warning(
            "The head's pose also separates these classes, so the network may learn that. "
            "Say that they are poses with --poses, or that they are not with --no-poses."
        )
    return framed


def frame_others(
    others: Data | Sequence[Data] | None, part: str, like: Framed, progress: bool
) -> list[Framed]:
    """Data sets to score during training, read and framed `like` the training data."""
    several = isinstance(others, Sequence) and not isinstance(others, str)
    listed: Any = others if several else [] if others is None else [others]
    options = {"target": like.dataset.target, "flip": like.dataset.flip, "part": part}
    return [frame_dataset(as_dataset(one, **options), like.framer, progress) for one in listed]
