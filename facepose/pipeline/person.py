"""What is read from one person's face, frame after frame."""

import math
from typing import NamedTuple

from facepose.imaging.reading import Picture
from facepose.motion.debouncer import HOLD, MARGIN, STEEP_MARGIN, Debouncer
from facepose.motion.gestures import LEAST_STROKES, GestureReader
from facepose.motion.position import Positioner
from facepose.motion.rest import SPAN, Calibration, RecentPoses
from facepose.motion.steadying import SteadyPose
from facepose.pipeline.options import Options
from facepose.results import NO_FACE, Face, Pose, State

_MOVING = 45.0  # degrees a second
_SETTLING = 0.3  # seconds for which the angles of a face that comes out of hiding may wobble
_ALIVE = 12.0  # degrees. A face that has never turned so far may be a picture on the wall.


class Moment(NamedTuple):
    """A frame, its time, and the seconds for which it is known to last."""

    picture: Picture
    time: float
    lasts: float


class Person:
    """`state` is the latest frame's. It has no number: that is for whoever shows it to give."""

    def __init__(self, options: Options, at_the_start: bool) -> None:
        self.state, self.has_turned = State(NO_FACE, None, []), False
        margin = STEEP_MARGIN if options.boundaries else MARGIN
        self.debouncer = Debouncer(HOLD * at_the_start, margin)
        self.recent = RecentPoses()
        self.own_rest: Calibration | None = None  # once it is taken, if `calibrate` asks for it
        self._steady, self._gestures = SteadyPose(), GestureReader()
        self._positioner = Positioner(options.fov, options.mirrored)
        self._first: Pose | None = None
        self._settled = -math.inf if at_the_start else math.inf
        self._announced = NO_FACE

    def start_afresh(self) -> None:
        """The next frame sets the direction at once, as after a calibration."""
        self.debouncer, self.own_rest = Debouncer(HOLD, self.debouncer.margin), None

    def see(self, face: Face, detected: Pose | None, moment: Moment, options: Options) -> None:
        """`detected` is the detector's pose, as the picture shows it."""
        (picture, time, lasts), gesture = moment, None
        events: list[str] = []
        flip = Pose.mirrored if options.mirrored else _as_it_is
        seen = face.pose or (detected and flip(detected))
        if seen and detected:
            steadied = flip(self._steady.update(picture.pixels, face.box, flip(seen), time))
            self._settled = min(self._settled, time + _SETTLING)
            if time >= self._settled:
                gesture, events = self._gestures.update(time, steadied)
            seen, self._first = steadied if options.smooth else seen, self._first or steadied
            self.has_turned |= math.dist(self._first[:2], steadied[:2]) > _ALIVE
        if seen:
            self.recent.add(time, seen)
            face = self._as_measured(face, seen, options)
        swinging = gesture is not None and gesture.strokes >= LEAST_STROKES
        # A quick turn away may be the start of a gesture, but a return to straight need not wait.
        moving = swinging or (self._steady.speed > _MOVING and face.direction != "straight")
        self.debouncer.see(face.scores, time, options.hold, lasts, moving)
        direction = self.debouncer.answer
        if self.debouncer.has_held and direction != self._announced:
            self._announced, events = direction, [direction, *events]
        position = detected and self._positioner.update(face.box, picture.size, time)
        self.state = State(direction, face, events, time, None, seen, position, gesture)

    def miss(self, moment: Moment, options: Options) -> None:
        self.debouncer.miss(moment.time, options.hold, moment.lasts)
        self.state = State(self.debouncer.answer, None, [], moment.time)
        if self.state.direction == NO_FACE:
            self.recent.clear()
            self._announced, self._settled = NO_FACE, math.inf

    def _as_measured(self, face: Face, seen: Pose, options: Options) -> Face:
        """The model's answer, after any smoothing, calibration and change of `turn`."""
        boundaries, rest = options.boundaries, options.calibration
        if options.calibrate:
            rest = self.own_rest or self.recent.rest()
            self.own_rest = rest if self.own_rest or self.recent.spans(SPAN) else None
        if boundaries and rest:
            return boundaries.calibrated().face(
                seen.measured_from(rest.pose), face.box, face.window
            )
        if boundaries and (options.smooth or boundaries is not options.model.head.boundaries):
            return boundaries.face(seen, face.box, face.window)
        return face


def _as_it_is(pose: Pose) -> Pose:
    return pose
