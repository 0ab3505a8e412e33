"""Hidden units one by one: their weights, their portraits, and what they do to the answer."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from facepose import nn
from facepose.evaluation.samples import Sample, sample_for
from facepose.imaging.reading import Pixels
from facepose.inference.model import Model
from facepose.nn import Array, Network

_AT_ONCE = 128
_TRIALS = 24  # windows on which each unit is nudged


class Roles(NamedTuple):
    """For each unit of a layer: the class that it lifts most ("" if it lifts none), and its share,
    from 0 to 1, of what sets the classes apart."""

    classes: tuple[str, ...]
    importance: Array

    @property
    def order(self) -> list[int]:
        """The units' numbers, from 0, with those that matter most first."""
        return sorted(range(len(self.classes)), key=lambda unit: -self.importance[unit])


class Portraits(NamedTuple):
    """`images` (units, 30, 32) are the means of the windows that excite each unit most, and flat
    grey for a unit that none excites. `ranking[unit]` lists all the windows, best first."""

    images: Pixels
    ranking: NDArray[np.intp]


def roles(model: Model, layer: int = -2, sample: Sample | None = None) -> Roles:
    """For a hidden `layer`, by default the last.

    A unit's part in a class is how far it lifts that class on the windows that get that answer:
    its slope on the class's standing, times how much more active than usual it is there.
    """
    sample = sample or sample_for(model)
    activity, above = _outputs(model, layer, sample.windows), model.network.part(layer + 1)
    levels = activity.reshape(len(activity), -1, activity.shape[-1]).mean(axis=1)

    def logits(outputs: Array) -> Array:
        """What all the classes gain alike decides nothing."""
        raw = model.head.logits(above(outputs))
        return np.asarray(raw - raw.mean(axis=1, keepdims=True) * (raw.shape[1] > 1))

    tried = activity[np.linspace(0, len(activity) - 1, _TRIALS).astype(int)]
    nudge, before = activity.std(axis=0).mean() or 1, logits(tried).mean(axis=0)
    slopes = np.empty((levels.shape[1], len(model.classes)))
    for unit in range(len(slopes)):
        nudged = tried.copy()
        nudged[..., unit] += nudge
        slopes[unit] = logits(nudged).mean(axis=0) - before
    excess = _excess(levels, logits(activity))
    # Windows that are not the model's kind, or that all get one answer, leave only the slopes.
    parts = slopes * (excess if sample.typical and excess.any() else slopes)
    importance = np.maximum(parts.sum(axis=1), 0)
    # It speaks only for a class that it raises at least half as much as any other.
    parts[slopes <= slopes.max(axis=1, keepdims=True).clip(0) / 2] = -np.inf
    classes = (model.classes[own.argmax()] if own.max() > -np.inf else "" for own in parts)
    return Roles(tuple(classes), importance / (importance.sum() or 1))


def _excess(levels: Array, logits: Array) -> Array:
    """(units, classes): a unit's mean level with each answer, less the mean over the answers."""
    answers, excess = logits.argmax(axis=1), np.zeros((levels.shape[1], logits.shape[1]))
    given = np.unique(answers)
    means = np.array([levels[answers == answer].mean(axis=0) for answer in given])
    excess[:, given] = (means - means.mean(axis=0)).T
    return excess


def portraits(model: Model, layer: int = -2, sample: Sample | None = None) -> Portraits:
    """For a hidden `layer`, by default the last. A filter is taken at the window's centre."""
    windows, best, *_ = sample or sample_for(model)
    outputs = _outputs(model, layer, windows)
    centre = [length // 2 for length in outputs.shape[1:-1]]
    responses = outputs[:, *centre].T
    ranking = np.argsort(-responses, kind="stable")
    images = np.full((len(responses), *windows.shape[1:]), 128, np.uint8)
    for image, response, ranked in zip(images, responses, ranking[:, :best], strict=True):
        if (exciting := ranked[response[ranked] > response.min()]).size:
            mean = windows[exciting].mean(axis=0)
            image[:] = np.interp(mean, np.percentile(mean, (0.5, 99.5)), (0, 255))
    return Portraits(images, ranking)


def first_weighted(network: Network) -> int:
    """The number of the first layer that has weights. A pooling layer has none."""
    return next(number for number, parameters in enumerate(network.parameters) if parameters)


def has_pixel_weights(network: Network) -> bool:
    """Whether each unit of that layer has one weight for each pixel of a picture."""
    first = first_weighted(network)
    w, shape = network.parameters[first][0], network.shapes[first]
    whole = w.ndim == 2 and len(w) == math.prod(shape) and not is_filters(network, first)
    return whole and len(shape) == 3 and shape[2] == 1


def unit_images(network: Network) -> Array:
    """The weights of that layer, as (units, rows, columns): on pixels, filters, or else one row."""
    first = first_weighted(network)
    layer, w = network.layers[first], np.atleast_1d(network.parameters[first][0])
    rows = layer.size if isinstance(layer, nn.Convolution) else 1
    rows = network.shapes[first][0] if has_pixel_weights(network) else rows
    return np.moveaxis(w, -1, 0).reshape(w.shape[-1], rows, -1).copy()


def is_filters(network: Network, layer: int) -> bool:
    return isinstance(network.layers[layer], nn.Convolution)


def _outputs(model: Model, layer: int, windows: Pixels) -> Array:
    below = model.network.part(0, layer + 1)
    chunks = (windows[first : first + _AT_ONCE] for first in range(0, len(windows), _AT_ONCE))
    return np.concatenate([below(model.preparation.inputs(chunk)) for chunk in chunks])
