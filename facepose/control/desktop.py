"""The real keyboard and mouse, worked by a second process so that no key can be left down.

A process that is killed or stuck cannot release its keys, so each of the two does it for the other.
"""

import json
import math
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from queue import Empty
from time import monotonic
from typing import Any, Self

from facepose.control import presser
from facepose.control.actions import Action, Press, Release
from facepose.errors import FaceposeError

_START_WITHIN = 30.0  # seconds
# Out of reach of whatever ends the terminal's processes. The flags detach it on Windows.
_APART: Any = {"creationflags": 0x208} if os.name == "nt" else {"start_new_session": True}


class Desktop:
    """Use it in a `with` block. `chords` are those that it will be asked to press."""

    def __init__(self, chords: Iterable[str], pause_keys: Sequence[str]) -> None:
        _check_possible()
        self._wishes = {"chords": sorted(chords), "pause_keys": pause_keys}
        self._held: list[str] = []
        self._maybe_down: dict[str, None] = {}  # those, and any whose release is not confirmed
        self._pauses = self._unanswered = 0
        self._waited_from = math.inf
        self._start()

    def do(self, actions: Sequence[Action]) -> None:
        """Call it for every frame, even with no actions: silence releases the keys."""
        self._hear()
        if self._process.poll() is not None or monotonic() - self._waited_from > presser.SILENCE:
            self._stop()
            self._start()
        for action in actions:
            if isinstance(action, Press):
                self._held.append(action.key)
                self._maybe_down[action.key] = None
            elif isinstance(action, Release) and action.key in self._held:
                self._held.remove(action.key)
        self._unanswered += 1
        self._waited_from = min(self._waited_from, monotonic())
        with suppress(OSError):  # That it has died shows next time.
            self._orders.write(json.dumps([a.as_json() for a in actions]).encode() + b"\n")

    def commands(self) -> list[str]:
        """`pause`, once for each press of the pause key since the last call."""
        self._hear()
        pauses, self._pauses = self._pauses, 0
        return [presser.PAUSE] * pauses

    def close(self) -> None:
        if not self._stop() and self._maybe_down:
            self._start()
            self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self) -> None:
        wishes = json.dumps(self._wishes | {"left_down": list(self._maybe_down)})
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", presser.__name__, wishes],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            **_APART,
        )
        assert self._process.stdin and self._process.stdout
        self._orders, self._news = self._process.stdin, presser.messages(self._process.stdout)
        self._held, self._maybe_down, self._unanswered, self._waited_from = [], {}, 0, math.inf
        answer = None
        with suppress(Empty):
            answer = self._news.get(timeout=_START_WITHIN)
        if answer != presser.DONE:
            self._stop()
            raise FaceposeError(answer or "the process that presses the keys could not start")

    def _stop(self) -> bool:
        """Whether it ended well, and so has released everything."""
        self._orders.close()
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(presser.SILENCE) == 0
        self._process.kill()
        return self._process.wait() == 0

    def _hear(self) -> None:
        for message in [self._news.get() for _ in range(self._news.qsize())]:
            if message == presser.DONE:
                self._unanswered -= 1
                self._waited_from = monotonic() if self._unanswered else math.inf
            elif message == presser.PAUSE:
                self._pauses += 1
            elif message:
                raise FaceposeError(message)
        if not self._unanswered:
            self._maybe_down = dict.fromkeys(self._held)


def _check_possible() -> None:
    if not find_spec("Xlib" if sys.platform == "linux" else "pynput"):
        raise FaceposeError(
            'pressing keys needs more packages. Run: pip install "facepose[control]"'
        )
    if sys.platform != "linux":
        return
    session = os.environ.get("XDG_SESSION_TYPE")
    if session == "wayland" or (os.environ.get("WAYLAND_DISPLAY") and session != "x11"):
        raise FaceposeError(
            "Wayland does not let one program press keys in another. Log out, and choose an X11 "
            "or Xorg session on the login screen. To reach only X11 programs from here, such as "
            "most games, put XDG_SESSION_TYPE=x11 before the command"
        )
    if not os.environ.get("DISPLAY"):
        raise FaceposeError("there is no display to press keys on; --dry-run needs none")
