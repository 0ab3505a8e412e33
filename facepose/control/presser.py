"""The process that presses keys for `Desktop`. It reads a list of actions from each line.

It releases whatever is down when its input ends or falls silent, however that came about.
"""

import json
import signal
import sys
from contextlib import suppress
from queue import Empty, SimpleQueue
from string import ascii_lowercase
from threading import Thread
from typing import IO, Any

from facepose.control.actions import parts_of

READY, PAUSE = "ready", "pause"
_SILENCE = 1.0  # seconds, after which the program is taken to be stopped or stuck
_NO_DISPLAY = "pynput cannot reach the display; start facepose from a terminal on the desktop"
_NO_PERMISSION = (
    "macOS does not let this program press keys. In System Settings, open Privacy & Security, "
    "switch on your terminal under both Accessibility and Input Monitoring, and restart it"
)


def messages(stream: IO[bytes]) -> "SimpleQueue[Any]":
    """The JSON value on each line as it arrives, and then None."""
    queue: SimpleQueue[Any] = SimpleQueue()

    def read() -> None:
        with suppress(OSError, ValueError), stream:
            for line in stream:
                queue.put(json.loads(line))
        queue.put(None)

    Thread(target=read, daemon=True).start()
    return queue


class Presser:
    def __init__(self, keys: list[str], pause_keys: list[str]) -> None:
        if sys.platform == "darwin":
            from HIServices import AXIsProcessTrusted  # It comes with pynput.

            if not AXIsProcessTrusted():
                raise PermissionError(_NO_PERMISSION)
        try:
            from pynput import keyboard, mouse  # This connects to the display.
        except ImportError:
            raise OSError(_NO_DISPLAY) from None
        self._pynput_keys, self._buttons = keyboard, mouse.Button
        self._keyboard, self._mouse = keyboard.Controller(), mouse.Controller()
        self._down: list[str] = []
        self._has_pointed = False
        for name in keys + pause_keys:
            self._find(name)
        chord = "+".join(name if len(name) == 1 else f"<{name}>" for name in pause_keys)
        listener = keyboard.GlobalHotKeys({chord: lambda: _answer(PAUSE)})
        listener.start()

    def do(self, action: dict[str, Any]) -> None:
        match action:
            case {"action": "press", "key": chord}:
                for name in parts_of(chord):
                    self._press(name)
            case {"action": "release", "key": chord}:
                self._release(parts_of(chord))
            case {"action": "move", "x": x, "y": y}:
                self._mouse.position, self._has_pointed = (x, y), True
            case {"action": "click", "x": x, "y": y, "button": button, "count": count}:
                if self._has_pointed:  # Otherwise the pointer is the real mouse's to place.
                    self._mouse.position = x, y
                self._mouse.click(self._buttons[button], count)
            case {"action": "scroll", "dx": dx, "dy": dy}:
                self._mouse.scroll(dx, dy)

    def release_all(self) -> None:
        self._release(self._down.copy())

    def _press(self, name: str) -> None:
        device, key = self._find(name)
        self._down.append(name)
        device.press(key)

    def _release(self, names: list[str]) -> None:
        for name in reversed(names):
            if name in self._down:
                self._down.remove(name)
                device, key = self._find(name)
                device.release(key)

    def _find(self, name: str) -> tuple[Any, Any]:
        """The keyboard or the mouse, and its own value for this key or button."""
        if name.endswith("_button"):
            return self._mouse, self._buttons[name.removesuffix("_button")]
        if len(name) > 1:
            if not hasattr(self._pynput_keys.Key, name):
                raise LookupError(f"this computer has no key called {name}")
            return self._keyboard, self._pynput_keys.Key[name]
        if sys.platform == "linux" and name in ascii_lowercase:
            # Sent as a character, it would not be down for a game that asks the keyboard.
            return self._keyboard, self._pynput_keys.KeyCode.from_vk(ord(name))
        return self._keyboard, name


def _answer(message: str) -> None:
    with suppress(OSError):  # The program may have gone.
        sys.stdout.write(json.dumps(message) + "\n")
        sys.stdout.flush()


def _serve(wishes: dict[str, list[str]]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    presser, orders = Presser(**wishes), messages(open(0, "rb"))  # noqa: SIM115
    _answer(READY)
    try:
        while True:
            try:
                actions = orders.get(timeout=_SILENCE)
            except Empty:
                presser.release_all()
                continue
            if actions is None:
                return
            for action in actions:
                presser.do(action)
    finally:
        presser.release_all()


if __name__ == "__main__":
    try:
        _serve(json.loads(sys.argv[1]))
    except Exception as error:
        _answer(str(error) or f"pynput failed with {type(error).__name__}")
