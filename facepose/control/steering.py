"""A tracker and a controller, joined: frames in, actions out."""

from facepose.control.actions import Action, Point
from facepose.control.controller import DRY_SCREEN, Controller
from facepose.control.settings import Settings
from facepose.errors import FaceposeError
from facepose.imaging.samples import Pixels
from facepose.inference.model import Model
from facepose.live.calibration import Calibration
from facepose.live.tracker import Tracker
from facepose.results import State


class Steering:
    def __init__(
        self, model: Model, settings: Settings, screen: Point = DRY_SCREEN, mirrored: bool = False
    ) -> None:
        self._gives_angles = bool(model.head.boundaries)
        sees_poses = self._gives_angles or model.preparation.framing == "face"
        self.controller = Controller(settings, model.classes, screen, mirrored, sees_poses)
        if not sees_poses and self.controller.needs_poses:
            raise FaceposeError(
                f"{model.name}: looks for no face, so it gives its classes alone: "
                "no pointer, opentrack, tilts or gestures"
            )
        self.tracker = Tracker(
            model, hold=settings.head_hold, turn=settings.head_turn, mirrored=mirrored, smooth=True
        )

    def update(self, pixels: Pixels, time: float) -> tuple[State, list[Action]]:
        rest = self.controller.user.rest
        if rest and self._gives_angles and self.tracker.calibration != Calibration.of(rest):
            self.tracker.calibration = Calibration.of(rest)
        state = self.tracker.update(pixels, time)
        return state, self.controller.update(state, (pixels.shape[1], len(pixels)))
