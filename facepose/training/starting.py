"""The network that training starts from: a new one, or another model's with new outputs."""

from facepose import nn
from facepose.errors import FaceposeError
from facepose.inference.heads import Head
from facepose.inference.model import Model
from facepose.labels import mirror_twins
from facepose.results import INPUT_SHAPE
from facepose.training.recipes import Recipe


def new_network(recipe: Recipe, head: Head, seed: int) -> nn.Network:
    layers = [*recipe.hidden_layers(), head.output_layer()]
    if recipe.tied:
        if not (twins := mirror_twins(head.outputs)):
            raise FaceposeError("tied weights need classes that are directions, in mirror pairs")
        layers = nn.mirrored(layers, twins)
    network = nn.Network.initialised((*INPUT_SHAPE, 1), layers, seed)
    first = next(i for i, parameters in enumerate(network.parameters) if parameters)
    if not recipe.contrast and first < len(layers) - 1 and _can_die(layers[first]):
        # Plain pixels are all positive, so a unit whose weights sum below zero would never be on.
        w, bias, *_ = network.parameters[first]
        w -= w.mean(axis=0)
        bias[:] = 1
    return network


def _can_die(layer: nn.Layer) -> bool:
    if not isinstance(layer, nn.Dense) or isinstance(layer, nn.Convolution | nn.Threshold):
        return False
    return not nn.activation(layer.activation).saturates()


def borrowed_network(start: Model, head: Head, seed: int) -> nn.Network:
    """A copy of `start` with `head`'s outputs. If it has them all already, it keeps them."""
    layers = [*start.network.layers[:-1], head.output_layer()]
    network = nn.Network.initialised(start.network.input_shape, layers, seed)
    kept = start.network.part(0, -1).weights
    network.weights[: len(kept)] = kept
    w, bias = network.parameters[-1]
    w *= 0.1
    if set(head.outputs) <= set(start.head.outputs):
        old_w, old_bias = start.network.parameters[-1]
        columns = [start.head.outputs.index(name) for name in head.outputs]
        w[:], bias[:] = old_w[:, columns], old_bias[columns]
    return network


def frozen_layers(network: nn.Network) -> int:
    """A borrowed network's convolutions stay as they are: a few examples would only spoil them."""
    return sum(len(shape) > 1 for shape in network.shapes[1:])
