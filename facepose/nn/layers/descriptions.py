"""A layer as plain values for a file, and back again."""

import json
from typing import Any

import numpy as np

from facepose.errors import FaceposeError
from facepose.nn.activations import Activation
from facepose.nn.layers.convolution import Convolution
from facepose.nn.layers.dense import Dense
from facepose.nn.layers.layer import Layer
from facepose.nn.parts import Part

MAX_UNITS, MAX_FILTERS, MAX_FILTER_SIZE = 10_000, 512, 15


def describe(layer: Layer) -> dict[str, Any]:
    """Its `kind` and settings, fit for JSON. A layer that would not come back alike is refused."""
    try:
        text = json.dumps(layer, default=_plain, allow_nan=False)
        if json.dumps(layer_from(json.loads(text)), default=_plain) != text:
            raise ValueError("its settings do not make the same layer again")
    except (TypeError, ValueError) as error:
        raise FaceposeError(f"{type(layer).__name__}: cannot be saved: {error}") from error
    described: dict[str, Any] = json.loads(text)
    return described


def layer_from(described: dict[str, Any]) -> Layer:
    """The layer that `describe` described, or a ValueError that says why not."""
    layer: Layer = _made(Layer, described)
    if isinstance(layer, Dense):
        most = MAX_FILTERS if isinstance(layer, Convolution) else MAX_UNITS
        if layer.units not in range(1, most + 1):
            raise ValueError(f"a {layer.name} layer must have 1 to {most} units")
        if layer.batch_norm:
            raise ValueError("its batch normalisation has not been folded into its weights")
    if isinstance(layer, Convolution) and max(layer.size, layer.stride) > MAX_FILTER_SIZE:
        raise ValueError(f"a filter's size and stride must be at most {MAX_FILTER_SIZE}")
    return layer


def _plain(value: object) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, Part):
        raise TypeError(f"a setting is a {type(value).__name__}, not a number, text or tuple")
    if value.known.get(value.name) is not type(value):
        raise ValueError(f"the name {value.name} does not belong to this {type(value).__name__}")
    if "kind" in value.settings():
        raise ValueError("a setting may not be called kind")
    return {"kind": value.name, **value.settings()}


def _made(family: type[Part], described: dict[str, Any]) -> Any:
    settings = {name: _setting(value) for name, value in described.items()}
    kind = _known(family, settings.pop("kind"))
    if issubclass(kind, Dense) and isinstance(settings.get("activation"), str):
        _known(Activation, settings["activation"])
    try:
        return kind(**settings)
    except (TypeError, FaceposeError) as error:
        raise ValueError(f"its settings do not make a {kind.__name__}: {error}") from error


def _setting(value: Any) -> Any:
    if isinstance(value, dict):
        if "kind" not in value:
            raise ValueError("a setting is a dict, not a number, text or tuple")
        is_layer = value["kind"] in Layer.known.keys() - Activation.known
        return _made(Layer if is_layer else Activation, value)
    return tuple(map(_setting, value)) if isinstance(value, list) else value


def _known(family: type[Part], name: str) -> Any:
    if name not in family.known:
        raise ValueError(
            f"the {family.name.lower()} {name!r:.60} is of an unknown kind; "
            "in Python, import the file that defines it first"
        )
    return family.known[name]
