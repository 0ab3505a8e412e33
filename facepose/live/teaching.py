"""Training on captured examples, with an honest score."""

from dataclasses import replace
from threading import Event
from typing import NamedTuple

from facepose.datasets import Dataset, folds_by_person, last_stretch
from facepose.evaluation.scoring import Evaluation, evaluate
from facepose.inference.model import Model
from facepose.training.fitting import Watch, train

_PARTS = 5  # one is kept back for the score


class Taught(NamedTuple):
    """`evaluation` is on examples that were kept back, or None if there were too few."""

    model: Model
    evaluation: Evaluation | None


def teach(
    data: Dataset,
    recipe: str | None = None,
    *,
    seed: int = 0,
    watch: Watch | None = None,
    stop: Event | None = None,
) -> Taught:
    """Learn from examples in the order of their capture; by default on `webcam`'s features.

    Neighbouring frames are near copies, so the score is on the last stretch of each class, or on
    other people where the data names five or more.
    """
    strangers = len(data.people) >= _PARTS and all(example.person for example in data.examples)
    training, held = last_stretch(data, 1 / _PARTS)
    if strangers:
        by_person = folds_by_person(data, _PARTS, seed)[0]
        if len({example.label for example in by_person[0].examples}) == len(data.classes):
            training, held = by_person
    start = None if recipe else "webcam"
    # A camera that stands to one side does not see left as the mirror image of right.
    model = train(training, recipe, start=start, seed=seed, watch=watch, stop=stop, mirror=False)
    model = replace(model, name=recipe or "taught")
    if not held.examples:
        return Taught(model, None)
    evaluation = evaluate(model, held)
    return Taught(model, evaluation if data.people else replace(evaluation, people_seen=True))
