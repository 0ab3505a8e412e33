"""Noticing labels whose signs are the opposite of ours, from the detector's own angles."""

import math

import numpy as np

from facepose.datasets import Example
from facepose.datasets.labelling import NeedsOption
from facepose.imaging.preparation import Preparation
from facepose.inference.framed import Framed, frame_dataset
from facepose.inference.framing import Framer
from facepose.labels import direction_of
from facepose.results import Pose

_SAMPLE = 48  # pictures that are searched for a face, if they were taken whole
_OPPOSITE = -0.6  # a correlation
_LEAST_SPREAD = 6.0  # degrees; heads that hardly move show nothing
_NAN = math.nan
_MEANT = {
    "left": Pose(-1, _NAN, _NAN),
    "right": Pose(1, _NAN, _NAN),
    "up": Pose(_NAN, 1, _NAN),
    "down": Pose(_NAN, -1, _NAN),
    "straight": Pose(0, 0, _NAN),
}
_OURS = {
    "yaw": "left is the person's own left, and its yaw is negative",
    "pitch": "up has a positive pitch",
    "roll": "a positive roll is clockwise in the picture",
}


def check_signs(framed: Framed) -> None:
    """Refuse a data set that is labelled the other way round, unless its `flip` has been given."""
    data = framed.dataset
    if data.flip is not None or data.collection or not any(map(_meant, data.examples)):
        return
    if not any(shown.detection and shown.detection.pose for shown in framed.usable):
        some = data.subset(np.random.default_rng(0).permutation(len(data))[:_SAMPLE])
        framed = frame_dataset(some, Framer(Preparation("face"), framed.framer.detector))
    pairs = [
        (meant, shown.detection.pose)
        for shown in framed.usable
        if (meant := _meant(shown.example)) and shown.detection and shown.detection.pose
    ]
    by_angle = np.array(pairs, float).reshape(-1, 2, 3).T
    if opposite := [n for n, both in zip(Pose._fields, by_angle, strict=True) if _opposed(both)]:
        ours = "; ".join(_OURS[name] for name in opposite)
        raise NeedsOption(
            f"{data.name}: its labels turn the opposite way to its faces (here {ours})",
            f"reverse them with --flip {','.join(opposite)}, or keep them with --flip none",
        )


def _meant(example: Example) -> Pose | None:
    return example.angles or _MEANT.get(direction_of(example.label) or "")


def _opposed(both: np.ndarray) -> bool:
    labelled, seen = both[:, ~np.isnan(both).any(axis=0)]
    varied = len(seen) >= 4 and labelled.std() > 0 and seen.std() > _LEAST_SPREAD
    return bool(varied and np.corrcoef(labelled, seen)[0, 1] < _OPPOSITE)
