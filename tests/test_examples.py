import io
import runpy
import sys
from pathlib import Path
from unittest.mock import Mock, call

import facepose
from tests.scenes import film

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_turn_pages(command, tmp_path, monkeypatch):
    clip = film(tmp_path / "a.avi", ["straight", "right", "straight", "left"], seconds=1)
    keyboard = Mock()
    monkeypatch.setitem(sys.modules, "pynput.keyboard", keyboard)
    printed = command("live", clip, "--events", "--hold", 0.3, "--no-window").stdout
    monkeypatch.setattr(sys, "stdin", io.StringIO(printed))
    runpy.run_path(EXAMPLES / "turn_pages.py")
    taps = keyboard.Controller().tap.mock_calls
    assert taps == [call(keyboard.Key.page_down), call(keyboard.Key.page_up)]


def test_own_frames(capsys):
    runpy.run_path(EXAMPLES / "own_frames.py")
    assert capsys.readouterr().out.split()[2::3] == ["left", "straight", "right"]


def test_own_data(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["own_data.py", str(folder)])
    runpy.run_path(EXAMPLES / "own_data.py")
    assert facepose.load("mine.npz").classes == ("left", "straight", "right", "up")
