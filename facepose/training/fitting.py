"""Training a model on a data set."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache
from statistics import fmean
from threading import Event
from typing import Any, NamedTuple

import numpy as np

from facepose import nn
from facepose.datasets import Dataset, as_dataset
from facepose.errors import FaceposeError
from facepose.evaluation.answers import answers
from facepose.evaluation.scoring import Evaluation
from facepose.files import PathLike
from facepose.inference.framed import Framed, frame_dataset
from facepose.inference.model import Model
from facepose.inference.provenance import Provenance
from facepose.labels import spelt_as
from facepose.progress import progress_bar
from facepose.threads import one_thread
from facepose.training.planning import Plan, make_plan
from facepose.training.recipes import Recipe
from facepose.training.starting import starting_point

Data = Dataset | PathLike
_SNAPSHOT_BYTES = 32 * 2**20


class Progress(NamedTuple):
    epoch: nn.Epoch
    epochs: int
    model: Callable[[], Model]  # as it stands now


Watch = Callable[[Progress], object]


def train(
    data: Data,
    recipe: Recipe | str | None = None,
    *,
    start: Model | PathLike | None = None,
    validate: Data | Sequence[Data] | None = None,
    also_score: Data | Sequence[Data] | None = None,
    seed: int = 0,
    snapshots: Collection[int] | None = None,
    watch: Watch | None = None,
    stop: Event | None = None,
    planned: Callable[[Plan], object] | None = None,
    progress: bool = False,
    **changes: Any,
) -> Model:
    """Train by `recipe`, with `changes` to its fields, such as `hidden=30` or `framing="picture"`.

    `start` is a model to start from; with no recipe, that is `webcam`. The weights that score best
    on `validate` are kept. `also_score` is scored after each epoch too, and chooses nothing.
    `snapshots` are the epochs whose weights to keep. Setting `stop` ends training early.
    `planned` is told the framing and the start before any work is done.
    """
    data = as_dataset(data, part="train")
    plan = make_plan(data, recipe, start, **changes)
    if planned:
        planned(plan)
    framed = frame_dataset(data, plan.framer, progress)
    held = frame_others(validate, "validation", framed, progress)
    watched = frame_others(also_score, "test", framed, progress)
    return fit(framed, plan, held, watched, seed, snapshots, watch, stop, progress)


def frame_others(
    others: Data | Sequence[Data] | None, part: str, like: Framed, progress: bool
) -> list[Framed]:
    """Data sets to score during training, read and framed `like` the training data."""
    several = isinstance(others, Sequence) and not isinstance(others, str)
    listed: Any = others if several else [] if others is None else [others]
    datasets = [as_dataset(one, target=like.dataset.target, part=part) for one in listed]
    return [frame_dataset(dataset, like.framer, progress) for dataset in datasets]


def fit(
    framed: Framed,
    plan: Plan,
    held: Sequence[Framed] = (),
    watched: Sequence[Framed] = (),
    seed: int = 0,
    snapshots: Collection[int] | None = None,
    watch: Watch | None = None,
    stop: Event | None = None,
    progress: bool = False,
) -> Model:
    """`train`, on pictures that have been framed already."""
    check_usable(framed, [*held, *watched])
    with one_thread:
        start = starting_point(plan, framed, seed)
    left_out = tuple(skip for one in (framed, *held, *watched) for skip in one.left_out)
    provenance = _provenance(framed, held, plan)
    shell = Model(
        plan.framer, start.network(), plan.head, plan.recipe.name, provenance, left_out=left_out
    )

    def model_now() -> Model:
        return replace(shell, network=start.network())

    epochs = plan.recipe.epochs_for(len(start.examples))
    wanted = _usual_snapshots(epochs, shell.network) if snapshots is None else snapshots
    kept: dict[int, nn.Array] = {}
    curves: list[list[float]] = []

    def after_epoch(epoch: nn.Epoch) -> None:
        now = cache(model_now)  # Folding batch normalisation away takes a forward pass.
        if epoch.number in wanted:
            kept[epoch.number] = now().network.weights.clip(-6e4, 6e4).astype(np.float16)
        curves.append([_shortfall(now(), [one]) for one in watched])
        if watch:
            watch(Progress(epoch, epochs, model_now))
        advance(1, f"error {epoch.error:.4f}")

    validate = (lambda _: _shortfall(model_now(), held)) if held else None
    # With one BLAS thread, a seed's result does not depend on the number of cores.
    with one_thread, progress_bar("training", epochs, "epochs", progress) as advance:
        learner = start.recipe.learner(start.learning, plan.head.error, epochs, seed)
        history = learner.fit(start.examples, validate, after_epoch, stop)
    names = (one.dataset.name for one in watched)
    scores = dict(zip(names, zip(*curves, strict=True), strict=False))
    return replace(model_now(), history=tuple(history), watched=scores, snapshots=kept)


def _shortfall(model: Model, scored: Sequence[Framed]) -> float:
    """The share of pictures that are wrong or, for angles, their mean error in degrees."""
    given = tuple(answer for framed in scored for answer in answers(model, framed))
    evaluation = Evaluation(given, model.classes)
    errors = evaluation.errors
    return errors.get("rotation", fmean(errors.values())) if errors else 1 - evaluation.accuracy


def _usual_snapshots(epochs: int, network: nn.Network) -> set[int]:
    """1, 2, 3, 5, 10, 20 and so on, and the last; fewer for a very large network."""
    scales = (10**power for power in range(math.ceil(math.log10(epochs + 1))))
    steps = [step * scale for scale in scales for step in (1, 2, 3, 5) if step * scale < epochs]
    return {epochs, *steps[:: math.ceil(16 * 2 * network.weights.size / _SNAPSHOT_BYTES)]}


def _provenance(framed: Framed, held: Sequence[Framed], plan: Plan) -> Provenance:
    earlier, data = plan.start.provenance if plan.start else Provenance(), framed.dataset
    people = {shown.example.person or "" for one in (framed, *held) for shown in one.usable}
    sources = {source for one in (framed, *held) for source in one.sources}
    validated = earlier.validated
    for one in held:
        validated |= one.marks
    return Provenance(
        tuple(sorted(people.union(earlier.people))),
        tuple(sorted(sources.union(earlier.sources))),
        earlier.trained | framed.marks,
        validated,
        data.synthetic,
        data.target,
        cmu_only=data.collection == "cmu" and plan.framer.preparation.framing == "portrait",
    )


def check_usable(framed: Framed, others: Sequence[Framed]) -> None:
    data = framed.dataset
    present = {shown.example.label for shown in framed.usable}
    for label in () if data.angles else data.classes:
        if label not in present:
            _refuse(framed, f"has no usable example of {label}")
    for one in (framed, *others):
        if not one.usable:
            _refuse(one, "has no usable example")
        for label in () if data.angles and one.dataset.angles else one.dataset.classes:
            if not spelt_as(data.classes, label):
                name = one.dataset.name
                raise FaceposeError(f"{name}: has the class {label}, which the training data lacks")


def _refuse(framed: Framed, problem: str) -> None:
    name = framed.dataset.name
    if not framed.left_out:
        raise FaceposeError(f"{name}: {problem}")
    last = framed.left_out[-1]
    hint = "; --framing picture takes the whole picture" if last.harmless else ""
    raise FaceposeError(f"{name}: {problem} ({last.name}: {last.reason}){hint}")
