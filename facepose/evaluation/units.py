"""Single hidden units: a picture of each, what it feeds, and what excites it."""

from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from facepose.nn import Array, Convolution, Dense, Network


class Unit(NamedTuple):
    feeds: Array  # its weight into each unit of the next layer
    responses: Array  # to each input


def unit_images(network: Network) -> Array:
    first = network.layers[0]
    shape = (first.size,) * 2 if isinstance(first, Convolution) else network.input_shape[:2]
    return network.parameters[0][0].T.reshape(-1, *shape).copy()


def unit_pictures(network: Network, inputs: Array) -> list[Array]:
    """(units, rows, columns) for every layer.

    The first layer's are its weights. Later units have no weights on pixels, so theirs show how
    the `inputs` that excite them differ from the rest.
    """
    flat = inputs.reshape(len(inputs), -1)
    pictures = [unit_images(network)]
    for layer, below in enumerate(network.forward(inputs)[0][:-1], 1):
        responses = _at_centre(_sums(network, layer, below))
        covariance = (responses - responses.mean(axis=0)).T @ flat / len(flat)
        pictures.append(covariance.reshape(-1, *inputs.shape[1:3]))
    return pictures


def inspect_unit(network: Network, layer: int, unit: int, inputs: Array) -> Unit:
    """`layer` and `unit` count from 0. A filter's figures are taken over all its places."""
    below = network.part(0, layer)(inputs) if layer else inputs
    sums = _sums(network, layer, below)[..., unit].reshape(len(inputs), -1)
    onward = network.parameters[layer + 1][0]
    feeds = onward.reshape(-1, network.shapes[layer + 1][-1], onward.shape[1])[:, unit].sum(axis=0)
    return Unit(feeds, sums.max(axis=1))


def is_filters(network: Network, layer: int) -> bool:
    return isinstance(network.layers[layer], Convolution)


def _sums(network: Network, layer: int, below: Array) -> Array:
    """Weighted sums, not outputs: they still tell inputs apart where a rectifier gives zero."""
    own = network.part(layer, layer + 1)
    linear = replace(cast(Dense, own.layers[0]), activation="linear")
    return Network(own.input_shape, [linear], own.weights)(below)


def _at_centre(outputs: Array) -> Array:
    if outputs.ndim == 2:
        return outputs
    return np.asarray(outputs[:, outputs.shape[1] // 2, outputs.shape[2] // 2])
