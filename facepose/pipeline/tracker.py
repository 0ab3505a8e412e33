"""One person's steady head direction, and gestures, from a stream of frames."""

from collections.abc import Mapping
from dataclasses import replace
from time import monotonic
from typing import Any

from facepose.imaging.reading import PictureSource, read_picture
from facepose.inference.loading import load
from facepose.inference.model import Model
from facepose.motion.debouncer import HOLD
from facepose.motion.position import FOV
from facepose.motion.rest import Calibration
from facepose.pipeline.options import Options
from facepose.pipeline.people import Pipeline
from facepose.pipeline.person import Person
from facepose.results import GESTURES, NO_FACE, State
from facepose.tracking.primary import PrimaryUser

_WORTH_SEEING = 0.9  # of the user's size. While they are in view, no smaller face can matter.


class Tracker:
    """Follows the first face that appears, until it has left or a much larger one has come.

    A direction must last `hold` seconds to count. `turn` is the yaw, in degrees, that counts as
    left or right; up and down scale with it. `mirrored` declares frames that are mirror images.
    `turn` and `calibration` need a model that gives angles, as `webcam` does. `smooth` gives the
    steadied angles. `smallest` is the height in pixels of the smallest face to look for, and `fov`
    the degrees that the camera sees across. `anyway` makes a model of the whole CMU pictures answer
    on others.
    """

    def __init__(
        self,
        model: Model | None = None,
        *,
        hold: float = HOLD,
        turn: float | None = None,
        mirrored: bool = False,
        calibration: Calibration | None = None,
        smooth: bool = False,
        smallest: float | None = None,
        fov: float = FOV,
        anyway: bool = False,
    ) -> None:
        model = model or load()
        self.model, self.mirrored = model.anyway() if anyway else model, mirrored
        options = Options(
            self.model, hold, turn, mirrored, calibration, False, smooth, smallest, fov
        )
        self._pipeline, self.primary = Pipeline(options), PrimaryUser()
        self._direction = self._announced = ""
        self._time = 0.0

    @property
    def hold(self) -> float:
        return self._pipeline.options.hold

    @hold.setter
    def hold(self, seconds: float) -> None:
        self._change(hold=seconds)

    @property
    def turn(self) -> float | None:
        boundaries = self._pipeline.options.boundaries
        return boundaries.turn if boundaries else None

    @turn.setter
    def turn(self, degrees: float | None) -> None:
        self._change(turn=degrees)

    @property
    def thresholds(self) -> Mapping[str, float]:
        """The degrees at which `left`, `right`, `up` and `down` begin. Set any of them."""
        boundaries = self._pipeline.options.boundaries
        return boundaries.thresholds if boundaries else {}

    @thresholds.setter
    def thresholds(self, degrees: Mapping[str, float]) -> None:
        self._change(thresholds=degrees)

    @property
    def calibration(self) -> Calibration | None:
        """The neutral pose, once it is known. The angles of each `face` are measured from it."""
        return self._pipeline.options.calibration

    @calibration.setter
    def calibration(self, calibration: Calibration | None) -> None:
        self._recalibrate(calibration, False)

    def calibrate(self) -> None:
        """Make the present pose the neutral one, or the next if there is no face yet."""
        user = self._user
        rest = user.recent.rest() if user and user.state.seen else None
        self._recalibrate(rest, rest is None)

    def update(self, frame: PictureSource, time: float | None = None, lasts: float = 0.0) -> State:
        """Take a frame (grey, RGB or BGR) and its time in seconds, which is now by default.

        `lasts` is the seconds until the next frame, if that is known. A time earlier than the last
        starts afresh, as for a new clip.
        """
        picture, time = read_picture(frame), monotonic() if time is None else time
        if time < self._time:
            self.primary.track, self._direction = None, ""
        track, self._time = self.primary.track, time
        smallest = (
            _WORTH_SEEING * track.box.height * picture.size[1] if track and track.visible else 0
        )
        if self._pipeline.update(picture, time, lasts, smallest):
            people = self._pipeline.people
            self.primary.update(list(people), [t for t in people if people[t].has_turned], time)
        user = self._user
        if user and user.own_rest:
            self._change(calibration=user.own_rest, calibrate=False)
            user.own_rest = None
        return self._state(user, time)

    @property
    def _user(self) -> Person | None:
        return self._pipeline.people.get(self.primary.track) if self.primary.track else None

    def _state(self, user: Person | None, time: float) -> State:
        """A face that appears must last the hold. Only the first frame has nothing to wait on."""
        state = user.state if user else State(NO_FACE, None, [])
        is_plain = not user or user.debouncer.has_held or state.direction == NO_FACE
        if is_plain or not self._direction:
            self._direction = state.direction
        events = [event for event in state.events if event in GESTURES and event != state.direction]
        if is_plain and state.direction != self._announced:
            self._announced = state.direction
            events.insert(0, state.direction)
        person = self.primary.number or None
        return State(
            self._direction,
            state.face,
            events,
            time,
            person,
            state.seen,
            state.position,
            state.gesture,
        )

    def _recalibrate(self, calibration: Calibration | None, calibrate: bool) -> None:
        self._change(calibration=calibration, calibrate=calibrate)
        for person in self._pipeline.people.values():
            person.start_afresh()

    def _change(self, **changes: Any) -> None:
        self._pipeline.options = replace(self._pipeline.options, **changes)
