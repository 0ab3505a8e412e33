"""A steady head direction, and gestures, from a stream of frames."""

import math
from time import monotonic

from facepose.errors import FaceposeError
from facepose.formats.loading import load
from facepose.imaging.reading import Picture, PictureSource, read_picture
from facepose.inference.directions import Boundaries
from facepose.inference.model import Model
from facepose.live.calibration import Calibration, Calibrator
from facepose.live.following import Follower
from facepose.live.gestures import GestureReader
from facepose.live.steadying import Steadier
from facepose.results import Face, Pose, State
from facepose.threads import one_thread

HOLD = 0.16


class Tracker:
    """Follows the first face that appears, until it leaves.

    A direction must last `hold` seconds to count. `turn` is the yaw, in degrees, that counts as
    left or right; up and down scale with it. `mirrored` declares frames that are mirror images.
    `turn` and `calibration` need a model that gives angles, as `webcam` does.
    """

    _time: float

    def __init__(
        self,
        model: Model | None = None,
        *,
        hold: float = HOLD,
        turn: float | None = None,
        mirrored: bool = False,
        calibration: Calibration | None = None,
        anyway: bool = False,
    ) -> None:
        self.model, self.mirrored = model or load(), mirrored
        self._anyway = anyway
        if turn is not None or calibration:
            self._need_angles()
        self.turn = Boundaries.turn if turn is None else turn
        if not 1 <= self.turn <= 90:
            raise FaceposeError("turn must be from 1 to 90 degrees")
        self._calibrator = Calibrator(calibration)
        self._steadier = Steadier(HOLD)
        self.hold = hold
        self._reported: str | None = None
        self._restart()

    @property
    def hold(self) -> float:
        return self._steadier.hold

    @hold.setter
    def hold(self, seconds: float) -> None:
        if not 0 <= seconds < math.inf:
            raise FaceposeError("hold must be 0 seconds or more")
        self._steadier.hold = seconds

    @property
    def calibration(self) -> Calibration | None:
        """The neutral pose, once it is known. The angles of each `face` are measured from it."""
        return None if self._calibrator.waiting else self._calibrator.calibration

    def calibrate(self) -> None:
        """Make the present pose the neutral one, or the next if there is no face yet."""
        self._need_angles()
        self._calibrator.request()
        self._steadier = Steadier(self.hold)

    def update(self, frame: PictureSource, time: float | None = None) -> State:
        """Take a frame (grey, RGB or BGR) and its time in seconds, which is now by default.

        A time earlier than the last starts afresh, as for a new clip.
        """
        time = monotonic() if time is None else float(time)
        if not math.isfinite(time):
            raise FaceposeError("a frame's time must be a number of seconds")
        picture = read_picture(frame)
        if not self._anyway:
            self.model.check_suits(picture.size)
        if time < self._time:
            self._restart()
        self._time = time
        with one_thread:
            face, gesture = self._look(picture, time)
        direction = self._steadier.update(face, time, self._gestures)
        events = [direction] if direction != self._reported else []
        self._reported = direction
        return State(direction, face, [*events, gesture] if gesture else events, time)

    def _restart(self) -> None:
        self._time = -math.inf
        self._follower = Follower(self.model.locator)
        self._gestures: GestureReader = GestureReader()
        self._steadier = Steadier(self.hold)
        self._calibrator.lose_face()

    def _look(self, picture: Picture, time: float) -> tuple[Face | None, str | None]:
        model = self.model
        if model.preparation.takes_whole(picture.size):
            return model.judge(model.framer.frame(picture), self.mirrored)[0], None
        sighting = self._follower.update(picture.pixels, time)
        if sighting is None or sighting.pose is None:
            self._calibrator.lose_face()
            return None, None
        seen = sighting.pose.mirrored() if self.mirrored else sighting.pose
        gesture = self._gestures.update(time, seen.yaw, seen.pitch)
        gesture = gesture if self._follower.plain_to_see else None
        [face] = model.judge(model.framer.cut(picture, [sighting]), self.mirrored)
        if not (model.head.boundaries and face.pose):
            return face, gesture
        pose, boundaries = face.pose, model.head.boundaries.scaled(self.turn)
        self._calibrator.see(time, pose.yaw, pose.pitch)
        if rest := self._calibrator.calibration:
            pose = pose.measured_from(Pose(rest.yaw, rest.pitch))
            boundaries = boundaries.calibrated()
        return boundaries.face(pose, face.box, face.window), gesture

    def _need_angles(self) -> None:
        if not self.model.head.boundaries:
            raise FaceposeError(
                f"{self.model.name}: gives no angles, so it takes no calibration or turn; "
                "use webcam, or teach a model in this position"
            )
