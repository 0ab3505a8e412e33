"""The names of keys and events, and the settings file."""

import codecs
from dataclasses import replace

import pytest

from facepose.control.bindings import Binding, bind, pause_event
from facepose.control.settings import (
    _TEMPLATE,
    Settings,
    for_classes,
    read_settings,
    save_calibration,
    write_settings,
)
from facepose.errors import FaceposeError
from facepose.results import DIRECTIONS, Pose

MINE = Settings(
    {"left": "hold:a", "nod": '"'},
    head_hold=0.5,
    head_turn=12,
    pointer_on=True,
    pointer_reach=12,
    opentrack_address="127.0.0.1:5555",
    calibration=Pose(3.5, -8, 1),
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.toml"


@pytest.mark.parametrize(
    ("text", "binding"),
    [
        ("Page Down", Binding(("page_down",))),
        ("A", Binding(("A",))),
        ("Ctrl + C", Binding(("ctrl", "c"))),
        ("e\u0301", Binding(("é",))),
        ("+", Binding(("+",))),
        (":", Binding((":",))),
        ("ctrl++", Binding(("ctrl", "+"))),
        ("repeat: ctrl+scroll_up", Binding(("ctrl",), "scroll_up", "repeat")),
        ("hold:right_click", Binding(("right_button",), None, "hold")),
    ],
)
def test_keys_as_people_write_them(text, binding):
    assert Binding.parse(text) == binding


@pytest.mark.parametrize(
    ("event", "key", "message"),
    [
        ("left", "pagedown", "did you mean page_down"),
        ("left", "", "is not a key"),
        ("left", "ctrl+", "is not a key"),
        ("left", "click+a", "'click' is not a key"),
        ("left", "keep:a", "choose from tap, repeat, hold"),
        ("left", "hold:pause", "stands alone"),
        ("left", "hold:scroll_up", "repeat:scroll_up"),
        ("nod", "hold:a", "does not last"),
        ("smile", "a", "'smile' is not an event; choose from left, straight"),
    ],
)
def test_a_wrong_name_is_refused(event, key, message):
    with pytest.raises(FaceposeError, match=message):
        bind({event: key}, DIRECTIONS)


def test_some_movement_must_be_left_to_pause():
    keys = {"shake": "a", "long_tilt": "b"}
    assert pause_event(bind(keys | {"up": "pause"}, DIRECTIONS), needed=True) == "up"
    with pytest.raises(FaceposeError, match="nod=pause"):
        pause_event(bind(keys, DIRECTIONS), needed=True)


def test_what_is_written_is_read_back_and_every_table_has_comments(path):
    write_settings(MINE, path)
    assert read_settings(path) == MINE
    assert all("\n# " in table for table in path.read_text().split("\n[")[1:])


def test_the_template_holds_the_defaults():
    assert read_settings(_TEMPLATE) == Settings()


def test_a_new_calibration_leaves_the_rest_of_the_file_alone(path):
    mine = '# For the piano\n[keys]\nright   = "space"  # forwards\n'
    path.write_text(mine)
    for rest in (Pose(1, 2, 3), Pose(4, 5, 6)):
        save_calibration(rest, path)
        assert read_settings(path) == Settings({"right": "space"}, calibration=rest)
        assert path.read_text().startswith(mine)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    ],
)
def test_a_file_as_notepad_saves_it(path, saved):
    write_settings(MINE, path)
    path.write_bytes(saved(path.read_text()))
    save_calibration(Pose(1, 2, 3), path)
    assert read_settings(path) == replace(MINE, calibration=Pose(1, 2, 3))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"[keys]\nleft = page_up\n", "line 2"),
        (b"[keys]\nleft = page_up\n", "quot"),
        ("[keys]\nleft = “a”\n".encode(), "quot"),
        (b"[pointer]\n\ndwell = 1,5\n", "line 3"),
        (b'[keys]\nleft = "a"\nleft = "b"\n', "line 3"),
        (b"[keys]\n# caf\xe9\n", "line 2 is not UTF-8"),
        (b'[keys]\nleft = "pageup"\n', "keys.left: .*page_up"),
        (b'[keys]\nlfet = "a"\n', "'lfet' is not an event"),
        (b'[keys]\nleft = "a"\nLeft = "b"\n', "left already has the key a"),
        (b"[keys]\nleft = 1\n", "keys.left: must be text"),
        (b"[pointer]\ndwel = 1\n", "pointer.dwel: is not a setting"),
        (b'[pointer]\ndwell = "1"\n', "pointer.dwell: must be a number"),
        (b"[pointer]\nreach = nan\n", "pointer.reach: must be a number from 3 to 60"),
        (b"[pointer]\non = 1\n", "pointer.on: must be true or false"),
        (b"dwell = 1\n", r"dwell: .*\[pointer\]"),
        (b'[opentrack]\naddress = "4242"\n', "opentrack.address: .*HOST:PORT"),
        (b'[pause]\nkey = "click"\n', "pause.key"),
        (b"[calibration]\nyaw = 3\n", "calibration: needs both"),
        pytest.param(b"#" * 2_000_000, "over 1 MB", id="huge"),
    ],
)
def test_a_mistake_is_named_by_line_or_key(path, text, message):
    path.write_bytes(text)
    with pytest.raises(FaceposeError, match=f"mine.toml: .*{message}"):
        for_classes(read_settings(path), DIRECTIONS, path)
