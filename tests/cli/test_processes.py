"""What needs a real process: signals, pipes and the window."""

import os
import shutil
import signal
import subprocess

import cv2
import numpy as np
import pytest
from PIL import ImageGrab

import facepose
from facepose.viz.layout import ACCENT
from facepose.viz.preview import preview
from scripts.virtual_screen import virtual_screen
from tests.scenes import film, json_lines, looking, room

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def read_until(stream, words):
    text = ""
    while words not in text:
        more = stream.read(1)
        assert more, text
        text += more


@pytest.mark.parametrize("ending", ["ctrl-c", "closed terminal"])
def test_stopping_keeps_the_weights_and_the_earlier_model(spawn, folder, tmp_path, ending):
    import termios

    (tmp_path / "m.npz").write_text("earlier")
    keyboard, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    process = spawn("train", folder, "-o", "m.npz", "--epochs", 10**6, stderr=terminal)
    os.close(terminal)
    with os.fdopen(keyboard, errors="replace") as shown:
        read_until(shown, "error")  # The progress bar is there, on a terminal.
        if ending == "ctrl-c":
            process.send_signal(signal.SIGINT)
        else:
            shown.close()
            for _ in ("from the shell", "from the kernel"):
                process.send_signal(signal.SIGHUP)
        assert "m-2.npz" in process.communicate(timeout=60)[0]
    assert (process.returncode, (tmp_path / "m.npz").read_text()) == (130, "earlier")
    assert facepose.load(tmp_path / "m-2.npz").history
    assert not list(tmp_path.glob(".*"))


def test_a_closed_pipe_stops_no_file_from_being_written(spawn, folder, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    words = "train", folder, "-o", "m.npz", "--epochs", 2, "--curve", "c.csv"
    process = spawn(*words, stdout=writer, stderr=writer)
    os.close(writer)
    assert process.wait(60) == 0
    assert len(facepose.load(tmp_path / "m.npz").history) == 2
    assert (tmp_path / "c.csv").exists()


def test_a_stopped_recording_of_a_file_leaves_the_earlier_one(spawn, tmp_path):
    clip = film(tmp_path / "a.avi", ["left"], seconds=60)
    (earlier := tmp_path / "r.mp4").write_text("earlier")
    process = spawn("live", clip, "--json", "--no-window", "--record", earlier)
    process.stdout.readline()
    process.terminate()
    assert "left as it was" in process.communicate(timeout=60)[1]
    assert (process.returncode, earlier.read_text()) == (1, "earlier")
    assert sorted(tmp_path.iterdir()) == [clip, earlier]


def test_a_video_on_standard_input(spawn, tmp_path):
    clip = film(tmp_path / "a.mp4", ["left", "right"], seconds=1)
    process = spawn("live", "-", "--json", "--no-window", stdin=subprocess.PIPE, text=False)
    lines = json_lines(process.communicate(clip.read_bytes(), timeout=60)[0])
    assert (len(lines), lines[15]["direction"], lines[-1]["direction"]) == (40, "left", "right")


@pytest.mark.parametrize("ending", ["ctrl-c", "closed pipe"])
def test_live_ends_quietly_with_a_playable_recording(spawn, tmp_path, ending):
    clip = film(tmp_path / "a.avi", ["left"], seconds=60)
    process = spawn("live", clip, "--json", "--no-window", "--record", "r.mp4")
    process.stdout.readline()
    process.send_signal(signal.SIGINT) if ending == "ctrl-c" else process.stdout.close()
    assert (process.communicate(timeout=60)[1], process.returncode) == ("", 0)
    with facepose.open_frames(tmp_path / "r.mp4") as frames:
        assert 0 < len(list(frames)) < 1200


@pytest.mark.parametrize("display", ["", "no such display"])
def test_without_a_display_everything_else_works(spawn, tmp_path, display):
    process = spawn("live", film(tmp_path / "a.avi", ["left"]), "--events", display=display)
    printed, notes = process.communicate(timeout=60)
    assert json_lines(printed) == [{"time": 0, "event": "left"}]
    assert "without a window" in notes


def test_a_headless_build_goes_on_without_a_window(command, tmp_path, monkeypatch):
    def not_implemented(*_):
        raise cv2.error

    monkeypatch.setattr("facepose.viz.screen.sys.platform", "darwin")
    monkeypatch.setattr(cv2, "namedWindow", not_implemented)
    result = command("live", film(tmp_path / "a.avi", ["left"]))
    assert ("left" in result.stdout, "headless" in result.stderr) == (True, True)


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_preview_is_a_mirror(webcam, mirrored):
    frame = np.dstack([room((looking("left"), 0, 90))] * 3)
    frame = frame[:, ::-1].copy() if mirrored else frame
    shown = preview(frame, webcam.predict(frame, mirrored=mirrored)[0], "left", "", mirrored)
    assert np.nonzero((shown == ACCENT[::-1]).all(axis=2))[1].min() > shown.shape[1] / 2


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    if not any(kit in cv2.getBuildInformation() for kit in ("QT5", "QT6", "GTK3")):
        pytest.skip("needs a build of OpenCV that has windows")
    with virtual_screen(1000, 800) as name:
        yield name


def test_the_real_window_shows_calibrates_and_quits(spawn, tmp_path, display):
    def xdotool(words):
        subprocess.run(
            ["xdotool", *words.split()], env=os.environ | {"DISPLAY": display}, check=True
        )

    def press(key):
        xdotool(f"mousemove 300 300 click 1 sleep 0.3 key {key}")

    process = spawn("live", film(tmp_path / "a.avi", ["left"], 90, 10), "--json", display=display)
    read_until(process.stdout, '"frame": 10,')
    for frame in range(15, 150, 5):
        box_pixels = (np.asarray(ImageGrab.grab(xdisplay=display)) == ACCENT).all(axis=2).sum()
        if box_pixels > 300:
            break
        # Under load, Qt may miss a window's first exposure, and paint nothing until the next.
        xdotool("search --name ^facepose$ windowunmap sleep 0.1 windowmap")
        read_until(process.stdout, f'"frame": {frame},')
    assert box_pixels > 300
    press("c")
    read_until(process.stdout, '"direction": "straight"')
    press("q")
    assert "Straight is now" in process.communicate(timeout=30)[1]
    assert process.returncode == 0
