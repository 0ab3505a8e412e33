"""facepose's side of the tasks that are timed inside a process."""

from collections.abc import Callable

import numpy as np

import facepose
from facepose import nn
from facepose.control.settings import Settings
from facepose.control.steering import Steering
from facepose.threads import one_thread
from scripts.benchmark import tasks
from scripts.benchmark.tasks import Timing, timed


def track(path: str) -> dict[str, Timing]:
    facepose.Tracker().update(tasks.clip(path)[0])
    tracker = facepose.Tracker()
    return _each_frame(path, lambda frame, time: bool(tracker.update(frame, time).face))


def control(path: str) -> dict[str, Timing]:
    facepose.Tracker().update(tasks.clip(path)[0])
    steering = Steering(facepose.load(), Settings(pointer_on=True))
    return _each_frame(path, lambda frame, time: bool(steering.update(frame, time)[0].face))


def still(path: str) -> dict[str, Timing]:
    model = facepose.load()
    model.predict(tasks.clip(path)[0])
    return _each_frame(path, lambda frame, _: bool(model.predict(frame)), every=4)


def _each_frame(
    path: str, sees: Callable[[tasks.Frames, float], bool], every: int = 1
) -> dict[str, Timing]:
    frames = tasks.clip(path)[::every]
    count, faces = len(frames), len(frames) * tasks.faces_in(path)
    return tasks.finding(lambda: sum(sees(f, i / 30) for i, f in enumerate(frames)), count, faces)


def several(path: str) -> dict[str, Timing]:
    frames, model = tasks.clip(path), facepose.load()

    def rows(count: int) -> int:
        return len(list(facepose.track(((f, i / 30) for i, f in enumerate(frames[:count])), model)))

    rows(30)
    return tasks.finding(lambda: rows(len(frames)), len(frames), len(frames) * tasks.faces_in(path))


def groups(path: str) -> dict[str, Timing]:
    photos, model = tasks.groups(path), facepose.load()
    return tasks.finding(
        lambda: sum(min(len(model.predict(photo)), faces) for photo, faces in photos),
        len(photos),
        sum(faces for _, faces in photos),
    )


def _train(layers: list[nn.Layer], training: nn.Training) -> Timing:
    x, y = tasks.examples(1024)
    examples = nn.FixedExamples(x.reshape(-1, 30, 32, 1), np.eye(4, dtype=np.float32)[y])
    network = nn.Network.initialised((30, 32, 1), [*layers, nn.Dense(4, "linear")])
    return timed(lambda: nn.Trainer(network, training).fit(examples), training.epochs * len(x))


def dense(cells: list[tuple[int, int]] = tasks.DENSE) -> dict[str, Timing]:
    optimiser = nn.GradientDescent(tasks.RATE, tasks.MOMENTUM)
    return {
        f"{hidden} units, batch {batch}": _train(
            [nn.Dense(hidden)],
            nn.Training(tasks.epochs_for(batch), batch, nn.cross_entropy, optimiser),
        )
        for hidden, batch in cells
    }


_LARGE = [(hidden, batch) for hidden, batch in tasks.DENSE if batch > 100 and hidden > 10]


def large_batches() -> dict[str, Timing]:
    return dense(_LARGE)


def products() -> dict[str, Timing]:
    """What no trainer can do without: the first layer's forward and backward matrix products."""

    def timing(hidden: int, batch: int) -> Timing:
        x, epochs = tasks.examples(1024)[0], tasks.epochs_for(batch)
        w, delta = np.ones((960, hidden), np.float32), np.ones((batch, hidden), np.float32)
        batches = np.split(x, len(x) // batch) * epochs
        with one_thread:
            return timed(lambda: [(b @ w, b.T @ delta)[0][0, 0] for b in batches], epochs * len(x))

    return {f"{hidden} units, batch {batch}": timing(hidden, batch) for hidden, batch in _LARGE}


def convolutional() -> dict[str, Timing]:
    layers: list[nn.Layer] = [
        *(
            nn.Convolution(n, "relu", size, step, batch_norm=True)
            for n, size, step in tasks.FILTERS
        ),
        nn.Dense(64, "relu", batch_norm=True),
    ]
    return {
        "": _train(layers, nn.Training(4, 32, nn.cross_entropy, nn.Adam(), threads=tasks.THREADS))
    }


if __name__ == "__main__":
    tasks.answer(
        track=track,
        control=control,
        groups=groups,
        several=several,
        still=still,
        dense=dense,
        large_batches=large_batches,
        products=products,
        convolutional=convolutional,
    )
