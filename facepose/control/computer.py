"""Everything real that the controller reaches: keyboard, mouse, opentrack and its own windows."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from facepose.control.actions import Action, HeadPose
from facepose.control.bindings import Binding, keys_of
from facepose.control.controller import DRY_SCREEN, Controller
from facepose.control.desktop import Desktop
from facepose.control.opentrack import sender
from facepose.control.settings import Settings
from facepose.errors import FaceposeError
from facepose.imaging.samples import Pixels
from facepose.results import State

if TYPE_CHECKING:
    from facepose.control.window import Display, Sign, StatusWindow

log = logging.getLogger(__name__)


class Computer:
    """Opens what `settings` need, and leaves it to `stack` to close."""

    def __init__(self, settings: Settings, stack: ExitStack, with_window: bool) -> None:
        self._with_window = with_window
        self._desktop: Desktop | None = None
        self._display: Display | None = None
        self._window: StatusWindow | None = None
        self._sign: Sign | None = None
        self._send = None
        if settings.opentrack_on:
            self._send = stack.enter_context(sender(settings.opentrack_address))
        try:
            keys = {key for text in settings.keys.values() for key in Binding.parse(text).keys}
            self._desktop = stack.enter_context(Desktop(keys, keys_of(settings.pause_key)))
        except FaceposeError as error:
            if settings.presses:
                raise
            log.warning(f"Going on without the pause key: {error}.")
        try:
            if with_window or settings.pointer_on:
                self._display = stack.enter_context(closing(_display()))
        except FaceposeError as error:
            if settings.pointer_on:  # It needs the screen's size, and the sign of a coming click.
                raise
            log.warning(f"Going on without a window: {error}.")
        self.screen = self._display.size if self._display else DRY_SCREEN

    def watch(self, controller: Controller, mirrored: bool) -> None:
        """Open the windows that show this controller."""
        if self._display and self._with_window:
            self._window = self._display.status_window(controller, mirrored)
            controller.mouse.on_window = self._window.covers
        if self._display and controller.settings.pointer_on:
            self._sign = self._display.sign(controller)

    def commands(self) -> list[str]:
        """What the pause key and the window's buttons have asked for since the last call."""
        sources = self._desktop, self._window
        return [command for source in sources if source for command in source.commands()]

    def do(self, actions: Sequence[Action]) -> None:
        for action in actions:
            if isinstance(action, HeadPose) and self._send:
                self._send(action)
        if self._desktop:
            self._desktop.do([action for action in actions if not isinstance(action, HeadPose)])

    def show(self, pixels: Pixels, state: State) -> None:
        if self._window:
            self._window.show(pixels, state)
        if self._sign:
            self._sign.show()
        if self._display:
            self._display.root.update()


def _display() -> "Display":
    try:
        from facepose.control.window import Display  # Some builds of Python have no Tk.
    except ImportError:
        raise FaceposeError(
            "this Python lacks Tk, which draws the window. On Debian or Ubuntu run: "
            "sudo apt-get install python3-tk (with Homebrew: brew install python-tk)"
        ) from None
    return Display()
