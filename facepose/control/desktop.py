"""The real keyboard and mouse, worked by a second process so that no key can be left down.

A program that is killed or crashes cannot release its keys, but a process that outlives it can.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from queue import Empty
from typing import Self

from facepose.control import presser
from facepose.control.actions import Action
from facepose.errors import FaceposeError

_START_WITHIN = 30.0  # seconds


class Desktop:
    """Use it in a `with` block. `keys` are those that it will be asked to press."""

    def __init__(self, keys: Iterable[str], pause_keys: Sequence[str]) -> None:
        _check_possible()
        wishes = json.dumps({"keys": sorted(keys), "pause_keys": pause_keys})
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", presser.__name__, wishes],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,  # out of reach of signals to the terminal's processes
        )
        assert self._process.stdin and self._process.stdout
        self._orders, self._news = self._process.stdin, presser.messages(self._process.stdout)
        answer = None
        with suppress(Empty):
            answer = self._news.get(timeout=_START_WITHIN)
        if answer != presser.READY:
            self.close()
            raise FaceposeError(answer or "pynput, which presses the keys, could not start")

    def do(self, actions: Sequence[Action]) -> None:
        """Call it for every frame, even with no actions: silence releases the keys."""
        try:
            self._orders.write(
                json.dumps([action.as_json() for action in actions]).encode() + b"\n"
            )
        except OSError:
            raise FaceposeError("the keyboard and mouse can no longer be reached") from None

    def commands(self) -> list[str]:
        """`pause`, once for each press of the pause key since the last call."""
        news = [self._news.get() for _ in range(self._news.qsize())]
        if trouble := [message for message in news if message not in (presser.PAUSE, None)]:
            raise FaceposeError(trouble[0])
        return [message for message in news if message]

    def close(self) -> None:
        self._orders.close()
        try:
            self._process.wait(5)
        except subprocess.TimeoutExpired:
            self._process.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _check_possible() -> None:
    if not find_spec("pynput"):
        raise FaceposeError('pressing keys needs pynput. Run: pip install "facepose[control]"')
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
