"""Whom each head points at: another person, or the camera. It says nothing of the eyes."""

import math

from facepose.motion.debouncer import SHORT_LOSS, Debouncer
from facepose.results import Pose, Position, State

CAMERA = "camera"
Faced = int | str | None  # a person's number, CAMERA, or nobody

# A head faces whatever lies within a cone around its nose. The head makes only part of a turn and
# the eyes make the rest, so the cone widens by a share of the turn away from the camera.
_CONE, _LEFT_TO_THE_EYES = 20.0, 0.3  # degrees
_SHARPNESS = 7.0  # of the scores, across the cone's edge
_NEAREST = 15.0  # centimetres. Anyone nearer is the same head, or the last shot's.

Vector = tuple[float, float, float]


class Facing:
    def __init__(self, hold: float) -> None:
        self._hold = hold
        self._known: dict[int, tuple[float, Position, Debouncer]] = {}

    def update(self, states: dict[int, State], time: float, lasts: float) -> dict[int, Faced]:
        """Take one frame's states by their persons' numbers."""
        known = {n: entry for n, entry in self._known.items() if time <= entry[0] + SHORT_LOSS}
        for number, state in states.items():
            if state.position:
                debouncer = known[number][2] if number in known else Debouncer()
                known[number] = time + lasts, state.position, debouncer
        self._known, faced = known, {}
        targets: dict[Faced, Vector] = {number: entry[1] for number, entry in known.items()}
        targets[CAMERA] = 0, 0, 0
        names = {str(name): name for name in targets}
        for number, state in states.items():
            if state.position and state.seen:
                debouncer = known[number][2]
                debouncer.see(_scores(state.position, state.seen, targets), time, self._hold, lasts)
                faced[number] = names.get(debouncer.answer)
        return faced


def _scores(own: Position, pose: Pose, targets: dict[Faced, Vector]) -> dict[str, float]:
    nose, camera, scores = _nose(own, pose), (-own.x, -own.y, -own.z), {"": 1.0}
    for name, (x, y, z) in targets.items():
        if math.dist(own, (x, y, z)) > _NEAREST:
            towards = x - own.x, y - own.y, z - own.z
            cone = _CONE + _LEFT_TO_THE_EYES * _angle(camera, towards)
            scores[str(name)] = math.exp(_SHARPNESS * (1 - _angle(nose, towards) / cone))
    return scores


def _nose(own: Position, pose: Pose) -> Vector:
    """In the axes of `Position`. A pose is measured from the line of sight, which slants."""
    yaw, pitch = math.radians(pose.yaw), math.radians(pose.pitch)
    x, y, z = -math.sin(yaw) * math.cos(pitch), math.sin(pitch), -math.cos(yaw) * math.cos(pitch)
    above, aside = math.atan2(own.y, math.hypot(own.x, own.z)), math.atan2(own.x, own.z)
    y, z = y * math.cos(above) + z * math.sin(above), z * math.cos(above) - y * math.sin(above)
    return x * math.cos(aside) + z * math.sin(aside), y, z * math.cos(aside) - x * math.sin(aside)


def _angle(a: Vector, b: Vector) -> float:
    cosine = (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) / (math.hypot(*a) * math.hypot(*b))
    return math.degrees(math.acos(min(max(cosine, -1), 1)))
