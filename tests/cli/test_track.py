"""`facepose track`, on clips of drawn heads."""

import csv
import logging
import os
import re
import shutil
import signal

import cv2
import pytest

import facepose
from facepose.analysis.workers import streams
from tests.scenes import film, json_lines, looking, room


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """Two people for two seconds. The first turns left halfway, and the second looks right."""
    path = tmp_path_factory.mktemp("clips") / "pair.avi"
    writer = cv2.VideoWriter(
        str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"MJPG"), 10, (480, 180)
    )
    for way in ["straight"] * 10 + ["left"] * 10:
        frame = room((looking(way), 0, 0), (looking("right", person=2), 240, 0), size=(480, 180))
        writer.write(cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR))
    writer.release()
    return path


def test_rows_as_json_as_csv_and_from_the_library(command, pair):
    lines = json_lines(command("track", pair, "--json").stdout)
    assert lines == [row.as_json() for row in facepose.track(pair)]
    assert [(line["frame"], line["person"]) for line in lines] == [
        (n // 2, 1 + n % 2) for n in range(40)
    ]
    assert [line["steady"] for line in lines[:2] + lines[-2:]] == [
        "straight",
        "right",
        "left",
        "right",
    ]
    table = list(csv.DictReader(command("track", pair, "--csv").stdout.splitlines()))
    for name in ("file", "frame", "time", "person", "steady", "direction", "yaw", "pitch", "roll"):
        assert [row[name] for row in table] == [str(line[name]) for line in lines]


def test_summaries(command, pair):
    first, second = json_lines(command("track", pair, "--summary", "--json").stdout)
    assert (first["person"], first["first"], first["last"], first["turns"]) == (1, 0, 1.9, 1)
    assert (first["seconds"]["left"], second["seconds"]["right"]) == pytest.approx(
        (0.8, 2), abs=0.11
    )
    table = csv.DictReader(
        command("track", pair, "--summary", "--csv", "--mirrored").stdout.splitlines()
    )
    assert [float(row["seconds_left"]) for row in table] == [0, 2]


def test_smallest_leaves_smaller_faces_out(command, tmp_path):
    result = command("track", film(tmp_path / "a.avi", ["left"]), "--smallest", 170)
    assert (result.returncode, result.stdout, result.stderr[-8:]) == (0, "", "no face\n")


def test_a_folder_is_read_in_order_and_past_a_bad_file(command, pair, tmp_path):
    (tmp_path / "talks").mkdir()
    for name in ("1.avi", "10.avi"):
        shutil.copy(pair, tmp_path / "talks" / name)
    (tmp_path / "talks/2.mp4").write_text("no video")
    result = command("track", "talks", "--json")
    alone = json_lines(command("track", pair, "--json").stdout)
    names = [os.path.join("talks", name) for name in ("1.avi", "10.avi")]  # noqa: PTH118
    assert json_lines(result.stdout) == [row | {"file": name} for name in names for row in alone]
    assert (result.returncode, result.stderr.count("\n"), "2.mp4" in result.stderr) == (1, 1, True)


def test_the_report_and_the_annotated_copy_change_no_row(command, pair, tmp_path):
    clip = shutil.copy(pair, tmp_path / "<b>.avi")
    result = command("track", clip, "--json", "--report", "r.html", "--draw", "marked")
    assert result.stdout == command("track", clip, "--json").stdout
    page = (tmp_path / "r.html").read_text("utf-8")
    assert page.count("data:image/jpeg") == page.count('<path class="yaw"') == 2
    assert "&lt;b&gt;.avi" in page
    assert re.search(r"<title>left, 0:01\.[1-3] to 0:02\.0", page)
    assert not any(text in page for text in (tmp_path.name, "http:", "https:", "<script"))
    with facepose.open_frames(tmp_path / "marked/<b>.mp4") as frames:
        greenness = [(pixels[..., 1].astype(int) - pixels[..., 2]).max() for pixels, _ in frames]
    assert len(greenness) == 20
    assert min(greenness) > 60


def test_a_report_never_replaces_a_video(command, pair):
    assert command("track", "other.avi", "--report", pair).returncode == 2


@pytest.mark.skipif(os.name == "nt", reason="needs process groups")
def test_ctrl_c_ends_every_worker_and_leaves_no_scratch_file(spawn, tmp_path):
    shutil.copy(film(tmp_path / "a.avi", ["left"], 40), tmp_path / "b.avi")
    process = spawn("track", "a.avi", "b.avi", "--json", "--draw", "out", start_new_session=True)
    process.stdout.readline()
    os.killpg(process.pid, signal.SIGINT)
    said = "Stopped with 0 of 2 videos read, so the results are only a part.\n"
    assert (process.communicate()[1], process.returncode) == (said, 130)
    assert not list((tmp_path / "out").glob(".*"))


def counting(item, stopped):
    if item == 2:
        os._exit(1)
    logging.getLogger("facepose.test").warning("at %d", item)
    yield from range(item)


@pytest.mark.skipif(os.cpu_count() < 2, reason="needs two cores")
def test_streams_keep_their_order_and_notes_and_outlive_a_crash(caplog):
    assert list(streams(counting, [3, 2, 1, 4], lambda: False, lambda _: False, str)) == [
        0,
        1,
        2,
        "2",
        0,
        0,
        1,
        2,
        3,
    ]
    assert caplog.messages == ["at 3", "at 1", "at 4"]
