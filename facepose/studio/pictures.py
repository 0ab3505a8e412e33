"""What the page shows of a network, as JSON."""

import base64
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from facepose.datasets import Dataset, drawn_heads
from facepose.evaluation.evidence import hidden_units, network_input
from facepose.evaluation.units import inspect_unit, is_filters, unit_images, unit_pictures
from facepose.imaging.reading import Pixels, read_picture
from facepose.inference.framed import Framed, frame_dataset
from facepose.inference.framing import SHORTER_SIDE
from facepose.inference.model import Model
from facepose.nn import Array, Network
from facepose.results import NO_FACE, Face
from facepose.viz.explanation import evidence_map, explain, lamp_levels, stretched
from facepose.viz.files import data_url
from facepose.viz.overlay import annotated, nose
from facepose.viz.weight_sheet import Scale
from facepose.viz.weights import weight_images

Json = dict[str, Any]

_SAMPLE, _MOST_EXCITING, _MOST_LAMPS = 240, 8, 256


def tiles(shades: Pixels) -> Json:
    """Grey pictures of one size, (count, rows, columns)."""
    return {"shape": shades.shape, "bytes": base64.b64encode(shades.tobytes()).decode()}


def reading(model: Model, face: Face | None) -> Json:
    """What the network saw and said."""
    if face is None:
        return {"face": None}
    return {
        "face": face.as_json(),
        "nose": nose(face, mirrored=True),
        "input": tiles(stretched(network_input(model, face))[None]),
        "hidden": lamp_levels(hidden_units(model, face)[:_MOST_LAMPS]).round(2).tolist(),
    }


def prediction(model: Model, content: bytes) -> Json:
    picture = read_picture(content, shorter_side=SHORTER_SIDE)
    faces = model.predict(picture)
    return reading(model, faces[0] if faces else None) | {
        "direction": faces[0].direction if faces else NO_FACE,
        "picture": data_url(Image.fromarray(annotated(picture, faces, 720)), "jpeg"),
    }


def explanation(model: Model, content: bytes) -> Json:
    why = explain(model, content)
    return reading(model, why.face) | {
        "picture": data_url(Image.fromarray(why.picture), "jpeg"),
        "evidence": data_url(Image.fromarray(evidence_map(why.face.window, why.evidence))),
    }


def sample_windows(model: Model, data: Dataset) -> Framed:
    """Some of `data` as `model` sees it or, failing that, drawn heads."""
    some = data.subset(range(0, len(data), len(data) // _SAMPLE + 1))
    framed = frame_dataset(some, model.framer)
    return framed if len(framed.usable) > 1 else frame_dataset(_stand_ins(), model.framer)


def layers(model: Model, network: Network, sample: Framed) -> list[Json]:
    """Every hidden layer of `network`, which is `model`'s at some epoch."""
    first, *deeper = unit_pictures(network, model.preparation.inputs(sample.windows))
    shown = [_weights(first, model.network)]
    for number, pictures in enumerate(deeper[:-1], 2):
        shown.append(_responses(f"Layer {number}", pictures, sample))
    return shown


def forming(model: Model, sample: Framed) -> Json:
    """The pictures to watch during training."""
    if not is_filters(model.network, 0):
        return _weights(unit_images(model.network), model.network)
    pictures = unit_pictures(model.network, model.preparation.inputs(sample.windows[::3]))
    return _responses("Last hidden layer", pictures[-2], sample)


def unit(model: Model, network: Network, layer: int, number: int, sample: Framed) -> Json:
    feeds, responses = inspect_unit(
        network, layer, number, model.preparation.inputs(sample.windows)
    )
    names = [f"layer {layer + 2}, unit {n + 1}" for n in range(len(feeds))]
    if layer + 2 == len(network.layers):
        names = list(weight_images(model).output_names)
    strongest = sorted(np.argsort(-np.abs(feeds))[:_MOST_EXCITING])
    best = np.argsort(-responses)[:_MOST_EXCITING]
    return {
        "feeds": [[names[i], float(feeds[i])] for i in strongest],
        "exciting": tiles(sample.windows[best]),
        "labels": [sample.usable[i].example.label for i in best],
        "among": _named(sample),
    }


def _weights(images: Array, final: Network) -> Json:
    heading = "Layer 1: each unit's weights. Light is positive, dark is negative."
    return {"heading": heading, "tiles": tiles(Scale.fitting(unit_images(final)).shades(images))}


def _responses(name: str, pictures: Array, sample: Framed) -> Json:
    heading = f"{name}: how the inputs that excite each unit differ, among {_named(sample)}."
    sizes = np.abs(pictures).max(axis=(1, 2), keepdims=True) + 1e-12
    return {"heading": heading, "tiles": tiles(Scale(1, 1).shades(pictures / sizes))}


def _named(sample: Framed) -> str:
    return "drawn (synthetic) heads" if sample.dataset.synthetic else "your examples"


@cache
def _stand_ins() -> Dataset:
    return drawn_heads(people=30, per_person=4)
