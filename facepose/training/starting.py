"""The network that training starts from: a new one, or another model's with new outputs."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from facepose import nn
from facepose.errors import FaceposeError
from facepose.inference.framed import Framed
from facepose.inference.heads import Head
from facepose.inference.model import Model
from facepose.labels import mirror_twins
from facepose.results import INPUT_SHAPE
from facepose.training import pose_classes
from facepose.training.examples import FeatureExamples, WindowExamples
from facepose.training.planning import Plan
from facepose.training.recipes import Recipe

_FOLDING_SAMPLE = 512
_log = logging.getLogger(__name__)


class Start(NamedTuple):
    """`recipe` trains the layers that are `learning` on `examples`, which are their inputs.
    `network` gives a plain copy of the whole as it stands."""

    learning: nn.Network
    examples: nn.Examples
    recipe: Recipe
    network: Callable[[], nn.Network]


def starting_point(plan: Plan, framed: Framed, seed: int) -> Start:
    recipe, head, model = plan.recipe, plan.head, plan.start
    by_pose = recipe.poses_first and not recipe.slopes
    if model and by_pose and (gap := pose_classes.pose_gap(framed, model)):
        _log.info("The classes are head poses, so they are learned from the angles alone.")
        # Blurring the rotations takes the place of augmenting the windows.
        rate = recipe.rate * pose_classes.RATE_FACTOR
        recipe = replace(recipe, rate=rate, decay=0, augmentation=None)
        stacked = pose_classes.on_top_of_rotation(model, head)
        turns = FeatureExamples(
            WindowExamples(framed, head, recipe), stacked.part(0, -1), seed, most_copies=4
        )
        blurred = pose_classes.Blurred(turns, gap)
        return Start(stacked.part(-1), blurred, recipe, lambda: pose_classes.merged(stacked))
    windows: nn.Examples = WindowExamples(framed, head, recipe)
    network = borrowed_network(model, head, seed) if model else new_network(recipe, head, seed)
    rng = np.random.default_rng(seed)
    sample = windows.take(rng.integers(len(windows), size=_FOLDING_SAMPLE), rng)[0]
    examples = nn.Nudged(windows) if recipe.slopes else windows
    if frozen := frozen_layers(network) if model and not recipe.slopes else 0:
        examples = FeatureExamples(examples, network.part(0, frozen), seed)
    return Start(network.part(frozen), examples, recipe, lambda: nn.untied(network).folded(sample))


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
