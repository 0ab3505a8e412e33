"""A model's weights as arrays to look at, and as the book's figure 4.10."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from facepose.errors import FaceposeError
from facepose.evaluation.units import unit_images
from facepose.files import PathLike
from facepose.inference.model import Model
from facepose.nn import Array, Convolution, Network
from facepose.viz.files import save_animation
from facepose.viz.weight_sheet import Panel, common_scale, weight_sheet


class WeightImages(NamedTuple):
    """`hidden` has one picture for each unit of the first layer: (units, 30, 32), or
    (units, size, size) for filters. Row i of `outputs` is the bias of output `output_names[i]`,
    then its weight from each unit of the last hidden layer."""

    hidden: Array
    outputs: Array
    output_names: tuple[str, ...]


def weight_images(model: Model, epoch: int | None = None) -> WeightImages:
    """The weights now, or after an `epoch` of which the model has a snapshot."""
    network = model.network if epoch is None else model.at_epoch(epoch).network
    w, bias = network.parameters[-1][:2]
    return WeightImages(unit_images(network), np.vstack([bias, w]).T, model.head.outputs)


def draw_weights(model: Model, epochs: Sequence[int] = ()) -> Image.Image:
    """The hidden units as pictures and the outputs as strips: now, or after each of `epochs`."""
    panels = [_panel(model, epoch) for epoch in epochs] or [_panel(model, None)]
    if model.locator.network is model.network:
        finder = model.locator.finder.network
        panels.append(Panel("Face finder", unit_images(finder), _deeper(finder)))
    return weight_sheet(_title(model), panels, common_scale(panels))


def animate_weights(model: Model, path: PathLike, epochs: Sequence[int] = ()) -> None:
    """Write a GIF of the weights forming, from the model's snapshots."""
    if not model.snapshots:
        raise FaceposeError(f"{model.name}: has no snapshots of its training to animate")
    panels = [_panel(model, epoch) for epoch in epochs or model.snapshots]
    scale = common_scale(panels)
    save_animation([weight_sheet(_title(model), [panel], scale) for panel in panels], path)


def _panel(model: Model, epoch: int | None) -> Panel:
    images = weight_images(model, epoch)
    heading = "Pose network" if model.locator.network is model.network else ""
    if epoch is not None:
        heading = f"After {epoch} epoch{'s' * (epoch != 1)}"
    deeper = _deeper(model.network if epoch is None else model.at_epoch(epoch).network)
    strips = dict(zip(images.output_names, images.outputs, strict=True))
    return Panel(heading, images.hidden, deeper, strips)


def _deeper(network: Network) -> list[Array]:
    """The filters of each later convolution: (units, channels, size, size)."""
    return [
        w.reshape(layer.size, layer.size, -1, layer.units).transpose(3, 2, 0, 1)
        for layer, (w, *_) in zip(network.layers[1:], network.parameters[1:], strict=True)
        if isinstance(layer, Convolution) and layer.size > 1
    ]


def _title(model: Model) -> str:
    network = model.network
    dense = not isinstance(network.layers[0], Convolution)
    shape = " × ".join(str(math.prod(s)) for s in network.shapes) if dense else "convolutional"
    trained = ", trained on drawn (synthetic) heads" if model.provenance.synthetic else ""
    return f"{model.name}: {shape}, {network.weights.size:,} weights{trained}"
