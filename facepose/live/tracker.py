"""One person's steady head direction, and gestures, from a stream of frames."""

import math
from time import monotonic
from typing import cast

from facepose.errors import FaceposeError
from facepose.formats.loading import load
from facepose.imaging.reading import Picture, PictureSource, read_picture
from facepose.inference.directions import Boundaries
from facepose.inference.model import Model
from facepose.live.calibration import Calibration, Calibrator
from facepose.live.flow import SteadyPose
from facepose.live.gestures import GestureReader
from facepose.live.steadying import HOLD as HOLD
from facepose.live.steadying import Steadier
from facepose.live.tracks.choosing import Chooser
from facepose.live.tracks.track import Track
from facepose.results import Face, Pose, State
from facepose.threads import one_thread


def checked_time(time: float) -> float:
    if not math.isfinite(time):
        raise FaceposeError("a frame's time must be a number of seconds")
    return float(time)


class Tracker:
    """Follows the first face that appears, until it has left or a much larger one has come.

    A direction must last `hold` seconds to count. `turn` is the yaw, in degrees, that counts as
    left or right; up and down scale with it. `mirrored` declares frames that are mirror images.
    `turn` and `calibration` need a model that gives angles, as `webcam` does. `smooth` steadies
    the angles with optical flow. `anyway` makes a model of the whole CMU pictures answer on others.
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
        anyway: bool = False,
    ) -> None:
        model = model or load()
        self.model = model.anyway() if anyway else model
        self.mirrored, self.smooth = mirrored, smooth
        self._steadier, self._calibrator = Steadier(), Calibrator(None)
        # Smoothing needs each frame's own answer, and other models may read slight changes.
        self._thrifty = model.network is model.locator.network and not smooth
        self._chooser = Chooser(model.locator, self._thrifty)
        self._boundaries = model.head.boundaries
        self._time, self._size = -math.inf, (0, 0)
        self._meet_someone()
        self.hold, self.calibration = hold, calibration
        if turn is not None:
            self.turn = turn

    @property
    def hold(self) -> float:
        return self._steadier.hold

    @hold.setter
    def hold(self, seconds: float) -> None:
        if not 0 <= seconds < math.inf:
            raise FaceposeError("hold must be 0 seconds or more")
        self._steadier.hold = seconds

    @property
    def turn(self) -> float | None:
        return self._boundaries.turn if self._boundaries else None

    @turn.setter
    def turn(self, degrees: float) -> None:
        boundaries = self._need_angles()
        if not 1 <= degrees <= 90:
            raise FaceposeError("turn must be from 1 to 90 degrees")
        self._boundaries = boundaries.scaled(degrees)

    @property
    def calibration(self) -> Calibration | None:
        """The neutral pose, once it is known. The angles of each `face` are measured from it."""
        return None if self._calibrator.waiting else self._calibrator.calibration

    @calibration.setter
    def calibration(self, calibration: Calibration | None) -> None:
        if calibration:
            self._need_angles()
        self._calibrator.calibration, self._calibrator.waiting = calibration, False
        self._steadier.start_afresh()

    def calibrate(self) -> None:
        """Make the present pose the neutral one, or the next if there is no face yet."""
        self._need_angles()
        self._calibrator.request()
        self._steadier.start_afresh()

    def update(self, frame: PictureSource, time: float | None = None) -> State:
        """Take a frame (grey, RGB or BGR) and its time in seconds, which is now by default.

        A time earlier than the last starts afresh, as for a new clip.
        """
        picture, time = read_picture(frame), checked_time(monotonic() if time is None else time)
        if time < self._time or picture.size != self._size:
            self.model.check_suits(picture.size)
            self._chooser = Chooser(self.model.locator, self._thrifty, self._chooser.person)
        if time < self._time:
            self._steadier.start_afresh()
        self._time, self._size = time, picture.size
        with one_thread:
            if self.model.preparation.takes_whole(picture.size):
                return self._whole(picture, time)
            person, track = self._chooser.person, self._chooser.update(picture.pixels, time)
            if person != self._chooser.person:
                self._meet_someone()
            return self._read(picture, track, time) if track else self._state(time)

    def _meet_someone(self) -> None:
        self._gestures, self._flow = GestureReader(), SteadyPose()
        self._steadier.forget_face()
        self._calibrator.lose_face()

    def _read(self, picture: Picture, track: Track, time: float) -> State:
        [face] = self.model.judge(self.model.framer.cut(picture, [track.sighting]), self.mirrored)
        located = self._flipped(cast(Pose, track.sighting.pose))
        gesture = self._gestures.update(time, located)
        seen = face.pose or located
        if self.smooth:
            in_picture = self._flow.update(picture.pixels, track.box, self._flipped(seen), time)
            seen = self._flipped(in_picture)
        return self._state(time, face, seen, gesture if track.is_plain else None)

    def _whole(self, picture: Picture, time: float) -> State:
        """No face is looked for, so only a blank frame has none."""
        self._chooser.person = 1
        [face] = self.model.judge(self.model.framer.frame(picture), self.mirrored)
        is_blank = face.window.min() == face.window.max()
        return self._state(time) if is_blank else self._state(time, face, face.pose)

    def _state(
        self,
        time: float,
        face: Face | None = None,
        seen: Pose | None = None,
        gesture: str | None = None,
    ) -> State:
        if face and seen:
            self._calibrator.see(time, seen)
            face = self._as_measured(face, seen)
        else:
            self._calibrator.lose_face()
        events = self._steadier.update(face, time, self._gestures)
        events += [gesture] if gesture else []
        person = self._chooser.person or None
        return State(self._steadier.direction, face, events, time, person, seen)

    def _as_measured(self, face: Face, seen: Pose) -> Face:
        """The model's answer, after any smoothing, calibration and change of `turn`."""
        boundaries, rest = self._boundaries, self._calibrator.calibration
        if boundaries and rest:
            return boundaries.calibrated().face(
                seen.measured_from(rest.pose), face.box, face.window
            )
        if not boundaries or (seen is face.pose and boundaries is self.model.head.boundaries):
            return face
        return boundaries.face(seen, face.box, face.window)

    def _flipped(self, pose: Pose) -> Pose:
        """From the picture's left and right to the person's, or back."""
        return pose.mirrored() if self.mirrored else pose

    def _need_angles(self) -> Boundaries:
        if not self.model.head.boundaries:
            raise FaceposeError(
                f"{self.model.name}: gives no angles, so it takes no calibration or turn; "
                "use webcam, or teach a model in this position"
            )
        return self.model.head.boundaries
