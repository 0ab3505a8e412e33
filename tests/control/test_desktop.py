"""Real key presses, pointer moves, clicks and windows, on a display that the test starts."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from facepose.control import presser
from facepose.control.actions import Click, Move, Press, Release, Scroll
from facepose.control.bindings import KEYS
from facepose.control.desktop import Desktop
from facepose.errors import FaceposeError

PAUSE_KEYS = ["ctrl", "alt", "p"]
HOLDER = """
import time
from facepose.control.actions import Press
from facepose.control.desktop import Desktop
desktop = Desktop([], ["f9"])
desktop.do([Press("w"), Press("left_button")])
while True:
    desktop.do([])
    time.sleep(0.05)
"""


def soon(condition):
    deadline = time.monotonic() + 30
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def test_keys_chords_clicks_drags_and_scrolls_arrive(desk):
    taps = [step(key) for key in ("page_down", "ctrl+tab", "a", "?") for step in (Press, Release)]
    on_any_keyboard = [key for key in KEYS if not re.fullmatch(r"f(1[3-9]|2\d)", key)]
    with Desktop(on_any_keyboard, PAUSE_KEYS) as desktop:
        desktop.do(taps)
        desktop.do([Move(10, 20), Click(10, 20, "right"), Click(30, 40, "left", 2), Scroll(0, -1)])
        desktop.do([Press("left_button"), Move(300, 200), Release("left_button")])
    events = desk.rest()
    assert [event[1] for event in events if event[0] == "down"] == [
        *("Next", "Control_L", "Tab", "a", "Shift_L", "question"),
        *(3, 1, 1, 5, 1),
    ]
    assert events[2:6] == [
        ["down", "Control_L"], ["down", "Tab"], ["up", "Tab"], ["up", "Control_L"],
    ]  # fmt: skip
    assert ["down", 3, 10, 20] in events
    assert events[-2:] == [["down", 1, 30, 40], ["up", 1, 300, 200]]


def test_a_click_without_the_head_pointer_lands_where_the_mouse_is(desk):
    desk.xdotool("mousemove", 70, 80)
    with Desktop([], PAUSE_KEYS) as desktop:
        desktop.do([Click(960, 540)])
    assert desk.rest()[0] == ["down", 1, 70, 80]


@pytest.mark.parametrize(("keys", "typed"), [(PAUSE_KEYS, "ctrl+alt+p"), (["f9"], "F9")])
def test_the_pause_key_is_heard_while_another_window_has_the_focus(desk, keys, typed):
    with Desktop([], keys) as desktop:
        assert soon(lambda: desk.xdotool("key", typed) or desktop.commands())[0] == "pause"


@pytest.mark.parametrize("name", ["SIGKILL", "SIGSEGV", "SIGSTOP"])
def test_held_keys_are_released_however_the_program_ends(desk, name, tmp_path):
    with subprocess.Popen([sys.executable, "-c", HOLDER], cwd=tmp_path) as program:
        try:
            assert [event[:2] for event in desk.next(2)] == [["down", "w"], ["down", 1]]
            program.send_signal(getattr(signal, name))
            assert [event[:2] for event in desk.next(2)] == [["up", 1], ["up", "w"]]
        finally:
            program.kill()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these sessions")
@pytest.mark.parametrize(
    ("environment", "advice"),
    [
        ({"XDG_SESSION_TYPE": "wayland"}, "choose an X11 or Xorg session"),
        ({"WAYLAND_DISPLAY": "wayland-0"}, "choose an X11 or Xorg session"),
        ({}, "there is no display"),
    ],
)
def test_a_desktop_that_cannot_be_reached_says_what_to_do(monkeypatch, environment, advice):
    monkeypatch.setattr(os, "environ", environment)
    with pytest.raises(FaceposeError, match=advice):
        Desktop([], PAUSE_KEYS)


def test_macos_without_permission_says_what_to_do(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setitem(sys.modules, "HIServices", SimpleNamespace(AXIsProcessTrusted=lambda: 0))
    with pytest.raises(PermissionError, match="Accessibility"):
        presser.Presser([], PAUSE_KEYS, [])


def test_a_key_that_this_computer_lacks_is_refused_at_the_start(desk):
    with pytest.raises(FaceposeError, match="no key called f99"):
        Desktop(["f99"], PAUSE_KEYS)


def layout(desk, name):
    if not shutil.which("setxkbmap"):
        pytest.skip("needs setxkbmap")
    subprocess.run(["setxkbmap", "-display", desk.display, name], check=True)


def keys_down(desk):
    """As the X server has them, which is what games read."""
    from Xlib.display import Display

    with closing(Display(desk.display)) as display:
        bits = np.unpackbits(np.array(display.query_keymap(), np.uint8), bitorder="little")
        return np.flatnonzero(bits).tolist()


CTRL, SHIFT, ONE, W, Z_ON_US, C = 37, 50, 10, 25, 52, 54


@pytest.mark.parametrize(
    ("name", "chord", "codes"),
    [
        ("us", "1", [ONE]),
        ("us", "W", [W, SHIFT]),
        ("us", "ctrl+1", [ONE, CTRL]),
        ("ru", "ctrl+c", [CTRL, C]),
        ("ru", "ц", [W]),
        ("fr", "w", [Z_ON_US]),
        ("fr", "1", [ONE, SHIFT]),
    ],
)
def test_real_keys_go_down_and_come_up_on_each_layout(desk, name, chord, codes):
    layout(desk, name)
    with Desktop([chord], PAUSE_KEYS) as desktop:
        desktop.do([Press(chord)])
        soon(lambda: desktop.do([]) or keys_down(desk) == codes)
    assert keys_down(desk) == []


@pytest.mark.parametrize(("name", "chord"), [("ru", "w"), ("us", "ctrl+f13"), ("fr", "ц")])
def test_a_key_that_the_layout_lacks_is_refused_at_the_start(desk, name, chord):
    layout(desk, name)
    with pytest.raises(FaceposeError, match="layout has no key"):
        Desktop([chord], PAUSE_KEYS)


@pytest.mark.parametrize("goes_on", [True, False])
@pytest.mark.parametrize("name", ["SIGKILL", "SIGSTOP", "SIGTERM"])
def test_held_keys_are_released_however_the_process_that_presses_them_ends(desk, name, goes_on):
    with Desktop(["ctrl+c"], PAUSE_KEYS) as desktop:
        desktop.do([Press("ctrl+c")])
        soon(lambda: desktop.do([]) or keys_down(desk) == [CTRL, C])
        desktop._process.send_signal(getattr(signal, name))
        if goes_on:
            soon(lambda: desktop.do([]) or not keys_down(desk))
    assert keys_down(desk) == []
