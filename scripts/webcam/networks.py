"""The two networks in PyTorch: their layers, their errors, and their copies in our own form."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from facepose import nn
from facepose.detection.outputs import FINDER_OUTPUTS, POSE_OUTPUTS, ROTATION_OUTPUTS
from facepose.results import INPUT_SHAPE

Tensor = Any
Named = dict[str, Tensor]


def finder_error(given: Named, wanted: Named) -> Tensor:
    """Focal loss on being a face, and a smooth absolute error on the box."""
    doubt = (given["face"].sigmoid() - wanted["face"]).abs()
    face = _cross_entropy(given, wanted) * doubt**1.5
    box = _box_error(given, wanted, x=0.25, y=0.25, height=0.7, lean=0.25)
    return (face + box).sum() / len(face)


def pose_error(given: Named, wanted: Named) -> Tensor:
    """The distance between the rotation matrices, cross-entropy, and the error of the box."""
    six, true_six = (
        torch.stack([n[name] for name in ROTATION_OUTPUTS], 1) for n in (given, wanted)
    )
    turn = _softened((_matrices(six) - _matrices(true_six)).square().sum(1), 0.05)
    turn = turn + 0.25 * (six - true_six).square().sum(1)  # This keeps the vectors near length 1.
    face = _cross_entropy(given, wanted) * (2.5 - 1.0 * wanted["face"])
    box = _box_error(given, wanted, x=0.5, y=0.5, height=0.4, width=0.1)
    return (5 * wanted["posed"] * turn + face + box).mean()


class Design(NamedTuple):
    """`hidden` layers are batch-normalised in training. `start` gives output biases by name."""

    hidden: tuple[nn.Dense, ...]
    outputs: Collection[str]
    start: dict[str, float]
    error: Callable[[Named, Named], Tensor]

    def untrained(self) -> Any:
        """Takes (count, 1, rows, columns). A dense layer is a convolution as large as its input."""
        layers, shapes = [], self._plain().shapes
        for layer, shape in zip(self.hidden, shapes, strict=False):
            if isinstance(layer, nn.Convolution):
                sizes: tuple[Any, ...] = layer.size, layer.stride, layer.size // 2
            else:
                sizes = (shape[:2],)
            layers += [
                torch.nn.Conv2d(shape[-1], layer.units, *sizes, bias=False),
                torch.nn.BatchNorm2d(layer.units, momentum=0.02),
                torch.nn.ReLU(inplace=True),
            ]
        last = torch.nn.Conv2d(self.hidden[-1].units, len(self.outputs), 1)
        last.weight.data *= 0.1
        last.bias.data = torch.tensor([self.start.get(name, 0.0) for name in self.outputs])
        return torch.nn.Sequential(*layers, last).to(memory_format=torch.channels_last)

    def run(self, network: Any, inputs: nn.Array) -> Named:
        outputs = network(torch.from_numpy(inputs).permute(0, 3, 1, 2))
        return dict(zip(self.outputs, outputs.squeeze((2, 3)).unbind(1), strict=True))

    def ours(self, network: Any) -> nn.Network:
        """A copy in NumPy, with the batch normalisation folded into the weights."""
        parts = []
        for convolution, norm in zip(network[:-1:3], network[1::3], strict=True):
            gain = norm.weight / (norm.running_var + norm.eps).sqrt()
            parts += [
                convolution.weight.permute(2, 3, 1, 0) * gain,
                norm.bias - norm.running_mean * gain,
            ]
        parts += [network[-1].weight.permute(2, 3, 1, 0), network[-1].bias]
        flat = [part.detach().numpy().ravel() for part in parts]
        return self._plain().with_weights(np.concatenate(flat))

    def _plain(self) -> nn.Network:
        kind, count = type(self.hidden[-1]), len(self.outputs)
        last = (
            nn.Convolution(count, "linear", 1)
            if kind is nn.Convolution
            else nn.Dense(count, "linear")
        )
        return nn.Network((*INPUT_SHAPE, 1), [*self.hidden, last])


def _convolutions(*settings: tuple[int, int, int]) -> tuple[nn.Dense, ...]:
    return tuple(nn.Convolution(units, "relu", size, stride) for units, size, stride in settings)


DESIGNS = {
    "finder": Design(
        _convolutions((32, 7, 4), (48, 3, 2), (32, 3, 1), (32, 3, 1), (32, 1, 1)),
        FINDER_OUTPUTS,
        {"face": -4.0},
        finder_error,
    ),
    "pose": Design(
        (
            *_convolutions((32, 5, 2), (48, 3, 2), (64, 3, 1), (96, 3, 2), (96, 3, 1)),
            nn.Dense(128, "relu"),
        ),
        POSE_OUTPUTS,
        {"nose z": 1.0, "crown y": 1.0},
        pose_error,
    ),
}


def _cross_entropy(given: Named, wanted: Named) -> Tensor:
    error = functional.binary_cross_entropy_with_logits(
        given["face"], wanted["face"], reduction="none"
    )
    return wanted["judged"] * error


def _box_error(given: Named, wanted: Named, **weights: float) -> Tensor:
    errors = (w * _softened((given[n] - wanted[n]).square(), 0.1) for n, w in weights.items())
    return wanted["placed"] * sum(errors)


def _softened(square: Tensor, softness: float) -> Tensor:
    """Like the square for errors under `softness`, and like its root for larger ones."""
    return (square + softness**2).sqrt() - softness


def _matrices(six: Tensor) -> Tensor:
    nose = functional.normalize(six[:, :3])
    crown = functional.normalize(six[:, 3:] - (six[:, 3:] * nose).sum(1, keepdim=True) * nose)
    return torch.cat([nose, crown, torch.linalg.cross(crown, nose)], 1)
