"""A network as the plain values that a model file holds."""

from typing import Any

import numpy as np

from facepose.nn import Array, Network, describe, layer_from
from facepose.results import INPUT_SHAPE

MAX_LAYERS = 64
# Far above any that training gives. Larger ones overflow into answers that are not numbers.
MAX_WEIGHT = 1e12


def describe_network(network: Network) -> list[dict[str, Any]]:
    return [describe(layer) for layer in network.layers]


def read_network(described: list[dict[str, Any]], weights: Array) -> Network:
    require(
        weights.dtype.kind == "f" and np.isfinite(weights).all(),
        "its weights are not all numbers (NaN)",
    )
    require(float(np.abs(weights).max(initial=0)) < MAX_WEIGHT, "its weights are too large")
    require(0 < len(described) <= MAX_LAYERS, f"it must have 1 to {MAX_LAYERS} layers")
    layers = [layer_from(settings) for settings in described]
    return Network((*INPUT_SHAPE, 1), layers, np.asarray(weights, np.float32))


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)
