"""The network that training starts from: a new one, or another model's with new outputs."""

from facepose import nn
from facepose.errors import FaceposeError
from facepose.imaging.window import INPUT_SHAPE
from facepose.recognition import directions
from facepose.recognition.examples import mirror_twins
from facepose.recognition.model import Model
from facepose.recognition.recipes import Recipe


def new_network(recipe: Recipe, classes: tuple[str, ...], seed: int) -> nn.Network:
    layers = recipe.layers(len(classes))
    if recipe.tied:
        if not (twins := mirror_twins(classes)):
            raise FaceposeError("tied weights need classes that are directions, in mirror pairs")
        layers = nn.mirrored(layers, twins)
    return nn.Network.initialised((*INPUT_SHAPE, 1), layers, seed)


def borrowed_network(
    start: Model, recipe: Recipe, classes: tuple[str, ...], seed: int
) -> nn.Network:
    """A copy of `start` that answers `classes`, and still knows those that it knew."""
    if recipe.tied:
        raise FaceposeError("tied weights cannot start from another model")
    layers = [*start.network.layers[:-1], recipe.output_layer(len(classes))]
    network = nn.Network.initialised(start.network.input_shape, layers, seed)
    kept = start.network.part(0, -1).weights
    network.weights[: len(kept)] = kept
    w, bias = network.parameters[-1]
    w *= 0.1
    old_w, old_bias = start.network.parameters[-1]
    if start.readout == "angles":
        old_w, old_bias = _direction_outputs(old_w, old_bias)
    if set(classes) <= set(start.classes):
        columns = [start.classes.index(name) for name in classes]
        w[:], bias[:] = old_w[:, columns], old_bias[columns]
    return network


def frozen_layers(network: nn.Network) -> int:
    """A borrowed network's convolutions stay as they are: a few examples would only spoil them."""
    return sum(isinstance(layer, nn.Convolution) for layer in network.layers)


def _direction_outputs(w: nn.Array, bias: nn.Array) -> tuple[nn.Array, nn.Array]:
    """An output for each direction, from those for yaw and pitch. Softened, to leave room."""
    per_degree, level = directions.linear_standings()
    slopes = directions.DEGREES * per_degree
    return 0.4 * w[:, :2] @ slopes, 0.4 * (bias[:2] @ slopes + level)
