"""The same visit gives the same events, however the video was made."""

import cv2
import numpy as np
import pytest

import facepose
from facepose import Tracker
from tests.clips import encoded, jpeg, write
from tests.scenes import film, json_lines, looking, room, save

VISIT = ["straight", "left", "straight", "right"]


def visit(rate=20):
    return [(looking(VISIT[n // rate]), n / rate) for n in range(len(VISIT) * rate)]


def heard(webcam, frames, **settings):
    tracker = Tracker(webcam, **settings)
    live = [event for frame in frames for event in tracker.update(*frame).events]
    rows = list(facepose.track(frames, webcam, **settings))
    assert {row.person for row in rows} <= {1}
    assert [event for row in rows for event in row.events] == [e for e in live if e != "no_face"]
    return live


@pytest.mark.parametrize("rate", [15, 30])
def test_an_infrared_lamp_that_lights_every_other_frame(webcam, rate):
    frames = [(pixels // (1 + 24 * (n % 2)), time) for n, (pixels, time) in enumerate(visit(rate))]
    assert heard(webcam, frames) == VISIT


def test_a_picture_that_changes_size(webcam):
    sizes = [(240, 180), (480, 360), (160, 120)]
    frames = [(cv2.resize(pixels, sizes[int(time / 0.7) % 3]), time) for pixels, time in visit()]
    assert heard(webcam, frames) == VISIT


def test_a_far_face_is_found_by_all_unless_it_is_under_the_smallest(webcam):
    small = [(cv2.resize(pixels, (200, 150)), time) for pixels, time in visit(5)]
    frames = [(room((pixels, 900, 400), size=(1920, 1080)), time) for pixels, time in small]
    assert heard(webcam, frames) == VISIT
    assert heard(webcam, frames, smallest=200) == ["no_face"]


def test_a_frame_lasts_until_the_next(command, tmp_path):
    frames = [np.dstack([looking(way)] * 3) for way in (*VISIT, "right")]
    clip = write(tmp_path / "sparse.mp4", frames, times=[0, 2, 3, 8, 9])
    [summary] = json_lines(command("track", clip, "--summary", "--json").stdout)
    assert summary["turns"] == 2
    assert (summary["seconds"]["left"], summary["seconds"]["straight"]) == pytest.approx(
        (1, 7), abs=0.1
    )


def test_a_folder_takes_whatever_works_when_named_and_names_the_rest(command, tmp_path):
    frames = [np.dstack([looking("left")] * 3)] * 12
    (folder := tmp_path / "mixed").mkdir()
    write(folder / "a.gif", frames, "gif")
    write(folder / "b.m2v", frames, "mpeg2video")
    (folder / "notes.txt").write_text("who was there")
    result = command("track", "mixed", "--summary", "--json")
    assert [line["file"][-5:] for line in json_lines(result.stdout)] == ["a.gif", "b.m2v"]
    assert "notes.txt" in result.stderr


def test_numbered_frames_are_a_video(command, tmp_path):
    for number, (pixels, _) in enumerate(visit(10)):
        save(pixels, tmp_path / f"frames/{number}.png")
    lines = json_lines(command("track", "frames", "--events", "--fps", 10).stdout)
    assert [line["event"] for line in lines if line["event"] != "facing"] == VISIT
    assert max(line["end"] for line in lines) == pytest.approx(4, abs=0.01)


def test_the_rate_of_a_bare_stream_is_said_and_can_be_set(command, tmp_path):
    (tmp_path / "a.mjpeg").write_bytes(b"".join(map(jpeg, range(11))))
    assumed = command("live", "a.mjpeg", "--json", "--no-window")
    given = command("live", "a.mjpeg", "--json", "--no-window", "--fps", 10)
    assert ("--fps" in assumed.stderr, "--fps" in given.stderr) == (True, False)
    assert [json_lines(result.stdout)[-1]["time"] for result in (assumed, given)] == [0.4, 1]


def test_track_reads_standard_input_and_says_when_it_was_cut_short(spawn):
    content = encoded("matroska", [np.dstack([pixels] * 3) for pixels, _ in visit()])
    whole, part = (spawn("track", "-", "--json", stdin=-1, text=False) for _ in range(2))
    assert len(whole.communicate(content)[0].splitlines()) == 80
    rows, message = part.communicate(content[: len(content) // 2])
    assert (whole.returncode, part.returncode) == (0, 1)
    assert 0 < len(rows.splitlines()) < 80
    assert b"Traceback" not in message


def test_track_takes_the_options_of_live(command, tmp_path):
    frames = [np.dstack([np.rot90(looking("left"))] * 3)] * 20
    clip = write(tmp_path / "side.mp4", frames)
    facepose.Calibration(-48, 0).save(tmp_path / "desk.json")

    def steady(*options):
        return json_lines(command("track", clip, "--json", "--rotate", 90, *options).stdout)[-1][
            "steady"
        ]

    assert [steady(), steady("--turn", 70), steady("--calibration", "desk.json")] == [
        "left",
        "straight",
        "straight",
    ]


def test_a_mistyped_video_leaves_a_good_report_alone(command, tmp_path):
    command("track", film(tmp_path / "a.avi", ["left"]), "--report", "r.html")
    good = (tmp_path / "r.html").read_bytes()
    assert command("track", "mistyped.avi", "--report", "r.html").returncode == 1
    assert (tmp_path / "r.html").read_bytes() == good
