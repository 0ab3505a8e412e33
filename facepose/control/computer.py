"""Everything real that the controller reaches: keyboard, mouse, opentrack, sound and the screen."""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from facepose.control.actions import Action, HeadPose, Pause, Resume
from facepose.control.bindings import Binding, keys_of
from facepose.control.desktop import Desktop
from facepose.control.opentrack import sender
from facepose.control.settings import Settings
from facepose.errors import FaceposeError

if TYPE_CHECKING:
    from facepose.control.window import Display

_log = logging.getLogger(__name__)


class Computer:
    """`connect` it before use, and `close` it after."""

    def __init__(self) -> None:
        self._stack, self._needs, self._sound = ExitStack(), object(), False
        self._desktop: Desktop | None = None
        self._send: Callable[[HeadPose], None] | None = None

    def connect(self, settings: Settings) -> None:
        """Open what `settings` need. If that fails, what was open stays so."""
        chords = {Binding.parse(text).chord for text in settings.keys.values()} - {""}
        address = settings.opentrack_on and settings.opentrack_address
        needs, self._sound = (
            (chords, address, settings.pause_key, settings.presses),
            settings.pause_sound,
        )
        if needs == self._needs:
            return
        with ExitStack() as stack:
            send, desktop = stack.enter_context(sender(address)) if address else None, None
            try:
                desktop = stack.enter_context(Desktop(chords, keys_of(settings.pause_key)))
            except FaceposeError as error:
                if settings.presses:
                    raise
                _log.warning("Going on without the pause key: %s.", error)
            self.close()
            self._stack, self._needs, self._send, self._desktop = (
                stack.pop_all(),
                needs,
                send,
                desktop,
            )

    def commands(self) -> list[str]:
        """What the pause key has asked for since the last call."""
        return self._desktop.commands() if self._desktop else []

    def do(self, actions: Sequence[Action]) -> None:
        for action in actions:
            if isinstance(action, HeadPose) and self._send:
                self._send(action)
            if isinstance(action, Pause | Resume):
                _log.info("Paused." if isinstance(action, Pause) else "Resumed.")
                if self._sound:
                    Thread(target=_play, args=[action.name], daemon=True).start()
        if self._desktop:
            self._desktop.do([action for action in actions if not isinstance(action, HeadPose)])

    def close(self) -> None:
        self._stack.close()


def open_display() -> "Display":
    try:
        from facepose.control.window import Display  # Some builds of Python have no Tk.
    except ImportError:
        raise FaceposeError(
            "this Python lacks Tk, which draws the window. On Debian or Ubuntu run: "
            "sudo apt-get install python3-tk (with Homebrew: brew install python-tk)"
        ) from None
    return Display()


def _play(name: str) -> None:
    try:
        from playsound3 import playsound  # Its import looks for a player, which takes a moment.

        playsound(Path(__file__).with_name("sounds") / f"{name}.wav")
    except Exception as error:  # Silence is no reason to stop.
        _log.warning("No sound could be played: %s", error)
