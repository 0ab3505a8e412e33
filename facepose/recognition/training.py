"""Training a model on a data set."""

import math
from collections.abc import Callable, Collection
from dataclasses import replace
from threading import Event
from typing import Any, NamedTuple

import numpy as np

from facepose import nn
from facepose.datasets import Dataset
from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.imaging.preparation import Preparation
from facepose.recognition.examples import FeatureExamples, WindowExamples
from facepose.recognition.face import NO_FACE, UNSURE
from facepose.recognition.model import Model, Provenance, load
from facepose.recognition.recipes import Recipe, chosen_recipe
from facepose.recognition.starting import borrowed_network, frozen_layers, new_network
from facepose.recognition.threads import one_thread
from facepose.recognition.windows import Windows, read_windows, suited_framing

MAX_CLASSES = 1000
_SNAPSHOT_BYTES = 32 * 2**20
_FOLDING_SAMPLE = 512


class Progress(NamedTuple):
    epoch: nn.Epoch
    epochs: int
    model: Callable[[], Model]  # as it stands now


Watch = Callable[[Progress], object]


class Plan(NamedTuple):
    recipe: Recipe
    preparation: Preparation
    start: Model | None


def train(
    data: Dataset,
    recipe: Recipe | str | None = None,
    *,
    start: Model | PathLike | None = None,
    validate: Dataset | None = None,
    seed: int = 0,
    snapshots: Collection[int] | None = None,
    watch: Watch | None = None,
    stop: Event | None = None,
    progress: bool = False,
    **changes: Any,
) -> Model:
    """Train by `recipe`, with `changes` to its fields, such as `hidden=30` or `framing="picture"`.

    `start` is a model to start from. With `validate`, the weights that score best on it are kept.
    `snapshots` are the epochs whose weights to keep. Setting `stop` ends training early.
    """
    plan = make_plan(data, recipe, start, changes)
    windows = read_windows(data, plan.preparation, progress)
    held = read_windows(validate, plan.preparation, progress) if validate else None
    return fit(windows, plan, held, seed, snapshots, watch, stop, progress)


def make_plan(
    data: Dataset,
    recipe: Recipe | str | None,
    start: Model | PathLike | None,
    changes: dict[str, Any],
) -> Plan:
    _check_classes(data)
    chosen = chosen_recipe(recipe, start is not None).changed(**changes)
    if start is None:
        framing = suited_framing(data, chosen.framing, insist="framing" in changes)
        return Plan(chosen, Preparation(framing, chosen.contrast, chosen.facetrain), None)
    start = start if isinstance(start, Model) else load(start)
    if "hidden" in changes or "facetrain" in changes or (chosen.slopes and start.finder):
        raise FaceposeError(f"hidden, slopes and facetrain cannot be set on top of {start.name}")
    wanted = changes.get("framing", start.preparation.framing)
    framing = suited_framing(data, wanted, insist="framing" in changes)
    return Plan(chosen, replace(start.preparation, framing=framing), start)


def fit(
    windows: Windows,
    plan: Plan,
    held: Windows | None = None,
    seed: int = 0,
    snapshots: Collection[int] | None = None,
    watch: Watch | None = None,
    stop: Event | None = None,
    progress: bool = False,
) -> Model:
    """`train`, on pictures that have been read already."""
    recipe, classes = plan.recipe, windows.dataset.classes
    _check_usable(windows, held)
    pictures = WindowExamples(windows, classes, recipe)
    examples: nn.Examples = nn.Nudged(pictures) if recipe.slopes else pictures
    if plan.start:
        network = borrowed_network(plan.start, recipe, classes, seed)
        frozen = 0 if recipe.slopes else frozen_layers(network)
    else:
        network, frozen = new_network(recipe, classes, seed), 0
    rng = np.random.default_rng(seed)
    sample = pictures.take(rng.integers(len(pictures), size=_FOLDING_SAMPLE), rng)[0]
    shell = Model(
        network,
        classes,
        plan.preparation,
        "units" if recipe.error == "squared" else "softmax",
        recipe.name,
        provenance=_provenance(windows, held, plan.start),
        left_out=windows.dataset.skipped + (held.dataset.skipped if held else ()),
    )

    def model_now() -> Model:
        return replace(shell, network=nn.untied(network).folded(sample))

    epochs = recipe.epochs_for(len(examples))
    wanted = _usual_snapshots(epochs, network) if snapshots is None else snapshots
    kept: dict[int, nn.Array] = {}
    bar = _progress_bar(epochs) if progress else None

    def after_epoch(epoch: nn.Epoch) -> None:
        if epoch.number in wanted:
            kept[epoch.number] = model_now().network.weights.clip(-6e4, 6e4).astype(np.float16)
        if watch:
            watch(Progress(epoch, epochs, model_now))
        if bar:
            bar.set_postfix_str(f"error {epoch.error:.4f}", refresh=False)
            bar.update()

    validate = (lambda _: 1 - held.accuracy(model_now())) if held else None
    with one_thread:  # A seed's result then does not depend on the number of cores.
        if frozen:
            examples = FeatureExamples(examples, network.part(0, frozen), seed)
        learner = recipe.learner(network.part(frozen), epochs, seed)
        try:
            history = learner.fit(examples, validate, after_epoch, stop)
        finally:
            if bar:
                bar.close()
    return replace(model_now(), history=tuple(history), snapshots=kept)


def _progress_bar(epochs: int) -> Any:
    from tqdm import tqdm

    return tqdm(desc="training", total=epochs, unit="epoch", leave=False, mininterval=0.25)


def _usual_snapshots(epochs: int, network: nn.Network) -> set[int]:
    """1, 2, 3, 5, 10, 20 and so on, and the last; fewer for a very large network."""
    scales = (10**power for power in range(math.ceil(math.log10(epochs + 1))))
    steps = [step * scale for scale in scales for step in (1, 2, 3, 5) if step * scale < epochs]
    return {epochs, *steps[:: math.ceil(16 * 2 * network.weights.size / _SNAPSHOT_BYTES)]}


def _provenance(windows: Windows, held: Windows | None, start: Model | None) -> Provenance:
    earlier = start.provenance if start else Provenance()
    examples = windows.dataset.examples + (held.dataset.examples if held else ())
    people = {example.person or "" for example in examples}.union(earlier.people)
    fingerprints = earlier.fingerprints.union(windows.fingerprints.tolist())
    return Provenance(tuple(sorted(people)), fingerprints, windows.dataset.synthetic)


def _check_classes(data: Dataset) -> None:
    if len(data.classes) < 2:
        only = f"only one class, {data.classes[0]}" if data.classes else "no examples"
        raise FaceposeError(f"{data.name}: has {only}; training needs two classes or more")
    if len(data.classes) > MAX_CLASSES:
        raise FaceposeError(f"{data.name}: has more classes than the limit of {MAX_CLASSES}")
    for name in {NO_FACE, UNSURE}.intersection(data.classes):
        raise FaceposeError(f"{data.name}: has a class {name}, which is an answer of the tracker's")


def _check_usable(windows: Windows, held: Windows | None) -> None:
    present = {example.label for example in windows.dataset.examples}
    for label in windows.dataset.classes:
        if label not in present:
            _refuse(windows.dataset, f"has no usable example of {label}")
    if held and not held.dataset.examples:
        _refuse(held.dataset, "has no usable example")


def _refuse(data: Dataset, problem: str) -> None:
    if not data.skipped:
        raise FaceposeError(f"{data.name}: {problem}")
    last = data.skipped[-1]
    hint = "; --framing picture takes the whole picture" if last.harmless else ""
    raise FaceposeError(f"{data.name}: {problem} ({last.name}: {last.reason}){hint}")
