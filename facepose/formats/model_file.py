"""The model file: an `.npz` of plain arrays, one of which is a JSON header. See docs/models.md."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.lib.npyio import NpzFile

from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing
from facepose.finding.locator import POSE_PREPARATION, Locator
from facepose.formats import format_1
from facepose.formats.locator_file import describe_locator, read_locator
from facepose.formats.networks import describe_network, read_network, require
from facepose.imaging.preparation import Framing, Preparation
from facepose.inference.angle_heads import Angles, Locating
from facepose.inference.framing import Framer
from facepose.inference.heads import Head, Softmax, Units
from facepose.inference.model import Model
from facepose.inference.provenance import SKETCH_BYTES, Marks, Provenance
from facepose.nn import Epoch

FORMAT_VERSION = 2
MAX_BYTES = 256 * 2**20
SHIPPED = ("webcam", "classic", "textbook")

_HEADS: dict[str, type[Head]] = {head.kind: head for head in (Units, Softmax, Angles, Locating)}


def model_path(model: PathLike) -> Path:
    if isinstance(model, str) and model in SHIPPED:
        return Path(__file__).parents[1] / "models" / f"{model}.npz"
    return Path(model)


@cache
def shipped_locator() -> Locator:
    """What finds faces for every model that has no locator of its own."""
    return read_model(model_path("webcam")).locator


def write_model(model: Model, path: PathLike) -> None:
    provenance = model.provenance
    header = {
        "format": FORMAT_VERSION,
        "head": {"kind": model.head.kind, **model.head.settings()},
        "preparation": asdict(model.preparation),
        "layers": describe_network(model.network),
        "locator": None,
        "people": provenance.people,
        "sources": provenance.sources,
        "synthetic": provenance.synthetic,
        "target": provenance.target,
        "cmu_only": provenance.cmu_only,
        "history": model.history,
        "watched": model.watched,
        "snapshot_epochs": list(model.snapshots),
    }
    arrays: dict[str, Any] = {
        "weights": model.network.weights,
        "snapshots": np.array(list(model.snapshots.values()), np.float16),
        **_mark_arrays(provenance.trained, ""),
        **_mark_arrays(provenance.validated, "validation_"),
    }
    if model.locator.network is model.network:
        header["locator"], own_arrays = describe_locator(model.locator)
        arrays |= own_arrays
    with replacing(path) as scratch:
        with scratch.open("wb") as file:
            np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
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
            if header["format"] == 1:
                header = format_1.upgraded(header)
            return _model(header, arrays, path.stem)
    except FaceposeError:
        raise
    except FileNotFoundError as error:
        raise FaceposeError(
            f"{name}: no such model; give a file, or one of {', '.join(SHIPPED)}"
        ) from error
    except Exception as error:  # A damaged zip, array or header fails in many ways.
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise FaceposeError(f"{name}: is not a usable facepose model: {cause}") from error


def _model(header: dict[str, Any], arrays: Mapping[str, Any], name: str) -> Model:
    network = read_network(header["layers"], arrays["weights"])
    preparation = Preparation(**header["preparation"])
    known = header["head"]["kind"] in _HEADS and preparation.framing in get_args(Framing)
    require(known, "its settings are unknown")
    head = _HEADS[header["head"]["kind"]].from_settings(header["head"])
    require(network.shapes[-1] == (len(head.outputs),), "its outputs do not match its classes")
    if isinstance(head, Locating):
        require(preparation == POSE_PREPARATION, "its settings are unknown")
        locator = read_locator(header["locator"], arrays, network, head.code)
    else:
        locator = shipped_locator()
    snapshots = dict(zip(map(int, header["snapshot_epochs"]), arrays["snapshots"], strict=True))
    for weights in snapshots.values():
        read_network(header["layers"], weights)
    provenance = Provenance(
        tuple(map(str, header["people"])),
        tuple(map(str, header["sources"])),
        _marks(arrays, ""),
        _marks(arrays, "validation_"),
        bool(header["synthetic"]),
        header["target"] and str(header["target"]),
        bool(header["cmu_only"]),
    )
    history = tuple(Epoch(*epoch) for epoch in header["history"])
    watched = {str(data): tuple(map(float, scores)) for data, scores in header["watched"].items()}
    framer = Framer(preparation, locator)
    return Model(framer, network, head, name, provenance, history, watched, snapshots)


def _mark_arrays(marks: Marks, prefix: str) -> dict[str, Any]:
    return {
        f"{prefix}fingerprints": np.array(sorted(marks.fingerprints), np.uint64),
        f"{prefix}sketches": np.array([list(s) for s in sorted(marks.sketches)], np.uint8),
    }


def _marks(arrays: Mapping[str, Any], prefix: str) -> Marks:
    fingerprints, sketches = (arrays.get(prefix + kind, ()) for kind in Marks.__match_args__)
    marks = Marks(frozenset(map(int, fingerprints)), frozenset(map(bytes, sketches)))
    require({len(s) for s in marks.sketches} <= {SKETCH_BYTES}, "its sketches are damaged")
    return marks
