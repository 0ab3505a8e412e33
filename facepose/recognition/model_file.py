"""The model file: an `.npz` of plain arrays, one of which is a JSON header. See docs/models.md."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.lib.npyio import NpzFile

from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing
from facepose.imaging.preparation import Framing, Preparation
from facepose.imaging.window import INPUT_SHAPE
from facepose.nn import Array, Convolution, Dense, Epoch, Network
from facepose.nn.activations import ACTIVATIONS
from facepose.recognition.finder import CELL
from facepose.recognition.locator import POSE_OUTPUTS, POSE_PREPARATION
from facepose.recognition.model import Model, Provenance, Readout

FORMAT_VERSION = 1
MAX_BYTES = 256 * 2**20
MAX_UNITS, MAX_FILTERS, MAX_FILTER_SIZE, MAX_LAYERS = 10_000, 512, 15, 64


def write_model(model: Model, path: PathLike) -> None:
    header = {
        "format": FORMAT_VERSION,
        "classes": model.classes,
        "preparation": asdict(model.preparation),
        "readout": model.readout,
        "layers": _describe(model.network),
        "finder_layers": model.finder and _describe(model.finder),
        "people": model.provenance.people,
        "synthetic": model.provenance.synthetic,
        "history": model.history,
        "snapshot_epochs": list(model.snapshots),
    }
    arrays: dict[str, Any] = {
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        "weights": model.network.weights,
        "snapshots": np.array(list(model.snapshots.values()), np.float16),
        "fingerprints": np.array(sorted(model.provenance.fingerprints), np.uint64),
    }
    if model.finder:
        arrays["finder_weights"] = model.finder.weights
    with replacing(path) as scratch:
        with scratch.open("wb") as file:
            np.savez(file, **arrays)
        # Never replace a model with one that will not open.
        read_model(scratch, shown_as=path)


def read_model(path: Path, shown_as: PathLike | None = None) -> Model:
    name = shown_as or path
    try:
        with path.open("rb") as file, NpzFile(file, allow_pickle=False) as arrays:
            assert arrays.zip
            if sum(entry.file_size for entry in arrays.zip.infolist()) > MAX_BYTES:
                raise FaceposeError(
                    f"{name}: is over the limit of {MAX_BYTES >> 20} MB for a model"
                )
            header = json.loads(arrays["header"].tobytes())
            if header["format"] > FORMAT_VERSION:
                raise FaceposeError(f"{name}: was saved by a newer facepose; upgrade to open it")
            return _model(header, arrays, path.stem)
    except FaceposeError:
        raise
    except FileNotFoundError as error:
        raise FaceposeError(f"{name}: no such model; give a file, webcam or textbook") from error
    except Exception as error:  # A damaged zip, array or header fails in many ways.
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise FaceposeError(f"{name}: is not a usable facepose model: {cause}") from error


def _describe(network: Network) -> list[dict[str, Any]]:
    described = []
    for layer in network.layers:
        if not isinstance(layer, Dense) or layer.batch_norm:
            raise FaceposeError(f"a model file cannot hold the layer {layer}")
        described.append({"kind": "dense", "units": layer.units, "activation": layer.activation})
        if isinstance(layer, Convolution):
            described[-1].update(kind="convolution", size=layer.size, stride=layer.stride)
    return described


def _model(header: dict[str, Any], arrays: Mapping[str, Any], name: str) -> Model:
    network = _network(header["layers"], arrays["weights"])
    classes, readout = tuple(header["classes"]), header["readout"]
    preparation = Preparation(**header["preparation"])
    known = readout in get_args(Readout) and preparation.framing in get_args(Framing)
    _require(known, "its settings are unknown")
    named = all(isinstance(label, str) for label in classes) and len(set(classes)) == len(classes)
    _require(named, "its class names are not distinct texts")
    finder = None
    if readout == "angles":
        finder = _network(header["finder_layers"], arrays["finder_weights"])
        fits = network.shapes[-1] == (len(POSE_OUTPUTS),) and len(classes) == 5
        fits &= finder.shapes[-1] == (*(-(-side // CELL) for side in INPUT_SHAPE), 4)
        _require(fits and preparation == POSE_PREPARATION, "its networks have the wrong shapes")
    else:
        _require(network.shapes[-1] == (len(classes),), "its outputs do not match its classes")
    snapshots = dict(zip(map(int, header["snapshot_epochs"]), arrays["snapshots"], strict=True))
    for weights in snapshots.values():
        _network(header["layers"], weights)
    fingerprints = frozenset(arrays["fingerprints"].tolist())
    return Model(
        network,
        classes,
        preparation,
        readout,
        name,
        finder,
        Provenance(tuple(map(str, header["people"])), fingerprints, bool(header["synthetic"])),
        tuple(Epoch(*epoch) for epoch in header["history"]),
        snapshots,
    )


def _network(described: list[dict[str, Any]], weights: Array) -> Network:
    _require(
        weights.dtype.kind == "f" and np.isfinite(weights).all(),
        "its weights are not all numbers (NaN)",
    )
    _require(0 < len(described) <= MAX_LAYERS, f"it must have 1 to {MAX_LAYERS} layers")
    layers = [_layer(**settings) for settings in described]
    return Network((*INPUT_SHAPE, 1), layers, np.asarray(weights, np.float32))


def _layer(kind: str, units: int, activation: Any, size: int = 1, stride: int = 1) -> Dense:
    _require(
        activation in ACTIVATIONS and kind in ("dense", "convolution"),
        "a layer is of an unknown kind",
    )
    most = MAX_UNITS if kind == "dense" else MAX_FILTERS
    _require(units in range(1, most + 1), f"a {kind} layer must have 1 to {most} units")
    odd = range(1, MAX_FILTER_SIZE + 1, 2)
    _require(
        size in odd and stride in range(1, MAX_FILTER_SIZE + 1), "a filter has an impossible size"
    )
    return (
        Dense(units, activation)
        if kind == "dense"
        else Convolution(units, activation, size, stride)
    )


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)
