"""Scoring a recipe on people whom it was not trained on."""

from collections.abc import Callable, Sequence
from typing import Any

from facepose.datasets import as_dataset, folds_by_person
from facepose.evaluation.scoring import Evaluation, score
from facepose.files import PathLike
from facepose.inference.model import Model
from facepose.training.fitting import check_usable, fit
from facepose.training.planning import Plan, make_plan
from facepose.training.recipes import Recipe
from facepose.training.running import Data, frame_for_training, frame_others


def crossvalidate(
    data: Data,
    recipe: Recipe | str | None = None,
    *,
    folds: int = 5,
    start: Model | PathLike | None = None,
    poses: bool | None = None,
    validate: Data | Sequence[Data] | None = None,
    seed: int = 0,
    planned: Callable[[Plan], object] | None = None,
    progress: bool = False,
    **changes: Any,
) -> Evaluation:
    """Train `folds` models as `train` would, each scored on the people that it did not see.

    A picture in which no face is found counts as wrong.
    """
    data = as_dataset(data).without_empty_classes()
    plan = make_plan(data, recipe, start, poses, **changes)
    splits = folds_by_person(data, folds, seed)
    if planned:
        planned(plan)
    framed = frame_for_training(data, plan, progress)
    held = frame_others(validate, "validation", framed, progress)
    check_usable(framed, held)
    scored = []
    for training, test in splits:
        if (tested := framed.only(test.examples)).shown:
            rest = framed.only(training.examples)
            model = fit(rest, plan, held, seed=seed, snapshots=(), progress=progress)
            scored.append(score(model, [tested]))
    seen = {fold.people_seen for fold in scored}
    return Evaluation(
        tuple(answer for fold in scored for answer in fold.answers),
        plan.head.classes,
        True if True in seen else None if None in seen else False,
        (*data.skipped, *framed.unreadable),
        data.synthetic,
    )
