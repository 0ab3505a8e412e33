"""Training on captured examples: first a trial that gives an honest score, then on all of them."""

from dataclasses import replace
from threading import Event
from typing import NamedTuple

from facepose.datasets import Dataset, as_dataset, folds_by_person, last_stretch
from facepose.evaluation.scoring import Evaluation, score
from facepose.files import PathLike
from facepose.inference.framed import Framed, frame_dataset
from facepose.inference.model import Model
from facepose.training.fitting import Watch, check_usable, fit
from facepose.training.planning import Plan, make_plan

_PARTS = 5  # the trial keeps one back


class Taught(NamedTuple):
    """`model` has learned every example. `evaluation` scores a trial model on examples that were
    kept from it, and is None if there were too few different ones."""

    model: Model
    evaluation: Evaluation | None


def teach(
    data: Dataset | PathLike,
    recipe: str | None = None,
    *,
    seed: int = 0,
    watch: Watch | None = None,
    stop: Event | None = None,
) -> Taught:
    """Learn from examples in the order of their capture; by default on `webcam`'s features.

    `watch` follows the training of the model that is returned. Setting `stop` ends it early.
    """
    framed, plan = prepare(as_dataset(data), recipe)
    evaluation = trial_score(framed, plan, seed, stop=stop)
    return Taught(fit(framed, plan, seed=seed, watch=watch, stop=stop), evaluation)


def prepare(data: Dataset, recipe: str | None = None) -> tuple[Framed, Plan]:
    """Read the pictures once, for the trial and for the model."""
    # A camera that stands to one side does not see left as the mirror image of right.
    plan = make_plan(data, recipe, None if recipe else "webcam", mirror=False)
    plan = plan._replace(recipe=replace(plan.recipe, name=recipe or "taught"))
    return frame_dataset(data, plan.framer), plan


def trial_score(
    framed: Framed,
    plan: Plan,
    seed: int = 0,
    watch: Watch | None = None,
    stop: Event | None = None,
) -> Evaluation | None:
    """Train on most of the examples and score the rest, less any copies of those trained on."""
    check_usable(framed, [])
    distinct = {(s.fingerprint, s.example.label): s.example for s in reversed(framed.usable)}
    training, kept_back = _split(framed.only(distinct.values()).dataset, seed)
    found = (shown.example for shown in framed.only(kept_back.examples).shown if shown.found)
    if not (held := framed.only(found)).shown:
        return None
    trial = fit(framed.only(training.examples), plan, seed=seed, watch=watch, stop=stop)
    evaluation = score(trial, [held])
    unseen = tuple(answer for answer in evaluation.answers if not answer.trained_on)
    if not unseen or (stop and stop.is_set()):
        return None
    # Captured frames name nobody, and show one person throughout.
    people_seen = evaluation.people_seen if framed.dataset.people else True
    return replace(evaluation, answers=unseen, people_seen=people_seen)


def _split(data: Dataset, seed: int) -> tuple[Dataset, Dataset]:
    """Keep back other people where five or more are named, or else the end of each class.

    A random choice would flatter the model, because neighbouring frames are nearly the same.
    """
    if len(data.people) >= _PARTS and all(example.person for example in data.examples):
        training, held = folds_by_person(data, _PARTS, seed)[0]
        if {example.label for example in training.examples}.issuperset(data.classes):
            return training, held
    return last_stretch(data, 1 / _PARTS)
