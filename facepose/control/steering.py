"""A tracker and a controller, joined: frames in, actions out."""

import math
from typing import Any

from facepose.control.actions import Action, Point
from facepose.control.controller import DRY_SCREEN, Controller
from facepose.control.presence import Presence
from facepose.control.settings import Settings
from facepose.control.switches import Switch
from facepose.errors import FaceposeError
from facepose.imaging.samples import Pixels
from facepose.inference.model import Model
from facepose.motion.rest import Calibration
from facepose.pipeline.tracker import Tracker
from facepose.results import State


class Steering:
    """`readings` has each face switch's latest, from 0 to 100."""

    def __init__(self, model: Model, settings: Settings, screen: Point = DRY_SCREEN) -> None:
        self._gives_angles = bool(model.head.boundaries)
        sees_poses = self._gives_angles or model.preparation.framing == "face"
        self.controller = Controller(settings, model.classes, screen, sees_poses)
        if not sees_poses and self.controller.needs_poses:
            raise FaceposeError(
                f"{model.name}: looks for no face, so it gives its classes alone: "
                "no pointer, opentrack, tilts or gestures"
            )
        self._model = model
        self.readings: dict[str, float] = {}
        self.start_afresh(settings)

    def start_afresh(self, settings: Settings) -> None:
        """For another view of the user, such as another camera's."""
        view: dict[str, Any] = {"smallest": settings.head_smallest, "fov": settings.source_fov}
        self.tracker = Tracker(self._model, mirrored=settings.source_mirrored, smooth=True, **view)
        self.tracker.primary.kept_from_smaller = math.inf  # Nobody behind the user gets the keys.
        self.controller.user = Presence(self.controller.user.neutral, settings.calibration)
        self.adjust(settings)

    def adjust(self, settings: Settings) -> None:
        """Take other keys, thresholds and speeds, without losing the user."""
        self.controller.adjust(settings)
        self.tracker.hold, self.tracker.turn = settings.head_hold, settings.head_turn
        self.tracker.thresholds = settings.thresholds if self._gives_angles else {}
        self._switches = {name: Switch(file) for name, file in settings.switches.items()}

    def command(self, name: str) -> list[Action]:
        if name == "recentre":
            self.tracker.primary.track = None
        return self.controller.command(name)

    def update(self, pixels: Pixels, time: float) -> tuple[State, list[Action]]:
        rest = self.controller.user.rest
        if rest and self._gives_angles and self.tracker.calibration != Calibration.of(rest):
            self.tracker.calibration = Calibration.of(rest)
        state, mirrored = self.tracker.update(pixels, time), self.tracker.mirrored
        if face := state.face:
            self.readings = {
                n: one.read(pixels, face, mirrored) for n, one in self._switches.items()
            }
        return state, self.controller.update(state, self.readings)
