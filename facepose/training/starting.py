"""The network that training starts from: a new one, or another model's with new outputs."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from facepose import nn
from facepose.detection.outputs import ROTATION_OUTPUTS
from facepose.errors import FaceposeError
from facepose.inference.framed import Framed
from facepose.inference.heads import Head
from facepose.inference.model import Model
from facepose.labels import mirror_twins
from facepose.results import INPUT_SHAPE
from facepose.training.examples import KeptExamples, WindowExamples
from facepose.training.planning import Plan
from facepose.training.recipes import Recipe
from facepose.training.strangers import AtAnyPose, WithStrangers

_FOLDING_SAMPLE = 512
_POSE_UNITS, _POSES = 32, 4000
_FEW_INPUTS = 10  # A layer of six inputs needs larger steps than one of hundreds.


class Start(NamedTuple):
    """`recipe` trains the layers that are `learning` on `examples`, which are their inputs.
    `network` gives a plain copy of the whole as it stands."""

    learning: nn.Network
    examples: nn.Examples
    recipe: Recipe
    network: Callable[[], nn.Network]


def starting_point(plan: Plan, framed: Framed, seed: int) -> Start:
    recipe, head, model = plan.recipe, plan.head, plan.start
    own = WindowExamples(framed, head, recipe)
    pose_classes = plan.poses and plan.framer.preparation.framing == "face" and not head.boundaries
    if model and pose_classes and _gives_rotations(model) and not recipe.slopes:
        return _on_top_of_rotation(model, framed, own, plan, seed)
    windows: nn.Examples = own
    if plan.bank and plan.poses:
        windows = WithStrangers(own, plan.bank, plan.framer.preparation, seed)
    elif plan.bank:
        windows = AtAnyPose(own, framed, plan.bank)
    network = borrowed_network(model, head, seed) if model else new_network(recipe, head, seed)
    rng = np.random.default_rng(seed)
    sample = windows.take(rng.integers(len(windows), size=_FOLDING_SAMPLE), rng)[0]
    examples = nn.Nudged(windows) if recipe.slopes else windows
    if frozen := frozen_layers(network) if model and not recipe.slopes else 0:
        examples = KeptExamples(examples, seed, network.part(0, frozen))
    return Start(network.part(frozen), examples, recipe, lambda: nn.untied(network).folded(sample))


def _gives_rotations(model: Model) -> bool:
    return model.head.outputs[: len(ROTATION_OUTPUTS)] == tuple(ROTATION_OUTPUTS)


def _on_top_of_rotation(
    start: Model, framed: Framed, own: WindowExamples, plan: Plan, seed: int
) -> Start:
    """Classes of poses from `start`'s angles alone. Its hidden units also see hair, walls and
    light, and a few people in one room would teach cues that do not hold for strangers."""
    count, rng = len(ROTATION_OUTPUTS), np.random.default_rng(seed)
    top = [nn.Dense(count, "linear"), nn.Dense(_POSE_UNITS, "relu"), plan.head.output_layer()]
    layers = [*start.network.layers[:-1], *top]
    network = nn.Network.initialised(start.network.input_shape, layers, seed)
    network.part(0, -3).weights[:] = start.network.part(0, -1).weights
    labeller = own.labeller(start.outputs(framed.windows)[:, :count])
    # The new layers get rotations in standard units, which suit one rate whatever the classes.
    middle, unit = labeller.poses.mean(axis=0), 2 * labeller.bandwidth
    (w, bias), (old_w, old_bias) = network.parameters[-3], start.network.parameters[-1]
    w[:], bias[:] = old_w[:, :count] / unit, (old_bias[:count] - middle) / unit
    # Poses both near the examples and far from them, so that every pose gets the nearest class.
    reach = rng.uniform(0, 2 * unit, (_POSES, 1)) * rng.standard_normal((_POSES, count))
    poses = rng.choice(labeller.poses, _POSES) + reach.astype(np.float32)
    examples = nn.FixedExamples((poses - middle) / unit, labeller(poses))
    recipe = replace(plan.recipe, rate=_FEW_INPUTS * plan.recipe.rate, decay=0)
    return Start(
        network.part(-2), examples, recipe, lambda: network.with_weights(network.weights.copy())
    )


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
