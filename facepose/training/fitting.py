"""Fitting a model to pictures that have been framed."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache
from statistics import fmean
from threading import Event
from typing import NamedTuple

import numpy as np

from facepose import nn
from facepose.errors import FaceposeError
from facepose.evaluation.answers import answers
from facepose.evaluation.scoring import Evaluation
from facepose.inference.framed import Framed
from facepose.inference.loading import load
from facepose.inference.model import Model
from facepose.inference.provenance import Provenance
from facepose.labels import spelt_as
from facepose.progress import progress_bar
from facepose.threads import one_thread
from facepose.training.planning import Plan
from facepose.training.starting import starting_point

_SNAPSHOT_BYTES = 32 * 2**20


class Progress(NamedTuple):
    epoch: nn.Epoch
    epochs: int
    model: Callable[[], Model]  # as it stands now


Watch = Callable[[Progress], object]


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
    """`held` choose the weights, and `watched` are only scored. The rest is as for `train`."""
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
    if plan.bank:  # It was made from the people whom `webcam` has seen.
        earlier = Provenance(load("webcam").provenance.people)
    people = {shown.example.person or "" for one in (framed, *held) for shown in one.usable}
    sources = {source for one in (framed, *held) for source in one.sources}
    validated = earlier.validated
    for one in held:
        validated |= one.fingerprints
    return Provenance(
        tuple(sorted(people.union(earlier.people))),
        tuple(sorted(sources.union(earlier.sources))),
        earlier.trained | framed.fingerprints,
        validated,
        data.synthetic,
        data.target,
        cmu_only=data.collection == "cmu" and plan.framer.preparation.framing == "portrait",
        borrowed=(earlier.borrowed or plan.start.name) if plan.start else None,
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
