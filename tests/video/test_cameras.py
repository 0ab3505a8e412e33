"""Scripted cameras stand in for `cv2.VideoCapture`. No real one is opened."""

import time
from itertools import chain, groupby, repeat
from threading import Event, current_thread
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from facepose import FaceposeError, open_frames
from facepose.video import camera, feed
from tests.clips import jpeg, number_of, numbered, read, timed
from tests.scenes import looking

pytestmark = pytest.mark.usefixtures("hurried")


class Capture:
    """Hands out `frames`, and then hangs. None is a failed read. It gives at most 15 a second."""

    def __init__(self, frames=(), opens=True):
        self.isOpened, self.settings, self.drained = lambda: opens, {}, Event()
        self._frames = iter(frames)

    def read(self):
        for frame in self._frames:
            return frame is not None, frame
        self.drained.set()
        return Event().wait()

    def set(self, setting, value):
        self.settings[setting] = value

    def get(self, setting):
        return 15 if setting == cv2.CAP_PROP_FPS else self.settings.get(setting, 0)

    def release(self):
        pass


@pytest.fixture
def plug_in(monkeypatch):
    """Each attempt to open camera 97 gets the next capture."""

    def plug(*captures):
        waiting = iter(captures)
        absent = Capture(opens=False)
        monkeypatch.setattr(
            cv2, "VideoCapture", lambda n: next(waiting, absent) if n == 97 else absent
        )

    return plug


@pytest.mark.parametrize(
    ("capture", "cause"),
    [
        (Capture(opens=False), "not found|missing"),
        (Capture(repeat(None)), "gives no frames"),
        (Capture(), "gives no frames"),
    ],
)
def test_a_failing_camera_names_the_cause(plug_in, monkeypatch, capture, cause):
    monkeypatch.setattr(feed, "PATIENCE", 0.1)
    monkeypatch.setattr(feed, "LONGEST_OPENING", 1)
    plug_in(capture)
    with pytest.raises(FaceposeError, match=cause):
        read(97)


def test_a_slow_reader_gets_the_newest_frame(plug_in):
    plug_in(capture := Capture([None, *map(numbered, range(10))]))
    with open_frames(97) as frames:
        capture.drained.wait(30)
        assert number_of(next(iter(frames)).pixels) == 9


@pytest.mark.parametrize("unplugged", [repeat(None), ()], ids=["fails", "hangs"])
def test_an_unplugged_camera_is_no_face_until_it_is_back(plug_in, command, monkeypatch, unplugged):
    def turned(direction):
        return timed(repeat(np.dstack([looking(direction)] * 3), 60))

    def say_json(line):
        said.append(line["event"])
        if line["event"] == "right":
            raise KeyboardInterrupt

    said = []
    monkeypatch.setattr("facepose.cli.live.say_json", say_json)
    plug_in(
        Capture(chain(turned("left"), unplugged)),
        *[Capture(opens=False)] * 40,
        Capture(turned("right")),
    )
    notes = command("live", 97, "--events", "--no-window").stderr
    assert [event for event, _ in groupby(said)][-3:] == ["left", "no_face", "right"]
    assert "camera 97 has dropped out" in notes and "camera 97 is back" in notes


def test_the_mode_is_asked_for_and_the_real_one_is_printed(plug_in, caplog):
    plug_in(capture := Capture([numbered(5)]))
    caplog.set_level("INFO", "facepose")
    with open_frames("97", size=(1280, 720), fps=60, rotate=90) as frames:
        assert next(iter(frames)).pixels.shape == (128, 64, 3)
    asked = cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS
    assert [capture.settings[setting] for setting in asked] == [1280, 720, 60]
    assert caplog.messages == ["camera 97 gives 128x64 at 15 frames a second."]


@pytest.mark.parametrize("grey", [False, True])
def test_a_camera_may_hand_over_its_jpeg(plug_in, grey):
    rows = [np.frombuffer(content, np.uint8)[None] for content in (b"torn", jpeg(77))]
    plug_in(Capture(timed(rows, 0.05)))
    with open_frames(97, grey=grey) as frames:
        pixels, _ = next(iter(frames))
    assert (number_of(pixels), pixels.ndim) == (77, 2 if grey else 3)


def test_the_cameras_that_are_there_are_named(monkeypatch):
    monkeypatch.setattr(camera, "sys", SimpleNamespace(platform="linux"))
    monkeypatch.setattr(cv2, "VideoCapture", lambda number: Capture(opens=number in (4, 6)))
    with pytest.raises(FaceposeError, match=r"not found.*can be opened: 4.*, 6"):
        open_frames(97)


def test_a_camera_that_is_slow_to_open_is_waited_for(monkeypatch, caplog):
    def slowly(_):
        time.sleep(4 * feed.PATIENCE)
        return Capture([numbered(5)])

    monkeypatch.setattr(feed, "PATIENCE", 0.15)
    monkeypatch.setattr(camera, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(cv2, "VideoCapture", slowly)
    with open_frames(97) as frames:
        assert number_of(next(iter(frames)).pixels) == 5
    assert "Waiting for camera 97" in caplog.text
    monkeypatch.setattr(feed, "LONGEST_OPENING", 0.1)
    with pytest.raises(FaceposeError, match="did not open"):
        open_frames(97)


def test_macos_is_asked_from_the_main_thread_until_the_user_answers(monkeypatch, caplog):
    def prompt(_):
        threads.append(current_thread())
        return Capture([numbered(5)], opens=len(threads) > 3)

    threads, ours = [], current_thread()
    monkeypatch.setattr(camera, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(cv2, "VideoCapture", prompt)
    with open_frames(97) as frames:
        assert number_of(next(iter(frames)).pixels) == 5
    assert threads == [ours] * 4
    assert "allow it" in caplog.text
