"""The live model's answer to each frame, and the calibration, which outlasts a change of model."""

from typing import Any

from facepose.errors import FaceposeError
from facepose.imaging.reading import Pixels
from facepose.inference.model import Model, UnsuitedError
from facepose.motion.debouncer import HOLD
from facepose.motion.rest import Calibration
from facepose.pipeline.tracker import Tracker
from facepose.results import State
from facepose.studio.readings import reading

_SETTLING = 1.0  # seconds for which a face must have been in view before its pose is taken


class Viewer:
    def __init__(
        self, model: Model, hold: float = HOLD, calibration: Calibration | None = None
    ) -> None:
        self.calibration, self.waiting = calibration, False
        self._in_view_since: float | None = None
        self.model, self.tracker = model, self._tracker_for(model, hold)

    @property
    def status(self) -> str:
        return "waiting" if self.waiting else "calibrated" if self.calibration else "uncalibrated"

    def use(self, model: Model) -> None:
        self.waiting = False
        self.model, self.tracker = model, self._tracker_for(model, self.tracker.hold)

    def calibrate(self) -> None:
        if not self.model.head.boundaries:
            raise FaceposeError("This model gives no angles, so it cannot be calibrated.")
        self.waiting, self._in_view_since = True, None

    def stop_waiting(self) -> None:
        self.waiting = False

    def reset_calibration(self) -> None:
        self.calibration = None
        self.use(self.model)

    def see(self, pixels: Pixels, time: float) -> dict[str, Any]:
        try:
            self.model.check_suits()
            state = self.tracker.update(pixels, time)
        except UnsuitedError:
            return {}
        except FaceposeError as error:
            return {"problem": str(error)}
        if self.waiting:
            self._take_pose(state)
        answer = {"direction": state.direction, "events": state.events}
        return reading(self.model, state.face) | answer

    def _take_pose(self, state: State) -> None:
        if not state.face:
            self._in_view_since = None
        elif self._in_view_since is None:
            self._in_view_since = state.time
        elif state.time - self._in_view_since >= _SETTLING:
            self.tracker.calibrate()
            if self.tracker.calibration:
                self.calibration, self.waiting = self.tracker.calibration, False

    def _tracker_for(self, model: Model, hold: float) -> Tracker:
        calibration = self.calibration if model.head.boundaries else None
        return Tracker(model, hold=hold, calibration=calibration)
