"""A network as the plain values that a model file holds."""

from typing import Any

import numpy as np

from facepose.errors import FaceposeError
from facepose.nn import Array, Convolution, Dense, Network
from facepose.nn.activations import ACTIVATIONS
from facepose.results import INPUT_SHAPE

MAX_UNITS, MAX_FILTERS, MAX_FILTER_SIZE, MAX_LAYERS = 10_000, 512, 15, 64
# Far above any that training gives. Larger ones overflow into answers that are not numbers.
MAX_WEIGHT = 1e12


def describe_network(network: Network) -> list[dict[str, Any]]:
    described = []
    for layer in network.layers:
        if not isinstance(layer, Dense) or layer.batch_norm:
            raise FaceposeError(f"a model file cannot hold the layer {layer}")
        described.append({"kind": "dense", "units": layer.units, "activation": layer.activation})
        if isinstance(layer, Convolution):
            described[-1].update(kind="convolution", size=layer.size, stride=layer.stride)
    return described


def read_network(described: list[dict[str, Any]], weights: Array) -> Network:
    require(
        weights.dtype.kind == "f" and np.isfinite(weights).all(),
        "its weights are not all numbers (NaN)",
    )
    require(float(np.abs(weights).max(initial=0)) < MAX_WEIGHT, "its weights are too large")
    require(0 < len(described) <= MAX_LAYERS, f"it must have 1 to {MAX_LAYERS} layers")
    layers = [_layer(**settings) for settings in described]
    return Network((*INPUT_SHAPE, 1), layers, np.asarray(weights, np.float32))


def _layer(kind: str, units: int, activation: Any, size: int = 1, stride: int = 1) -> Dense:
    require(
        activation in ACTIVATIONS and kind in ("dense", "convolution"),
        "a layer is of an unknown kind",
    )
    most = MAX_UNITS if kind == "dense" else MAX_FILTERS
    require(units in range(1, most + 1), f"a {kind} layer must have 1 to {most} units")
    odd = range(1, MAX_FILTER_SIZE + 1, 2)
    require(
        size in odd and stride in range(1, MAX_FILTER_SIZE + 1), "a filter has an impossible size"
    )
    return (
        Dense(units, activation)
        if kind == "dense"
        else Convolution(units, activation, size, stride)
    )


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)
