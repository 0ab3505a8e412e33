"""PyTorch on the CPU, with fused optimisers and channels last."""

from typing import Any

import torch
from torch import nn

from scripts.benchmark import tasks
from scripts.benchmark.tasks import Timing, timed


def _train(network: Any, optimiser: Any, shape: tuple[int, ...], batch: int, epochs: int) -> Timing:
    x, y = map(torch.from_numpy, tasks.examples(1024))
    x = x.reshape(-1, *shape)

    def fit(epochs: int) -> None:
        for _ in range(epochs):
            order = torch.randperm(len(x))
            for inputs, labels in zip(x[order].split(batch), y[order].split(batch), strict=True):
                optimiser.zero_grad()
                nn.functional.cross_entropy(network(inputs), labels).backward()
                optimiser.step()

    torch.set_num_threads(tasks.THREADS)
    fit(batch > 1)  # to warm up
    return timed(lambda: fit(epochs), epochs * len(x))


def dense() -> dict[str, Timing]:
    timings = {}
    for hidden, batch in tasks.DENSE:
        network = nn.Sequential(nn.Linear(960, hidden), nn.Sigmoid(), nn.Linear(hidden, 4))
        optimiser = torch.optim.SGD(network.parameters(), tasks.RATE, tasks.MOMENTUM, fused=True)
        name = f"{hidden} units, batch {batch}"
        timings[name] = _train(network, optimiser, (960,), batch, tasks.epochs_for(batch))
    return timings


def convolutional() -> dict[str, Timing]:
    layers, channels = [], 1
    for units, size, stride in tasks.FILTERS:
        convolution = nn.Conv2d(channels, units, size, stride, size // 2, bias=False)
        layers += [convolution, nn.BatchNorm2d(units), nn.ReLU(inplace=True)]
        channels = units
    layers += [nn.Flatten(), nn.Linear(16 * channels, 64), nn.BatchNorm1d(64), nn.ReLU()]
    network = nn.Sequential(*layers, nn.Linear(64, 4)).to(memory_format=torch.channels_last)
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    return {"": _train(network, optimiser, (1, 30, 32), 32, 4)}


if __name__ == "__main__":
    tasks.answer(dense=dense, convolutional=convolutional)
