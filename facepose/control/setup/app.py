"""A session whose settings change as it runs, and are saved at each change."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path
from time import monotonic, sleep
from typing import Any

import numpy as np

from facepose.control.actions import Action, Click, HeadPose, Move, Pause, Resume
from facepose.control.computer import Computer
from facepose.control.session import Session, source_of
from facepose.control.settings import Settings, write_settings
from facepose.control.setup.window import SetupWindow
from facepose.control.window import Display, Sign, StatusWindow
from facepose.errors import FaceposeError
from facepose.imaging.samples import Pixels
from facepose.inference.model import Model
from facepose.results import Pose

_RETRY, _BLANK_STEP = 2.0, 0.05  # seconds, while the source cannot be opened


class App(Session):
    """While the set-up window is open it is `trying`, and presses nothing.

    `problem` is the last thing that went wrong, for the window to show.
    """

    def __init__(
        self, model: Model, settings: Settings, computer: Computer, display: Display, path: Path
    ) -> None:
        super().__init__(model, settings, computer, display, self._keep_rest)
        self.model, self.path, self.problem = model, path, ""
        self._computer, self._display = computer, display
        self._window: SetupWindow | None = None

    @property
    def trying(self) -> bool:
        return self._window is not None

    def open_setup(self) -> None:
        self._do(self.steering.controller.let_go(), 0)
        self._connect(self.settings)
        self._display.clear()
        self._show(SetupWindow(self._display, self))

    def start(self) -> None:
        """Leave the set-up window, or stay in it if the keys cannot be pressed."""
        if self._connect(self.settings) and self.change():
            self.steering.controller.let_go()  # Nothing that the trial held is really down.
            self._display.clear()
            self._show(StatusWindow(self._display, self.steering.controller, with_settings=True))
        elif not self.trying:
            self.open_setup()

    def change(self, **changes: Any) -> bool:
        """Use and save other settings. If they cannot be used, say why and return False."""
        settings = replace(self.settings, **changes)
        moved = _view(settings) != _view(self.settings)
        try:
            if moved:
                settings = replace(settings, calibration=None)
                self.steering.start_afresh(settings)
            if changes.keys() & {"keys", "pointer_on", "opentrack_on", "pause_sound"}:
                self._computer.connect(settings)
            self.steering.adjust(settings)
            self.settings, self.problem = settings, ""
            write_settings(settings, self.path)
        except FaceposeError as error:
            self.problem = str(error)
        return not self.problem

    def _connect(self, settings: Settings) -> bool:
        try:
            self._computer.connect(settings)
        except FaceposeError as error:
            self.problem = str(error)
            return False
        return True

    def _show(self, window: SetupWindow | StatusWindow) -> None:
        self.steering.controller.mouse.on_window = window.covers
        self._window = window if isinstance(window, SetupWindow) else None
        self.panels = [window, Sign(self._display, self.steering.controller)]

    def _keep_rest(self, rest: Pose) -> None:
        self.settings = replace(self.settings, calibration=rest)
        if self.path.exists():
            write_settings(self.settings, self.path)

    def _obey(self, command: str) -> list[Action]:
        if own := {"settings": self.open_setup, "start": self.start}.get(command):
            own()
            return []
        return super()._obey(command)

    def _do(self, actions: Sequence[Action], time: float) -> list[tuple[float, Action]]:
        """In a trial the pointer moves, and clicks on the set-up window alone."""
        if window := self._window:
            actions = [
                action
                for action in actions
                if isinstance(action, Move | Pause | Resume | HeadPose)
                or (
                    isinstance(action, Click)
                    and self.settings.pointer_on
                    and window.covers((action.x, action.y))
                )
            ]
        return super()._do(actions, time)

    def _frames(self) -> Generator[tuple[Pixels, float], None, None]:
        """They never end: a video plays again, and a source that fails gives black ones."""
        began, blank = monotonic(), np.zeros((480, 640), np.uint8)
        while True:
            view = _view(self.settings)
            try:
                with source_of(self.settings, paced=True) as frames:
                    offset, self.problem = monotonic() - began, ""
                    for pixels, time in frames:
                        yield pixels, offset + time
                        if _view(self.settings) != view:
                            break
            except FaceposeError as error:
                self.problem, failed = str(error), monotonic()
                if not self.trying:
                    self.open_setup()
                while monotonic() - failed < _RETRY and _view(self.settings) == view:
                    sleep(_BLANK_STEP)
                    yield blank, monotonic() - began


def _view(settings: Settings) -> tuple[object, ...]:
    return settings.source_name, settings.source_rotate, settings.source_mirrored
