"""What the page shows of a network's hidden units, as JSON."""

import numpy as np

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
from facepose.imaging.reading import Pixels
from facepose.inference.framed import Framed, frame_dataset
from facepose.inference.model import Model
from facepose.studio.readings import MOST_LAMPS, Json, tiles
from facepose.viz.weight_sheet import Scale

_MOST_SAMPLED, _MOST_WHILE_TRAINING = 600, 120  # examples
_MOST_LIT = 64  # units that Live draws by their weights
_MOST_LISTED = 8  # of the windows that excite a unit, and of the units that it feeds
_SIGNS = "Light is positive, dark is negative."


def hidden_layers(model: Model) -> list[Json]:
    network = model.network
    first = first_weighted(network)
    return [
        {
            "number": n,
            "units": network.shapes[n + 1][-1],
            "on_pixels": n == first,
            "as_faces": n == first and has_pixel_weights(network),
        }
        for n in range(first, len(network.layers) - 1)
    ]


def own_sample(model: Model, data: Dataset) -> Sample:
    some = data.subset(range(0, len(data), len(data) // _MOST_SAMPLED + 1))
    windows = frame_dataset(some, model.framer).windows
    if len(windows) < 2:
        raise FaceposeError("Too few of your examples show a face to make portraits from.")
    return Sample.of(windows, "your examples")


def layer(saved: Model, model: Model, number: int, sample: Sample | None) -> Json:
    """A hidden layer of `model`, which is `saved` at some epoch.

    As on a sheet of weights, the units keep `saved`'s order and labels.
    """
    sample = sample or sample_for(model)
    told, drawn = roles(saved, number, sample), portraits(model, number, sample)
    order = told.order[:MOST_LAMPS]
    best = drawn.ranking[order, :_MOST_LISTED]
    used, places = np.unique(best, return_inverse=True)
    on_pixels = number == first_weighted(model.network)
    return {
        "units": [
            {
                "number": unit,
                "speaks_for": told.classes[unit],
                "importance": float(told.importance[unit]),
                "feeds": _feeds(model, number, unit),
                "best": windows.tolist(),
            }
            for unit, windows in zip(order, places.reshape(best.shape), strict=True)
        ],
        "windows": tiles(sample.windows[used]),
        "portraits": _portraits(drawn.images[order], sample),
        "weights": _weights(model, order) if on_pixels else None,
    }


def lamps(model: Model) -> Json | None:
    """The weights of a small network like the book's, whose one hidden layer is on the pixels."""
    layers = hidden_layers(model)
    if not (has_pixel_weights(model.network) and len(layers) == 1):
        return None
    if layers[0]["units"] > _MOST_LIT:
        return None
    told = roles(model)
    units = [{"number": unit, "speaks_for": told.classes[unit]} for unit in told.order]
    return {"units": units} | _weights(model, told.order)


def forming(model: Model, framed: Framed) -> Json:
    """The pictures to watch during training."""
    if has_pixel_weights(model.network):
        return _weights(model, slice(None))
    windows = framed.windows[:: len(framed.windows) // _MOST_WHILE_TRAINING + 1]
    sample = Sample.of(windows, "your examples")
    drawn = _portraits(portraits(model, sample=sample).images, sample)
    return drawn | {"how": f"{model.provenance.whose} {drawn['how']}".strip()}


def _portraits(images: Pixels, sample: Sample) -> Json:
    how = f"Each portrait is the mean of {sample.words} on which one hidden unit fires most."
    return {"how": how, "tiles": tiles(images)}


def _weights(model: Model, order: list[int] | slice) -> Json:
    network = model.network
    shades = Scale.fitting(unit_images(network)).shades(unit_images(network))
    what = "weight from each pixel"
    if is_filters(network, first_weighted(network)):
        what = "filter: the weights that it slides over the input"
    return {"how": f"Each picture is one unit's {what}. {_SIGNS}", "tiles": tiles(shades[order])}


def _feeds(model: Model, number: int, unit: int) -> list[tuple[str, float]]:
    """The unit's strongest weights into the next layer. A filter's are summed over its places."""
    network = model.network
    onward = network.parameters[number + 1][0]
    weights = onward.reshape(-1, network.shapes[number + 1][-1], onward.shape[1])[:, unit].sum(0)
    strongest = sorted(np.argsort(-np.abs(weights))[:_MOST_LISTED])
    if number + 2 == len(network.layers):
        return [(model.head.outputs[n], float(weights[n])) for n in strongest]
    return [(f"layer {number + 2}, unit {n + 1}", float(weights[n])) for n in strongest]
