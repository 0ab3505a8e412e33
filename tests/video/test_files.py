import os
import re
import shutil
import subprocess
import sys
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from facepose import FaceposeError, Tracker, open_frames
from facepose.video import frames as frames_module
from facepose.video.clock import Clock
from tests.clips import encoded, number_of, numbered, numbers, read, write
from tests.scenes import film

EVERY_TIME = np.arange(60) / 20


def test_a_file_gives_every_frame_at_its_own_time(tmp_path):
    frames = read(write(tmp_path / "Zoë 顔 50%d.mp4"))
    assert numbers(frames) == list(range(60))
    assert [frame.time for frame in frames] == pytest.approx(EVERY_TIME)


def test_grey_frames_are_as_bright_as_those_in_colour(tmp_path):
    clip = write(tmp_path / "a.mp4", [numbered(15)])
    [(grey, _)], [(colour, _)] = read(clip, grey=True), read(clip)
    assert (grey.shape, colour.shape) == ((64, 128), (64, 128, 3))
    assert grey[9, [8, 120]] == pytest.approx([40, 190], abs=3)
    assert colour[9, [8, 120], 1] == pytest.approx([40, 190], abs=3)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_rotate_turns_clockwise(tmp_path, degrees):
    clip = write(tmp_path / "a.mp4", 2)
    expected = np.rot90(read(clip)[1].pixels, -degrees // 90)
    assert np.array_equal(read(clip, rotate=degrees)[1].pixels, expected)


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_tagged_clip_is_upright(tmp_path, degrees, mirror):
    upright = numbered(0b11010000)
    upright[:16] = 255
    stored = np.rot90(upright[:, ::-1] if mirror else upright, -degrees // 90)
    clip = write(
        tmp_path / "a.mp4",
        [np.ascontiguousarray(stored)] * 2,
        prepare=lambda stream: stream.set_display_rotation(degrees, hflip=mirror),
    )
    assert np.abs(read(clip)[1].pixels - upright.astype(int)).mean() < 5


@pytest.mark.parametrize("degrees", [0, 90])
def test_wide_pixels_are_shown_wide(tmp_path, degrees):
    def prepare(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)
        stream.set_display_rotation(degrees)

    [frame] = read(write(tmp_path / "a.mp4", 1, prepare=prepare))
    assert frame.pixels.shape[:2] == ((256, 64) if degrees else (64, 256))


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("long sound.mkv", {"sound": 5}),
        ("long sound.mp4", {"sound": 5}),
        ("long sound.ts", {"sound": 5}),
        ("late.mkv", {"times": list(100 + EVERY_TIME)}),
        ("late.mp4", {"times": list(100 + EVERY_TIME)}),
        ("late.flv", {"times": list(100 + EVERY_TIME)}),
        ("no duration.webm", {"codec": "libvpx", "options": {"live": "1"}}),
        ("fragments.mp4", {"options": {"movflags": "frag_keyframe+empty_moov"}}),
        ("bare.h264", {}),
        ("reordered.avi", {}),
        ("a.gif", {"codec": "gif"}),
    ],
)
def test_the_length_is_that_of_the_pictures(tmp_path, caplog, name, settings):
    with open_frames(write(tmp_path / name, **settings)) as clip:
        assert clip.duration == pytest.approx(3)
        frames = list(clip)
    assert numbers(frames) == list(range(60))
    assert [frame.time for frame in frames] == pytest.approx(EVERY_TIME)
    assert (clip.finished, caplog.text) == (True, "")


def test_fps_is_the_rate_of_a_bare_stream(tmp_path, caplog):
    assert read(write(tmp_path / "a.mjpeg", 11, "mjpeg"), fps=5)[-1].time == 2
    assert not caplog.text
    assert read(write(tmp_path / "a.mp4", 11), fps=5, size=(64, 32))[-1].time == 0.5
    assert caplog.text.count("keeps its own") == 2


def test_a_clip_that_was_written_to_a_pipe_is_whole(tmp_path):
    pieces = []
    write(SimpleNamespace(write=pieces.append), format="avi")
    (tmp_path / "a.avi").write_bytes(b"".join(pieces))
    assert numbers(read(tmp_path / "a.avi")) == list(range(60))


def test_a_rare_colour_space_is_read(tmp_path):
    def as_ycgco(stream):
        stream.codec_context.colorspace = 8

    assert numbers(read(write(tmp_path / "a.mp4", 3, prepare=as_ycgco))) == [0, 1, 2]


def test_joined_recordings_run_on(tmp_path):
    (tmp_path / "a.ts").write_bytes(2 * encoded("mpegts"))
    with open_frames(tmp_path / "a.ts") as clip:
        assert clip.duration == pytest.approx(6)
        assert [frame.time for frame in clip] == pytest.approx(np.arange(120) / 20)


def test_times_always_rise():
    stated = [None, 7.0, 7.5, 7.5, 8.0, 2.0, 2.5, None]
    assert list(map(Clock(10).tick, stated)) == [0, 0.1, 0.6, 0.601, 1.1, 1.2, 1.7, 1.8]


def with_a_hole(path):
    content = bytearray(path.read_bytes())
    start, size = len(content) // 5, len(content) // 20
    content[start : start + size] = bytes(size)
    path.write_bytes(content)
    return path


@pytest.mark.parametrize("codec", ["mjpeg", "h264", "mpeg4"])
@pytest.mark.parametrize("suffix", ["mov", "avi", "mkv", "ts"])
def test_damage_loses_only_the_frames_that_it_touches(tmp_path, caplog, suffix, codec):
    if (suffix, codec) == ("ts", "mjpeg"):
        codec = "mpeg2video"
    frames = read(with_a_hole(write(tmp_path / f"a.{suffix}", 100, codec)))
    assert numbers(frames)[-50:] == list(range(50, 100))
    assert frames[-1].time == pytest.approx(4.95)
    assert caplog.text.count("is damaged") == 1


def test_it_reads_past_damage(tmp_path, caplog):
    frames = read(with_a_hole(write(tmp_path / "a.mov", 100, "mjpeg")))
    assert (len(frames) > 90, number_of(frames[-1].pixels)) == (True, 99)
    assert re.search(r"is damaged, first at about (0\.9|1\.0) s", caplog.text)


@pytest.mark.parametrize(
    ("name", "options"), [("a.avi", {}), ("a.mkv", {}), ("a.mov", {"movflags": "faststart"})]
)
def test_a_clip_cut_short_gives_its_frames_and_says_so(tmp_path, name, options):
    path, frames = write(tmp_path / name, 80, "mjpeg", options=options), []
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(FaceposeError, match="cut short"), open_frames(path) as clip:
        frames.extend(clip)
    assert 30 < len(frames) < 45


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mp4", b"", "is empty"),
        ("a.mp4", b"text", "not a video"),
        ("notes.txt", b"Some notes.\n" * 500, "not a video"),
        (
            "a.wav",
            b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0@\x1f\0\0@\x1f\0\0\1\0\x08\0data\2\0\0\0ab",
            "sound",
        ),
    ],
)
def test_what_is_no_video(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FaceposeError, match=cause):
        read(tmp_path / name)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8(tmp_path):
    clip = write(tmp_path / "a.mp4", 3).rename(tmp_path / os.fsdecode(b"caf\xe9.mp4"))
    assert numbers(read(clip)) == [0, 1, 2]


def test_paced_playing_follows_the_times_but_not_an_hours_jump(tmp_path, monkeypatch):
    now = [100.0]
    monkeypatch.setattr(frames_module, "monotonic", lambda: now[-1])
    monkeypatch.setattr(frames_module, "sleep", lambda seconds: now.append(now[-1] + seconds))
    clip = write(tmp_path / "a.mkv", 4, "mjpeg", times=[0, 0.5, 3600, 3600.25])
    read(clip)
    assert now == [100]
    read(clip, paced=True)
    assert now[1:] == pytest.approx([100, 100.5, 102.5, 102.75])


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
    assert Tracker(webcam, hold=0).update(*read(tagged)[0]).direction == "left"

    uneven = convert(clip, "d.mp4", "-vf", "select='lt(n,3)+gt(n,9)'", "-vsync", "vfr")
    assert [f.time for f in read(uneven)[:5]] == pytest.approx([0, 0.05, 0.1, 0.5, 0.55])
    assert read(convert(clip, "e.gif"))[-1].time == pytest.approx(3.95)
    trimmed = convert(convert(clip, "f.mp4"), "g.mp4", "-c", "copy", before=["-ss", "2"])
    with open_frames(trimmed) as frames:
        assert (frames.duration, len(list(frames))) == (pytest.approx(2, abs=0.06), 40)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg on the PATH")
@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.avi", "mjpeg")])
def test_too_large_a_frame_is_refused_with_the_limit(tmp_path, name, codec):
    line = f"ffmpeg -v error -f lavfi -i color=s=8400x8400 -frames 1 -c {codec} -preset ultrafast"
    subprocess.run([*line.split(), tmp_path / name], check=True)
    with pytest.raises(FaceposeError, match="over the limit of 8192×8192"):
        read(tmp_path / name)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg on the PATH")
def test_tags_that_are_not_utf8_do_no_harm(tmp_path):
    line = b"ffmpeg -v error -f lavfi -i testsrc -frames 3 -metadata title=caf\xe9"
    subprocess.run([*line.split(), tmp_path / "a.avi"], check=True)
    assert len(read(tmp_path / "a.avi")) == 3
