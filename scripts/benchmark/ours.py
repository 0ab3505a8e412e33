"""facepose's side of the tasks that are timed inside a process."""

import numpy as np
from threadpoolctl import threadpool_limits

import facepose
from facepose import nn
from scripts.benchmark import tasks
from scripts.benchmark.tasks import Timing, timed


def track(path: str) -> dict[str, Timing]:
    frames, model = tasks.clip(path), facepose.load()
    facepose.Tracker(model).update(frames[0])
    tracker = facepose.Tracker(model)
    return {
        "": timed(lambda: [tracker.update(f, i / 30) for i, f in enumerate(frames)], len(frames))
    }


def still(path: str) -> dict[str, Timing]:
    frames, model = tasks.clip(path)[::4], facepose.load()
    model.predict(frames[0])
    return {"": timed(lambda: [model.predict(frame) for frame in frames], len(frames))}


def _train(layers: list[nn.Layer], training: nn.Training) -> Timing:
    x, y = tasks.examples(1024)
    examples = nn.FixedExamples(x.reshape(-1, 30, 32, 1), np.eye(4, dtype=np.float32)[y])
    network = nn.Network.initialised((30, 32, 1), [*layers, nn.Dense(4, "linear")])
    with threadpool_limits(tasks.THREADS):
        return timed(lambda: nn.Trainer(network, training).fit(examples), training.epochs * len(x))


def dense() -> dict[str, Timing]:
    optimiser = nn.GradientDescent(tasks.RATE, tasks.MOMENTUM)
    return {
        f"{hidden} units, batch {batch}": _train(
            [nn.Dense(hidden)],
            nn.Training(tasks.epochs_for(batch), batch, nn.cross_entropy, optimiser),
        )
        for hidden, batch in tasks.DENSE
    }


def convolutional() -> dict[str, Timing]:
    layers: list[nn.Layer] = [
        *(
            nn.Convolution(n, "relu", size, step, batch_norm=True)
            for n, size, step in tasks.FILTERS
        ),
        nn.Dense(64, "relu", batch_norm=True),
    ]
    return {"": _train(layers, nn.Training(4, 32, nn.cross_entropy, nn.Adam()))}


if __name__ == "__main__":
    tasks.answer(track=track, still=still, dense=dense, convolutional=convolutional)
