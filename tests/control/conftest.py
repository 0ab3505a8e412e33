import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from facepose.control.presser import messages


class Desk:
    """A display of its own, covered by a window that records what is pressed."""

    size = 1000, 800

    def __init__(self, stack):
        def start(*line, **options):
            process = subprocess.Popen(line, stdout=subprocess.PIPE, **options)
            stack.callback(process.wait)
            stack.callback(process.terminate)
            return process.stdout

        # -r switches off auto-repeat, so that a held key is one press and one release.
        screen = ["-screen", "0", "{}x{}x24".format(*self.size)]
        server = start("Xvfb", "-displayfd", "1", *screen, "-nolisten", "tcp", "-r", "-noreset")
        self.display = f":{stack.enter_context(server).readline().decode().strip()}"
        self._environment = os.environ | {"DISPLAY": self.display}
        recorder = Path(__file__).with_name("recorder.py")
        self._events = messages(start(sys.executable, recorder, env=self._environment))
        assert self.next() == [["ready"]]

    def next(self, count=1):
        return [self._events.get(timeout=30) for _ in range(count)]

    def rest(self):
        """Every event so far: a key sent now arrives after them."""
        self.xdotool("key", "F12")
        return list(iter(lambda: self.next()[0], ["up", "F12"]))[:-1]

    def xdotool(self, *words):
        line = ["xdotool", *map(str, words)]
        return subprocess.run(line, env=self._environment, capture_output=True, text=True).stdout


@contextmanager
def new_desk():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    pytest.importorskip("tkinter")
    with ExitStack() as stack:
        yield Desk(stack)


def in_use(desk, monkeypatch):
    monkeypatch.setenv("DISPLAY", desk.display)
    monkeypatch.setenv("XDG_SESSION_TYPE", "x11")
    return desk


@pytest.fixture
def desk(monkeypatch):
    with new_desk() as desk:
        yield in_use(desk, monkeypatch)


@pytest.fixture(scope="session")
def _lasting_desk():
    with new_desk() as desk:
        yield desk


@pytest.fixture
def lasting_desk(_lasting_desk, monkeypatch):
    """For windows of this process: Tk ends it if a display that it has used goes away."""
    return in_use(_lasting_desk, monkeypatch)
