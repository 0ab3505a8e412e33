"""One run of `control`: frames from the source, through the steering, to the computer."""

import logging
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Protocol

from facepose.control import status
from facepose.control.actions import Action
from facepose.control.computer import Computer
from facepose.control.controller import DRY_SCREEN
from facepose.control.settings import Settings
from facepose.control.steering import Steering
from facepose.errors import FaceposeError
from facepose.imaging.samples import Pixels
from facepose.inference.loading import load
from facepose.inference.model import Model
from facepose.results import Pose, State
from facepose.video import Frames, is_camera, open_frames
from facepose.video.frames import parse_size

if TYPE_CHECKING:
    from facepose.control.window import Display

_log = logging.getLogger(__name__)


class Panel(Protocol):
    def show(self, pixels: Pixels, state: State) -> None: ...

    def commands(self) -> list[str]:
        """What its buttons have asked for since the last call."""


def model_of(settings: Settings) -> Model:
    """One that cannot read a camera says so before the camera is switched on."""
    names = settings.model_classes
    model = load(settings.model_name, classes=names.split(",") if names else None)
    model = model.anyway() if settings.model_anyway else model
    if is_camera(settings.source_name):
        model.check_suits()
    return model


def source_of(settings: Settings, paced: bool) -> Frames:
    size = parse_size(settings.source_size) if settings.source_size else None
    rotate, fps = settings.source_rotate, settings.source_fps
    return open_frames(
        settings.source_name, rotate=rotate, size=size, fps=fps, grey=True, paced=paced
    )


class Session:
    """With no `computer` it is a dry run. `keep` is told each new resting pose."""

    def __init__(
        self,
        model: Model,
        settings: Settings,
        computer: Computer | None,
        display: "Display | None",
        keep: Callable[[Pose], None],
    ) -> None:
        self.settings, self.computer, self.display, self._keep = settings, computer, display, keep
        self.steering = Steering(model, settings, display.size if display else DRY_SCREEN)
        self.panels: list[Panel] = []
        self.has_quit = False

    def actions(self, stopped: Callable[[], bool]) -> Iterator[tuple[float, Action]]:
        """Run until the source ends or the user quits, and yield what is done."""
        time, rest = 0.0, self.settings.calibration
        try:
            with closing(self._frames()) as frames:
                for pixels, time in frames:
                    state, actions = self.steering.update(pixels, time)
                    commands = self.computer.commands() if self.computer else []
                    commands += [name for panel in self.panels for name in panel.commands()]
                    actions += [action for name in commands for action in self._obey(name)]
                    yield from self._do(actions, time)
                    for panel in self.panels:
                        panel.show(pixels, state)
                    if self.display:
                        self.display.root.update()
                    if (now := self.steering.controller.user.rest) not in (rest, None):
                        self._note_rest(rest := now)
                    if self.has_quit or stopped():
                        break
        except (Exception, KeyboardInterrupt):
            yield from self._do(self.steering.controller.let_go(), time)
            raise
        yield from self._do(self.steering.controller.let_go(), time)

    def _frames(self) -> Generator[tuple[Pixels, float], None, None]:
        with source_of(self.settings, paced=bool(self.computer)) as frames:
            for line in status.summary(self.steering.controller):
                _log.info(line)
            yield from frames

    def _obey(self, command: str) -> list[Action]:
        self.has_quit |= command == "quit"
        return [] if self.has_quit else self.steering.command(command)

    def _do(self, actions: Sequence[Action], time: float) -> list[tuple[float, Action]]:
        if self.computer:
            self.computer.do(actions)
        return [(time, action) for action in actions]

    def _note_rest(self, rest: Pose) -> None:
        _log.info("Straight is now yaw %+d°, pitch %+d°.", round(rest.yaw), round(rest.pitch))
        try:
            self._keep(rest)
        except FaceposeError as error:  # That is no reason to take away someone's keyboard.
            _log.warning("It was not saved: %s", error)
