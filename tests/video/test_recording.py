import os
import sys
from contextlib import suppress
from types import SimpleNamespace

import pytest

from facepose import FaceposeError, open_frames
from facepose.video.recording import recording
from tests.clips import numbered, numbers, read, write

CAMERA = SimpleNamespace(rate=30, is_live=True, finished=False, name="camera 0")
SUFFIXES = ["mp4", "mov", "mkv", "avi"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_interrupted_recording_plays_in_real_time(tmp_path, suffix):
    (path := tmp_path / f"a.{suffix}").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), recording(path, CAMERA) as record:
        for number, time in enumerate((0, 0.1, 0.5, 1)):
            record(numbered(number), time)
        raise KeyboardInterrupt
    frames = read(path)
    assert numbers(frames) == [0, 1, 2, 3]
    assert [frame.time for frame in frames] == pytest.approx([0, 0.1, 0.5, 1])


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_jump_in_time_is_not_filled_with_frames(tmp_path, suffix):
    with recording(tmp_path / f"a.{suffix}", CAMERA) as record:
        for number, time in enumerate((0, 0.1, 3600, 3600.1, 3 * 86_400, 1e9)):
            record(numbered(number), time)
    frames = read(tmp_path / f"a.{suffix}")
    assert numbers(frames) == list(range(6))
    assert [frame.time for frame in frames[:2]] == pytest.approx([0, 0.1])
    assert frames[3].time - frames[2].time == pytest.approx(0.1)


def test_frames_that_come_faster_than_the_stated_rate_still_play_in_real_time(tmp_path):
    with recording(tmp_path / "a.avi", CAMERA) as record:
        for number in range(91):
            record(numbered(number), number / 90)
    assert read(tmp_path / "a.avi")[-1].time == pytest.approx(1, abs=0.04)


def test_odd_and_changing_sizes_are_recorded(tmp_path):
    with recording(tmp_path / "a.mp4", CAMERA) as record:
        record(numbered(7)[:63, :127], 0)
        record(numbered(9)[::2, ::2], 0.1)
    assert numbers(read(tmp_path / "a.mp4")) == [7, 9]


def copy(clip, path, count):
    with open_frames(clip) as frames, recording(path, frames) as record:
        for number, frame in enumerate(frames):
            if number == count:
                break
            record(*frame)


def test_only_the_whole_of_a_file_replaces_an_earlier_recording(tmp_path):
    clip, path = write(tmp_path / "a.mp4", 20), tmp_path / "r.mp4"
    copy(clip, path, 9)
    with pytest.raises(FaceposeError, match=r"earlier .* was left as it was"):
        copy(clip, path, 5)
    assert numbers(read(path)) == list(range(9))
    copy(clip, path, None)
    assert numbers(read(path)) == list(range(20))
    assert sorted(tmp_path.iterdir()) == [clip, path]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_folder_whose_name_is_not_utf8(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9") / "r.mp4"
    copy(write(tmp_path / "a.mp4", 3), path, None)
    assert numbers(read(path)) == [0, 1, 2]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_full_disk_keeps_what_a_camera_recorded(tmp_path, suffix):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    path = tmp_path / f"a.{suffix}"
    with pytest.raises(FaceposeError, match="broke off"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, usual[1]))
        try:
            with recording(path, CAMERA) as record:
                for number in range(256):
                    record(numbered(number, 60), number / 30)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    kept = []
    with suppress(FaceposeError), open_frames(path) as frames:  # Its last frame may be torn.
        kept.extend(frames)
    assert numbers(kept)[:30] == list(range(30))
