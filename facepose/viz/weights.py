"""A model's hidden units as arrays to look at, and as a sheet like the book's figure 4.10."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from facepose.datasets import Dataset
from facepose.errors import FaceposeError
from facepose.evaluation.samples import Sample, sample_for
from facepose.evaluation.units import (
    first_weighted,
    has_pixel_weights,
    is_filters,
    portraits,
    roles,
    unit_images,
)
from facepose.files import PathLike
from facepose.inference.model import Model
from facepose.nn import Array, Convolution, Network
from facepose.viz.files import save_animation
from facepose.viz.layout import class_colour, column, headed, page, row, text
from facepose.viz.weight_sheet import (
    WIDTH,
    Mark,
    Scale,
    filter_mosaic,
    filter_tiles,
    legend,
    marked_tiles,
    output_strips,
)

_MOST_PORTRAITS = 32
_MARKS = "Under each: how much it matters, the class that it speaks for, and its number."

Data = Dataset | PathLike | None


class WeightImages(NamedTuple):
    """`hidden` has a picture for each hidden unit, in the network's order: (units, 30, 32).

    Row i of `outputs` is the bias of output `output_names[i]`, then its weight from each unit of
    the last hidden layer.
    """

    hidden: Array
    outputs: Array
    output_names: tuple[str, ...]


def weight_images(
    model: Model, epoch: int | None = None, *, data: Data = None, raw: bool = False
) -> WeightImages:
    """The first layer's weights now, or after an `epoch` of which the model has a snapshot.

    Where that layer has no weight for each pixel, as in a convolutional model, `hidden` holds the
    last hidden layer's portraits instead, from -1 (black) to 1. `raw` asks for the filters.
    """
    model = model if epoch is None else model.at_epoch(epoch)
    hidden = unit_images(model.network)
    if not (raw or has_pixel_weights(model.network)):
        hidden = portraits(model, sample=sample_for(model, data)).images / np.float32(127.5) - 1
    w, bias = model.network.parameters[-1][:2]
    return WeightImages(hidden, np.vstack([bias, w]).T, model.head.outputs)


def draw_weights(
    model: Model, epochs: Sequence[int] = (), *, data: Data = None, raw: bool = False
) -> Image.Image:
    """The hidden units, those that matter most first: now, or after each of `epochs`.

    Units on the pixels are drawn by their weights, and others by their portraits, which are made
    from `data` or else from the shipped bank of faces. `raw` draws only weights, of every layer.
    """
    sheet = _Sheet(model, data, raw)
    return page(_title(model), [sheet.panel(epoch) for epoch in epochs] or [sheet.panel()])


def animate_weights(
    model: Model,
    path: PathLike,
    epochs: Sequence[int] = (),
    *,
    data: Data = None,
    raw: bool = False,
) -> None:
    """Write a GIF of `draw_weights` during training, from the model's snapshots."""
    if not model.snapshots:
        raise FaceposeError(f"{model.name}: has no snapshots of its training to animate")
    epochs = epochs or list(model.snapshots)
    sheet, last = _Sheet(model, data, raw), model.at_epoch(max(epochs))
    save_animation([page(_title(model), [sheet.panel(epoch, last)]) for epoch in epochs], path)


def unit_marks(model: Model, layer: int, sample: Sample | None = None) -> list[Mark]:
    """For the units of a hidden `layer`, those that matter most first."""
    told = roles(model, layer, sample)
    shares = told.importance / (told.importance.max() or 1)
    return [
        Mark(unit, name, class_colour(name, model.classes), shares[unit])
        for unit in told.order
        for name in [told.classes[unit]]
    ]


class _Sheet:
    """All epochs share the finished model's order of units."""

    def __init__(self, model: Model, data: Data, raw: bool) -> None:
        network = model.network
        self._model, self._sample = model, sample_for(model, data, progress=True)
        self._first, self._last = first_weighted(network), len(network.layers) - 2
        self._on_pixels, has_hidden = has_pixel_weights(network), self._first <= self._last
        self._weights = raw or self._on_pixels
        deep = self._first < self._last or not self._on_pixels
        self._portraits = has_hidden and not raw and (deep or data is not None)
        self._strips = has_hidden and len(network.shapes[-2]) == 1
        shown = {self._first if self._on_pixels else self._last, self._last} if has_hidden else ()
        self._marks = {layer: unit_marks(model, layer, self._sample) for layer in shown}

    def panel(self, epoch: int | None = None, scaled_as: Model | None = None) -> Image.Image:
        """The grey scales fit its own weights, or those of `scaled_as`."""
        model = self._model if epoch is None else self._model.at_epoch(epoch)
        parts = [] if epoch is None else [text(f"After {epoch} epoch{'s' * (epoch != 1)}", 22)]
        if borrowed := model.provenance.whose:
            parts.append(text(borrowed, 22))
        if self._weights:
            parts.append(self._draw_weights(model, scaled_as or model))
        if self._portraits:
            parts.append(self._draw_portraits(model))
        if self._weights and (detector := model.head.detector(model.network)):
            finder = detector.finder
            scale = Scale.fitting(unit_images(finder))
            parts += [text("Face finder", 22), _draw_filters(finder, scale), legend(scale)]
        return column(parts, 18)

    def _draw_weights(self, model: Model, scaled_as: Model) -> Image.Image:
        scale, output_scale = map(Scale.fitting, weight_images(scaled_as, raw=True)[:2])
        if self._on_pixels:
            units = column([self._draw_units(model, scale), legend(scale)], 14)
        else:
            units = column([_draw_filters(model.network, scale), legend(scale)], 14)
        if not self._strips:
            return units
        _, outputs, names = weight_images(model, raw=True)
        order = [mark.unit for mark in self._marks[self._last]]
        strips = output_strips(dict(zip(names, outputs, strict=True)), order, output_scale)
        beside = units.width + strips.width < WIDTH + 300
        return row([units, strips], 40) if beside else column([units, strips], 18)

    def _draw_units(self, model: Model, scale: Scale) -> Image.Image:
        shades = scale.shades(unit_images(model.network))
        if marks := self._marks.get(self._first):
            tiles = marked_tiles(shades, marks)
            return headed("Hidden units: the weight from each pixel", tiles, _MARKS)
        names = model.head.outputs
        marks = [Mark(unit, name, class_colour(name, names), 1) for unit, name in enumerate(names)]
        return headed("Outputs: the weight from each pixel", marked_tiles(shades, marks))

    def _draw_portraits(self, model: Model) -> Image.Image:
        marks = self._marks[self._last]
        images = portraits(model, self._last, self._sample).images
        which = f"the {_MOST_PORTRAITS} that matter most of the {len(marks)} units"
        return headed(
            f"Portraits of {which if len(marks) > _MOST_PORTRAITS else 'the units'} "
            "in the last hidden layer",
            marked_tiles(images, marks[:_MOST_PORTRAITS], smooth=True),
            f"Not weights: each is the mean of {self._sample.words} that excite the unit most.",
            _MARKS,
        )


def _draw_filters(network: Network, scale: Scale) -> Image.Image:
    first, deeper = first_weighted(network), []
    for number, layer in enumerate(network.layers):
        if number > first and isinstance(layer, Convolution) and layer.size > 1:
            w = network.parameters[number][0].reshape(layer.size, layer.size, -1, layer.units)
            deeper.append(filter_mosaic(number + 1, w.transpose(3, 2, 0, 1), scale))
    tiles = filter_tiles(unit_images(network), scale)
    parts = [headed(f"Layer {first + 1}: each unit's weights", tiles)]
    return column([*parts, row(deeper, 24)] if deeper else parts, 18)


def _title(model: Model) -> str:
    network = model.network
    shape = " × ".join(str(math.prod(s)) for s in network.shapes)
    shape = "convolutional" if is_filters(network, first_weighted(network)) else shape
    trained = ", trained on drawn (synthetic) heads" if model.provenance.synthetic else ""
    return f"{model.name}: {shape}, {network.weights.size:,} weights{trained}"
