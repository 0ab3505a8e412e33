"""The keyboard and mouse of Windows and macOS, through pynput."""

import sys
from collections.abc import Callable
from time import monotonic, sleep
from typing import Any

from facepose.control.actions import Point

_NO_PERMISSION = (
    "macOS does not let this program press keys. In System Settings, open Privacy & Security, "
    "switch on your terminal under both Accessibility and Input Monitoring, and restart it"
)
_MAC_STEPS = 4  # pynput scrolls only 10 pixels a step there
_MOVES_WITHIN = 0.05  # seconds


class Devices:
    """A key is the keyboard or the mouse, with its own value for that key or button."""

    def __init__(self) -> None:
        if sys.platform == "darwin":
            from HIServices import AXIsProcessTrusted  # It comes with pynput.

            if not AXIsProcessTrusted():
                raise PermissionError(_NO_PERMISSION)
        from pynput import keyboard, mouse

        self._keys, self._buttons = keyboard, mouse.Button
        self._keyboard, self._mouse = keyboard.Controller(), mouse.Controller()

    def find(self, name: str, in_shortcut: bool) -> list[Any]:
        if name.endswith("_button"):
            return [(self._mouse, self._buttons[name.removesuffix("_button")])]
        if len(name) > 1 and not hasattr(self._keys.Key, name):
            raise LookupError(f"this computer has no key called {name}")
        return [(self._keyboard, name if len(name) == 1 else self._keys.Key[name])]

    def press(self, key: Any, down: bool) -> None:
        device, value = key
        device.press(value) if down else device.release(value)

    def move(self, point: Point) -> None:
        """On macOS the pointer arrives a little later, and a click must not overtake it."""
        self._mouse.position, deadline = point, monotonic() + _MOVES_WITHIN
        while tuple(map(round, self._mouse.position)) != point and monotonic() < deadline:
            sleep(0.001)

    def click(self, button: str, count: int) -> None:
        self._mouse.click(self._buttons[button], count)

    def scroll(self, right: int, up: int) -> None:
        steps = _MAC_STEPS if sys.platform == "darwin" else 1
        self._mouse.scroll(steps * right, steps * up)

    def listen(self, chord: list[str], heard: Callable[[], None]) -> None:
        """`GlobalHotKeys` would not hear an on-screen keyboard or voice control."""
        words = "+".join(name if len(name) == 1 else f"<{name}>" for name in chord)
        hot_key = self._keys.HotKey(self._keys.HotKey.parse(words), heard)
        listener: Any = self._keys.Listener(
            lambda key, *_: hot_key.press(listener.canonical(key)),
            lambda key, *_: hot_key.release(listener.canonical(key)),
        )
        listener.start()
