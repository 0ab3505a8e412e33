"""The process that presses keys for `Desktop`. It reads a list of actions from each line.

It releases whatever is down when its input ends or falls silent, however that came about.
"""

import json
import signal
import sys
from contextlib import suppress
from importlib import import_module
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

from facepose.control.actions import parts_of

DONE, PAUSE = "done", "pause"
SILENCE = 1.0  # seconds, after which either process takes the other to be stopped or stuck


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
    """Checks the `chords` against the keyboard, and releases any that were `left_down`."""

    def __init__(self, chords: list[str], pause_keys: list[str], left_down: list[str]) -> None:
        system = "x11" if sys.platform == "linux" else "native"
        self._devices = import_module(f"facepose.control.{system}").Devices()
        self._down = {chord: self._find(chord) for chord in left_down}
        self._has_pointed = False
        self.release_all()
        for chord in chords:
            self._find(chord)
        self._devices.listen(pause_keys, lambda: _answer(PAUSE))

    def do(self, action: dict[str, Any]) -> None:
        match action:
            case {"action": "press", "key": chord}:
                self._down[chord] = self._find(chord)
                for key in self._down[chord]:
                    self._devices.press(key, True)
            case {"action": "release", "key": chord}:
                self._release(chord)
            case {"action": "move", "x": x, "y": y}:
                self._devices.move((x, y))
                self._has_pointed = True
            case {"action": "click", "x": x, "y": y, "button": button, "count": count}:
                if self._has_pointed:  # Otherwise the pointer is the real mouse's to place.
                    self._devices.move((x, y))
                self._devices.click(button, count)
            case {"action": "scroll", "dx": dx, "dy": dy}:
                self._devices.scroll(dx, dy)

    def release_all(self) -> None:
        for chord in reversed(list(self._down)):
            self._release(chord)

    def _release(self, chord: str) -> None:
        """A key that another chord holds too stays down."""
        others = [key for held, keys in self._down.items() if held != chord for key in keys]
        for key in reversed(self._down.get(chord, [])):
            if key not in others:
                self._devices.press(key, False)
        self._down.pop(chord, None)

    def _find(self, chord: str) -> list[Any]:
        names = parts_of(chord)
        is_shortcut = any(name.startswith(("ctrl", "alt", "cmd")) for name in names)
        keys = (key for name in names for key in self._devices.find(name, is_shortcut))
        return list(dict.fromkeys(keys))


def _answer(message: str) -> None:
    with suppress(OSError):  # The program may have gone.
        sys.stdout.write(json.dumps(message) + "\n")
        sys.stdout.flush()


def _serve(wishes: dict[str, list[str]]) -> None:
    for name in ("SIGTERM", "SIGINT"):
        signal.signal(getattr(signal, name), lambda *_: sys.exit())
    presser, orders = Presser(**wishes), messages(open(0, "rb"))  # noqa: SIM115
    _answer(DONE)
    try:
        while True:
            try:
                actions = orders.get(timeout=SILENCE)
            except Empty:
                presser.release_all()
                continue
            if actions is None:
                return
            for action in actions:
                presser.do(action)
            _answer(DONE)
    finally:
        presser.release_all()


if __name__ == "__main__":
    try:
        _serve(json.loads(sys.argv[1]))
    except Exception as error:
        _answer(str(error) or f"pressing keys failed with {type(error).__name__}")
