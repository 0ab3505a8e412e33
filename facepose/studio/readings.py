"""What the page shows of a network's answer for one face, as JSON."""

import base64
from typing import Any

from PIL import Image

from facepose.evaluation.evidence import network_input, unit_parts
from facepose.imaging.reading import Pixels, Stored, read_picture
from facepose.inference.framing import SHORTER_SIDE
from facepose.inference.model import Model
from facepose.results import NO_FACE, Face
from facepose.viz.explanation import NoFaceError, evidence_map, explain, stretched
from facepose.viz.files import data_url
from facepose.viz.overlay import annotated, lean, nose

Json = dict[str, Any]

MOST_LAMPS = 256


def tiles(shades: Pixels) -> Json:
    """Grey pictures of one size, (count, rows, columns)."""
    return {"shape": shades.shape, "bytes": base64.b64encode(shades.tobytes()).decode()}


def reading(model: Model, face: Face | None) -> Json:
    """What the network saw and said. Users' names are never keys: some mean more to JavaScript."""
    if face is None:
        return {"face": None}
    parts = unit_parts(model, face)[:MOST_LAMPS].clip(0).astype(float)
    return {
        "face": face.as_json() | {"scores": list(face.scores.items())},
        "nose": nose(face, mirrored=True),
        "lean": lean(face, mirrored=True),
        "input": tiles(stretched(network_input(model, face))[None]),
        "hidden": (parts / (parts.max() or 1)).round(2).tolist(),
    }


def prediction(model: Model, file: Stored) -> Json:
    picture = read_picture(file, shorter_side=SHORTER_SIDE)
    faces = model.predict(picture)
    return reading(model, faces[0] if faces else None) | {
        "direction": faces[0].direction if faces else NO_FACE,
        "picture": data_url(Image.fromarray(annotated(picture, faces, 720)), "jpeg"),
    }


def explanation(model: Model, file: Stored) -> Json:
    try:
        why = explain(model, file)
    except NoFaceError:
        return reading(model, None)
    return reading(model, why.face) | {
        "picture": data_url(Image.fromarray(why.picture), "jpeg"),
        "evidence": data_url(Image.fromarray(evidence_map(why.face.window, why.evidence, zoom=8))),
    }
