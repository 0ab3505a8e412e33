import shutil
import subprocess
from queue import Queue

import numpy as np
import pytest

from facepose import FaceposeError, Tracker, open_frames
from facepose.live.camera import Camera
from facepose.live.recording import recording
from tests.scenes import film, head


class ScriptedCapture:
    """Hands out what is put in its queue, and hangs when that is empty. None is a failed read."""

    def __init__(self, *frames, opens=True):
        self.frames, self.isOpened = Queue(), lambda: opens
        self._taken = False
        for frame in frames:
            self.frames.put(frame)

    def read(self):
        if self._taken:
            self.frames.task_done()
        self._taken, frame = True, self.frames.get()
        return frame is not None, frame

    def release(self):
        pass


@pytest.mark.parametrize(
    ("capture", "cause"),
    [
        (ScriptedCapture(opens=False), "not found|missing"),
        (ScriptedCapture(*[None] * 99), "gives no frames"),
        (ScriptedCapture(), "gives no frames"),
        (ScriptedCapture(head(), *[None] * 99), "unplugged"),
    ],
)
def test_a_failing_camera_names_the_cause(capture, cause):
    with pytest.raises(FaceposeError, match=cause), Camera(97, lambda _: capture, 0.3) as camera:
        list(camera)


def test_a_slow_reader_gets_the_newest_frame():
    capture = ScriptedCapture(None, *(np.full((2, 2), number) for number in range(10)))
    with Camera(97, lambda _: capture) as camera:
        capture.frames.join()
        assert next(iter(camera)).pixels[0, 0] == 9


def read(path):
    with open_frames(path) as frames:
        return list(frames)


def test_a_file_gives_every_frame_at_its_own_time(tmp_path):
    frames = read(film(tmp_path / "Zoë 顔.mp4", ["left", "right"]))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(20) / 20)


@pytest.fixture
def convert(tmp_path):
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg to make phone-like clips")

    def run(source, name, *options, before=()):
        line = ["ffmpeg", "-v", "error", *before, "-i", source, *options, tmp_path / name]
        subprocess.run(line, check=True)
        return tmp_path / name

    return run


def test_phone_clips(convert, tmp_path, webcam):
    clip = film(tmp_path / "a.mp4", ["left"] * 8)
    sideways = convert(clip, "b.mp4", "-vf", "transpose=1")
    version = subprocess.check_output(["ffmpeg", "-h", "full"], stderr=subprocess.STDOUT)
    if b"-display_rotation" in version:
        tagged = convert(sideways, "c.mov", "-c", "copy", before=["-display_rotation", "90"])
    else:
        tagged = convert(sideways, "c.mov", "-c", "copy", "-metadata:s:v", "rotate=90")
    assert Tracker(webcam).update(*read(tagged)[0]).direction == "left"

    uneven = convert(clip, "d.mp4", "-vf", "select='lt(n,3)+gt(n,9)'", "-vsync", "vfr")
    assert [f.time for f in read(uneven)[:5]] == pytest.approx([0, 0.05, 0.1, 0.5, 0.55])
    assert read(convert(clip, "e.gif"))[-1].time == pytest.approx(3.95)
    trimmed = convert(convert(clip, "f.mp4"), "g.mp4", "-c", "copy", before=["-ss", "2"])
    assert len(read(trimmed)) == 40


def test_a_clip_cut_short_gives_its_frames_and_says_so(tmp_path):
    path, frames = film(tmp_path / "a.avi", ["left"] * 8), []
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(FaceposeError, match="cut short"), open_frames(path) as clip:
        frames.extend(clip)
    assert 30 < len(frames) < 45


@pytest.mark.parametrize(("content", "cause"), [(b"", "is empty"), (b"text", "not a video")])
def test_what_is_no_video(tmp_path, content, cause):
    (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(FaceposeError, match=cause):
        read(tmp_path / "a.mp4")


def test_an_interrupted_recording_plays_in_real_time(tmp_path):
    with pytest.raises(KeyboardInterrupt), recording(tmp_path / "a.mp4", 30) as record:
        for time in (0, 0.1, 0.5, 1):
            record(np.dstack([head()] * 3), time)
        raise KeyboardInterrupt
    assert read(tmp_path / "a.mp4")[-1].time == pytest.approx(1)
