"""How often `export --whole` agrees with `predict`: python -m scripts.whole_accuracy PUBLIC"""

import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime

import facepose
from facepose import Box, Pose
from facepose.imaging.reading import Pixels
from scripts.webcam import sources

_SAME_FACE, _SAME_POSE = 0.7, 2.0  # intersection over union, and degrees


def agreements(model: facepose.Model, photos: Iterable[Pixels]) -> list[bool]:
    """For each photo: the same faces, each with its angles within 2° or else the same class."""
    with TemporaryDirectory() as folder:
        facepose.export(model, file := f"{folder}/whole.onnx", whole=True)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(file, options)

    def agrees(pixels: Pixels) -> bool:
        image = pixels if pixels.ndim == 3 else np.dstack([pixels] * 3)
        boxes, scores, *angles = session.run(None, {"image": image})
        faces = model.predict(pixels)
        for face in faces if len(faces) == len(boxes) else ():
            row = max(range(len(boxes)), key=lambda row: face.box.iou(Box(*boxes[row])))
            if face.pose:
                same = face.pose.angle_to(Pose(*angles[0][row].tolist())) < _SAME_POSE
            else:
                same = model.classes[scores[row].argmax()] == face.direction
            if not same or face.box.iou(Box(*boxes[row])) < _SAME_FACE:
                return False
        return len(faces) == len(boxes)

    return [agrees(pixels) for pixels in photos]


def photos(public: Path, every: int = 1) -> dict[str, list[Pixels]]:
    return {
        "groups": [crowd.pixels for crowd in sources.crowds(public, every)],
        "whole heads": [photo.pixels for photo in sources.heads(public, "test", every)],
        "Pointing'04": [photo.pixels for photo in sources.pointing(public, "test", 3 * every)],
        "empty scenes": sources.backgrounds(public, "test", 3 * every),
    }


if __name__ == "__main__":
    for kind, some in photos(Path(sys.argv[1])).items():
        shares = {n: np.mean(agreements(facepose.load(n), some)) for n in ("webcam", "classic")}
        print(f"{kind} ({len(some)}):", ", ".join(f"{n} {s:.1%}" for n, s in shares.items()))
