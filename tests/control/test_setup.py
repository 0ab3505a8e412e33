"""The set-up window, on a display that the test starts, with a clip as the camera."""

import subprocess
import sys
import time
import tomllib
from contextlib import closing
from itertools import count

import cv2
import numpy as np
import pytest

from facepose.control import switches
from facepose.control.computer import Computer, open_display
from facepose.control.settings import PRESETS, Settings, read_settings
from facepose.control.setup.app import App
from facepose.control.setup.widgets import TARGET, Slider
from tests.control.test_command import clip
from tests.control.test_desktop import soon
from tests.scenes import head, noisy

tk = pytest.importorskip("tkinter")
RATE = 15


def widgets(parent, kind):
    for child in parent.winfo_children():
        yield from [child] * isinstance(child, kind)
        yield from widgets(child, kind)


def open_mouthed(pixels, yaw):
    return cv2.ellipse(pixels.copy(), (round(120 - 0.7 * yaw), 110), (11, 12), 0, 0, 360, 15, -1)


class Sitter:
    """Sits at the window. Frames come as fast as they are read, and clicks are real ones."""

    def __init__(self, app, desk):
        self.app, self.desk, self.yaw, self.mouth, self.sways = app, desk, 0, False, False
        self._rng, self._numbers = np.random.default_rng(0), count()
        app.open_setup()

    def stay(self, seconds):
        def frames():
            for _, number in zip(range(round(seconds * RATE)), self._numbers, strict=False):
                yaw = self.yaw + 2 * round(4 * np.sin(number / 9)) * self.sways
                pixels = open_mouthed(head(yaw), yaw) if self.mouth else head(yaw)
                yield noisy(pixels, self._rng, 2), number / RATE

        self.app._frames = frames
        return [action.as_json() for _, action in self.app.actions(lambda: False)]

    def turn(self, yaw):
        self.yaw = yaw
        done = self.stay(1)
        self.yaw = 0
        return done + self.stay(1)

    def buttons(self, text=""):
        return [b for b in widgets(self.app.display.root, tk.Button) if b["text"].startswith(text)]

    def click(self, target, across=0.5):
        widget = self.buttons(target)[0] if isinstance(target, str) else target
        x = widget.winfo_rootx() + round(across * widget.winfo_width())
        self.desk.xdotool(
            "mousemove", "--sync", x, widget.winfo_rooty() + TARGET // 2, "click", 1, "sleep", 0.1
        )
        self.stay(0.2)

    @property
    def words(self):
        return " ".join(label["text"] for label in widgets(self.app.display.root, tk.Label))


@pytest.fixture
def sitter(lasting_desk, webcam, tmp_path):
    settings = Settings(PRESETS["pages"], pause_sound=False)
    with closing(Computer()) as computer, closing(open_display()) as display:
        sitter = Sitter(
            App(webcam, settings, computer, display, tmp_path / "control.toml"), lasting_desk
        )
        sitter.stay(1)
        yield sitter


def test_every_target_on_every_page_is_large_and_in_the_window(sitter):
    [window] = (
        top
        for top in widgets(sitter.app.display.root, tk.Toplevel)
        if sitter.buttons() and top.title().endswith("set-up")
    )
    for page in ("Camera", "Pointer", "Face switch", "Use", "Movements", "page down"):
        sitter.click(page)
        for button in sitter.buttons():
            assert min(button.winfo_width(), button.winfo_height()) >= TARGET
            bottom = button.winfo_rooty() + TARGET - window.winfo_rooty()
            assert bottom <= window.winfo_height(), (page, button["text"])


def test_the_trial_shows_a_key_and_presses_nothing_until_the_start(sitter):
    assert sitter.turn(40) == []
    assert "right: page down" in sitter.words
    sitter.click("Start")
    assert [action["key"] for action in sitter.turn(40)] == ["page_down"] * 2


def test_a_movement_gets_a_key_by_pressing_it_and_a_threshold_from_its_slider(sitter):
    sitter.click("Movements")
    sitter.click("page down")
    sitter.desk.xdotool("key", "ctrl+n", "sleep", 0.1)
    sitter.stay(0.2)
    [_, right, *_] = widgets(sitter.app.display.root, Slider)
    sitter.click(next(widgets(right, tk.Canvas)), across=40 / 45)
    saved = read_settings(sitter.app.path)
    assert (saved.keys["right"], saved.thresholds["right"]) == ("ctrl+n", 40)
    sitter.turn(28)
    assert "ctrl+n" not in sitter.words
    sitter.turn(56)
    assert "right: ctrl+n" in sitter.words


def test_a_face_switch_is_recorded_and_then_presses_its_key(sitter):
    sitter.click("Face switch")
    sitter.click("Add a face switch")
    sitter.sways = True
    for sitter.mouth in (False, True):
        sitter.stay(switches.LESSON / 2 + 0.3)
    sitter.mouth = sitter.sways = False
    soon(lambda: time.sleep(0.5) or sitter.stay(0.2) or "Learning" not in sitter.words)
    assert "The switch is added" in sitter.words
    for button in ("Choose a key", "enter", "Start"):
        sitter.click(button)
    sitter.sways = True
    assert sitter.stay(4) == []
    sitter.mouth = True
    assert [action["key"] for action in sitter.stay(1)] == ["enter"] * 2


def test_from_the_launcher_to_turning_pages_and_a_second_start_needs_nothing(
    desk, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    camera = clip(tmp_path / "camera.avi", (0, -5, 1.5), (40, -5, 1), (0, -5, 0.5))
    line = [sys.executable, "-m", "facepose.cli.launcher"]

    def turns_a_page():
        assert ["down", "Next"] in iter(lambda: desk.next()[0], None)

    with subprocess.Popen([*line, camera]) as first:
        try:
            window = soon(
                lambda: desk.xdotool("search", "--onlyvisible", "--name", "set-up").strip()
            )
            desk.xdotool("mousemove", "--window", window, 150, 580, "click", 1, "mousemove", 0, 0)
            turns_a_page()
        finally:
            first.terminate()
    assert tomllib.loads((tmp_path / "facepose/control.toml").read_text())["source"]["name"] == str(
        camera
    )
    desk.rest()
    with subprocess.Popen(line) as second:
        try:
            turns_a_page()
        finally:
            second.terminate()
