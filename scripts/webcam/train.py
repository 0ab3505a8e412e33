"""Training the two networks side by side, in rounds that each begin by mining their mistakes."""

import multiprocessing
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import Any

import cv2
import numpy as np
import torch

from facepose import nn
from facepose.detection.detector import Detector, Thresholds
from facepose.files import replacing
from facepose.threads import one_thread
from scripts.webcam.examples import Examples
from scripts.webcam.material import Material, Spot, Urn
from scripts.webcam.mining import mine
from scripts.webcam.networks import DESIGNS

BATCH, RATE, DECAY = 128, 0.0012, 0.04
# In a round, for each network. They take about the same time.
STEPS, VIEWS = {"finder": 3300, "pose": 3000}, 5000
_ROUNDS_REMEMBERED, _ECHO_AFTER = 10, 100


def train(work: Path, rounds: int, every: int = 1) -> None:
    """Run those of the `rounds` that `work` does not hold yet. `every` shortens them."""
    for name in DESIGNS:
        if not _checkpoint(work, name).exists():
            torch.manual_seed(0)
            _save(work, name, {"round": 0, "network": DESIGNS[name].untrained().state_dict()})
    with ProcessPoolExecutor(len(DESIGNS), multiprocessing.get_context("spawn")) as pool:
        for number in range(min(_load(work, name)["round"] for name in DESIGNS), rounds):
            one_round = partial(_round, work, detector_in(work), number, rounds, every)
            print(
                f"round {number + 1} of {rounds}:",
                "; ".join(pool.map(one_round, DESIGNS)),
                flush=True,
            )


def detector_in(work: Path) -> Detector:
    """The networks as they stand, with no thresholds chosen yet."""
    finder, pose = (DESIGNS[name].ours(_network(name, _load(work, name))) for name in DESIGNS)
    return Detector(finder, pose, Thresholds(0, 0, 0, 0))


def _round(work: Path, detector: Detector, number: int, rounds: int, every: int, name: str) -> str:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    design, saved, began = DESIGNS[name], _load(work, name), monotonic()
    material, rng = Material(work), np.random.default_rng([number, len(name)])
    network, steps, errors = _network(name, saved), max(STEPS[name] // every**2, 2), []
    optimiser = _optimiser(network)
    if "optimiser" in saved:
        optimiser.load_state_dict(saved["optimiser"])
    with one_thread:
        np.save(
            work / f"mistakes-{number}-{name}.npy",
            mine(material, detector, max(VIEWS // every**2, 8), rng),
        )
        examples = Examples(material, _mistakes(work, number, name), rng)
        batches = _echoed(partial(getattr(examples, f"for_{name}"), BATCH), rng)
        for step, (inputs, targets) in enumerate(islice(batches, steps)):
            wanted = {key: torch.from_numpy(targets[key].copy()) for key in targets.dtype.names}
            error = design.error(design.run(network, inputs), wanted)
            for group in optimiser.param_groups:
                group["lr"] = RATE * _schedule((number + step / steps) / rounds)
            optimiser.zero_grad()
            error.backward()
            optimiser.step()
            errors.append(error.item())
    state = {
        "round": number + 1,
        "network": network.state_dict(),
        "optimiser": optimiser.state_dict(),
    }
    _save(work, name, state)
    return f"{name} error {np.mean(errors):.4f} in {monotonic() - began:.0f} s"


def _echoed(make: Callable[[], Any], rng: np.random.Generator) -> Iterator[Any]:
    """Data echoing: a batch costs as much to make as to learn from, so each is used twice."""
    waiting = []
    while True:
        waiting.append(make())
        yield waiting[-1]
        if len(waiting) > _ECHO_AFTER:
            yield waiting.pop(rng.integers(_ECHO_AFTER // 2))


def _schedule(done: float) -> float:
    """A short warm-up, then a straight line down to 0."""
    return min(100 * done + 0.01, 1 - done)


def _mistakes(work: Path, number: int, name: str) -> Urn[tuple[int, Spot]]:
    """Those of the last few rounds. Hard ones come up more often, but only up to a limit, since
    some are faces that have no label."""
    files = [work / f"mistakes-{number}-{name}.npy"]
    for earlier in range(max(number - _ROUNDS_REMEMBERED, 0), number):
        files += sorted(work.glob(f"mistakes-{earlier}-*.npy"))
    rows = np.concatenate([np.load(file) for file in files])
    finder, pose = nn.sigmoid(rows[:, 5:]).T
    odds = finder.clip(max=0.4) if name == "finder" else 0.01 + pose.clip(max=0.15)
    return Urn([(int(scene), Spot(*spot)) for scene, *spot in rows[:, :5].tolist()], odds)


def _optimiser(network: Any) -> Any:
    matrices, others = (
        [p for p in network.parameters() if (p.ndim > 1) == kind] for kind in (1, 0)
    )
    groups = [{"params": matrices}, {"params": others, "weight_decay": 0}]
    return torch.optim.AdamW(groups, RATE, (0.9, 0.98), weight_decay=DECAY, fused=True)


def _network(name: str, saved: dict[str, Any]) -> Any:
    network = DESIGNS[name].untrained()
    network.load_state_dict(saved["network"])
    return network


def _checkpoint(work: Path, name: str) -> Path:
    return work / f"{name}.pt"


def _load(work: Path, name: str) -> Any:
    return torch.load(_checkpoint(work, name))


def _save(work: Path, name: str, state: dict[str, Any]) -> None:
    with replacing(_checkpoint(work, name)) as scratch:
        torch.save(state, scratch)
