"""Nods and shakes, by counting the reversals of a head's steadied angles."""

import cmath
import math
from dataclasses import dataclass
from statistics import fmean

from facepose.results import Gesture, Pose

LEAST_STROKES = 3  # for an event. Two make a listener's single nod, or a glance aside.

_MOVING, _SLACK = 8.0, 0.25  # A head moves at so many degrees a second, and this share of its peak.
_HICCUP = 0.1  # seconds for which a stroke may seem to stop, as when a camera repeats a frame
_SLOWEST_STROKE, _LONGEST_PAUSE = 0.7, 0.28  # seconds. A head that rests is looking at something.
_LEAST_STROKE = 4.0  # degrees
LEAST_DEGREES = {"shake": 10.0, "nod": 6.0}  # in each of the strokes that begin a gesture
_ALIKE = 0.4  # the smallest of them, as a share of the largest. Less is a head going somewhere.
_STRAIGHT = 0.4  # the most that they may stray from their axis, as a share of their size


@dataclass(slots=True)
class _Stroke:
    """A movement one way. It goes `along` its own axis, and `across` it, in degrees."""

    start: float
    end: float
    along: float = 0.0
    across: float = 0.0
    peak: float = 0.0  # degrees a second


def _swing(name: str, strokes: list[_Stroke]) -> bool:
    """Whether these strokes are large enough, keep to their axis, and are alike."""
    sizes = [abs(stroke.along) for stroke in strokes]
    straight = all(abs(stroke.across) < _STRAIGHT * abs(stroke.along) for stroke in strokes)
    return straight and min(sizes) >= max(LEAST_DEGREES[name], _ALIKE * max(sizes))


class _Axis:
    """The latest unbroken run of strokes one way and the other."""

    def __init__(self, name: str) -> None:
        self._name, self._stroke = name, _Stroke(-math.inf, -math.inf)
        self._run: list[_Stroke] = []
        self._is_gesture = False

    def update(self, start: float, end: float, along: float, across: float) -> Gesture | None:
        self._follow(start, end, along, across)
        run, latest = self._run, self._stroke
        is_moving = end - latest.end <= _HICCUP
        if run and (latest.start if is_moving else end) - run[-1].end > _LONGEST_PAUSE:
            self._restart()
        if len(run) >= LEAST_STROKES and not self._is_gesture:
            del run[:-LEAST_STROKES]
            self._is_gesture = _swing(self._name, run)
        is_single = self._name == "nod" and len(run) == 2 and not (is_moving and latest is run[1])
        if not (self._is_gesture or (is_single and _swing(self._name, run))):
            return None
        degrees = fmean(abs(stroke.along) for stroke in run)
        return Gesture(self._name, run[0].start, run[-1].end, len(run), degrees)

    def _follow(self, start: float, end: float, along: float, across: float) -> None:
        stroke, run, speed = self._stroke, self._run, abs(along) / (end - start)
        is_over = along * stroke.along < 0 or start - stroke.end > _HICCUP
        if speed <= max(_MOVING, 0 if is_over else _SLACK * stroke.peak):
            return
        stroke = self._stroke = _Stroke(start, end) if is_over else stroke
        stroke.end, stroke.peak = end, max(stroke.peak, speed)
        stroke.along, stroke.across = stroke.along + along, stroke.across + across
        if end - stroke.start > _SLOWEST_STROKE:
            self._restart()
        elif abs(stroke.along) >= _LEAST_STROKE and not (run and run[-1] is stroke):
            if run and (run[-1].along * along > 0 or stroke.start - run[-1].end > _LONGEST_PAUSE):
                self._restart()
            run.append(stroke)

    def _restart(self) -> None:
        self._run.clear()
        self._is_gesture = False


class GestureReader:
    def __init__(self) -> None:
        self._sideways, self._upwards = _Axis("shake"), _Axis("nod")
        self._time, self._pose, self._reported = -math.inf, Pose(0, 0), -math.inf

    def update(self, time: float, pose: Pose) -> tuple[Gesture | None, list[str]]:
        """The gesture that is going on, and as an event if it has just become plain."""
        if time <= self._time:
            return None, []
        since, before, self._time, self._pose = self._time, self._pose, time, pose
        # Along the head's own axes, so that a nod lying down is a nod.
        turn = complex(pose.yaw - before.yaw, pose.pitch - before.pitch)
        turn *= cmath.rect(1, -math.radians(pose.roll or 0))
        shake = self._sideways.update(since, time, turn.real, turn.imag)
        nod = self._upwards.update(since, time, turn.imag, turn.real)
        gesture = max(shake, nod, key=lambda one: one.degrees if one else 0)
        if not gesture or gesture.strokes < LEAST_STROKES:
            return gesture, []
        is_new, self._reported = gesture.start > self._reported, gesture.end
        return gesture, [gesture.name] if is_new else []
