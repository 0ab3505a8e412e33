"""Hard negative mining: the places where the detector sees a face that is not there."""

import math

import numpy as np
from numpy.random import Generator

from facepose.detection.detector import Detector
from facepose.detection.finder import Place, propose
from facepose.nn import Array
from scripts.webcam import camera
from scripts.webcam.material import Mark, Material, Spot

_SIDE, _SMALLEST = 192, 20  # pixels of each view, and of the smallest face in it
_HARDEST = 3  # proposals in each view
_LEAST_PROPOSAL, _WORTH_REFINING = -2.5, -4.0


def mine(material: Material, detector: Detector, views: int, rng: Generator) -> Array:
    """A row for each mistake: its scene, its `Spot`, and the two networks' logits."""
    rows = []
    for _ in range(views):
        scene = material.scenes.draw(rng)
        shape = (min(_SIDE, *material.pictures[scene].shape),) * 2
        view = camera.anywhere(material.pictures[scene], shape, rng, fill=1)
        pixels = camera.of_scene(material.pictures[scene], view, shape, rng)
        marks, back = camera.marks_in(view, material.marks[scene]), view.inverse()
        found = propose(detector.finder, pixels, _SMALLEST, _LEAST_PROPOSAL)
        found = [one for one in found if _is_mistake(one[1], marks)][:_HARDEST]
        faces = detector.refine(pixels, [place for _, place in found])
        for (score, place), face in zip(found, faces, strict=True):
            rows.append((scene, *back.spot(_spot(place)), score, face.score))
            # The network moves its window to wherever it is best fooled.
            if face.score > _WORTH_REFINING and _is_mistake(moved := Place.of(face), marks):
                [again] = detector.refine(pixels, [moved])
                if _is_mistake(Place.of(again), marks):
                    rows.append((scene, *back.spot(_spot(moved)), score, again.score))
    return np.array(rows, np.float32).reshape(-1, 7)


def _spot(place: Place) -> Spot:
    return Spot(*place.box.centre, place.box.height, math.radians(place.lean))


def _is_mistake(place: Place, marks: list[Mark]) -> bool:
    x, y, height, lean = _spot(place)
    return not any(
        max(abs(x - face.x), abs(y - face.y)) < 0.5 * max(height, face.height)
        and abs(math.log(height / face.height)) < 0.85
        and abs(math.remainder(face.lean - lean, math.tau)) < 2.3
        for face, *_ in marks
    )
