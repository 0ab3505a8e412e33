"""Training on captured examples: first a trial that gives an honest score, then on all of them."""

from dataclasses import replace
from threading import Event
from typing import NamedTuple

from facepose.datasets import Dataset, as_dataset
from facepose.evaluation.scoring import Evaluation
from facepose.files import PathLike
from facepose.inference.framed import Framed, frame_dataset
from facepose.inference.model import Model
from facepose.training.fitting import Watch, fit
from facepose.training.planning import Plan, are_directions, make_plan
from facepose.training.pose_classes import pose_separates
from facepose.training.trial import trial_score


class Taught(NamedTuple):
    """`model` has learned every example. `evaluation` scores a trial model on examples that were
    kept from it, and is None if there were too few different ones."""

    model: Model
    evaluation: Evaluation | None


def teach(
    data: Dataset | PathLike,
    recipe: str | None = None,
    *,
    poses: bool | None = None,
    seed: int = 0,
    watch: Watch | None = None,
    stop: Event | None = None,
) -> Taught:
    """Learn from examples in the order of their capture.

    `poses` are learned from `webcam`'s angles, and other classes from the pixels. Unless it is
    given, they are poses if the angles tell them apart. `watch` follows the training of the model
    that is returned. Setting `stop` ends it early.
    """
    framed, plan = prepare(as_dataset(data).without_empty_classes(), recipe, poses)
    evaluation = trial_score(framed, plan, seed, stop=stop)
    if evaluation and not framed.dataset.people:  # One person was at the camera throughout.
        evaluation = replace(evaluation, people_seen=True)
    return Taught(fit(framed, plan, seed=seed, watch=watch, stop=stop), evaluation)


def prepare(
    data: Dataset, recipe: str | None = None, poses: bool | None = None, borrow: bool = True
) -> tuple[Framed, Plan]:
    """Read the pictures once, for the trial and for the model."""

    def plan_for(poses: bool | None) -> Plan:
        start = "webcam" if poses and borrow and not recipe else None
        # A camera that stands to one side does not see left as the mirror image of right.
        plan = make_plan(data, recipe, start, poses, mirror=False)
        return plan._replace(recipe=replace(plan.recipe, name=recipe or "taught"))

    plan = plan_for(poses)
    framed = frame_dataset(data, plan.framer)
    if poses is None and not recipe:
        plan = plan_for(are_directions(data) or pose_separates(framed))
    return framed, plan
