import csv
import re
import shutil

import numpy as np
import pytest
from PIL import Image

import facepose
from facepose.errors import missing_library
from tests.scenes import film, json_lines, looking, room, save


def test_train_then_use_the_model_every_way(command, folder, tmp_path):
    picture = next(folder.glob("right/*"))
    assert command("train", folder, "-o", "m.npz", "--epochs", 60, "--curve", "c.png").stdout
    [line] = json_lines(command("predict", picture, "-m", "m.npz", "--json").stdout)
    assert line["faces"][0]["direction"] == "right"
    scored = command("evaluate", folder, "-m", "m.npz", "--json")
    [figures] = json_lines(scored.stdout)
    assert (figures["count"], figures["people_seen_in_training"]) == (40, True)
    assert "40 of the scored pictures are also in the training data" in scored.stderr
    for words in (
        ["weights", "--epochs", "1,60", "-o", "w.png"],
        ["weights", "-o", "w.gif"],
        ["explain", picture, "-o", "e.png"],
        ["export", "-o", "m.onnx"],
    ):
        assert command(*words, "-m", "m.npz").returncode == 0
        assert (tmp_path / words[-1]).stat().st_size > 5000
    assert Image.open(tmp_path / "w.gif").n_frames == len(facepose.load("m.npz").snapshots)


def test_crossvalidate(command, folder):
    result = command("crossvalidate", folder, "--folds", 2, "--epochs", 5, "--json")
    assert json_lines(result.stdout)[0]["people_seen_in_training"] is None
    assert "split by picture" in result.stderr


def test_predict_answers_in_order_and_goes_on_past_a_bad_picture(command, tmp_path):
    for name, pixels in (("z.png", looking("left")), ("in/a.png", room())):
        save(pixels, tmp_path / name)
    (tmp_path / "bad.png").write_text("x")
    result = command("predict", "z.png", "bad.png", "--json", "in")
    left, bad, empty = json_lines(result.stdout)
    assert result.returncode == 1
    assert set(left["faces"][0]) == {
        *("direction", "confidence", "scores", "box"),
        *("yaw", "pitch", "roll"),
    }
    assert (left["faces"][0]["direction"], set(bad), empty["faces"]) == (
        "left",
        {"file", "error"},
        [],
    )


def test_predict_expands_patterns_and_names_videos(command, tmp_path):
    for name, way in (("in/10.png", "right"), ("in/2.png", "left"), ("[1].png", "up")):
        save(looking(way), tmp_path / name)
    film(tmp_path / "in/clip.avi", ["left"])
    lines = json_lines(command("predict", "in/*.png", "[1].png", "--json").stdout)
    assert [line["faces"][0]["direction"] for line in lines] == ["left", "right", "up"]
    for given, status in (("in", 0), ("in/clip.avi", 1)):
        result = command("predict", given)
        assert (result.returncode, "clip.avi: is a video" in result.stderr) == (status, True)


def test_smallest_chooses_which_faces_are_looked_for(command, tmp_path):
    save(room((looking("left", size=(80, 60)), 300, 200), size=(2400, 1800)), tmp_path / "far.png")
    assert command("predict", "far.png").stdout == "far.png: no face\n"
    assert command("predict", "far.png", "--smallest", 24).stdout.startswith("far.png: left")


def test_names_stay_text(command, tmp_path):
    save(looking("left"), tmp_path / "=1+1\x1b.png")
    [row] = csv.DictReader(command("predict", "=1+1\x1b.png", "--csv").stdout.splitlines())
    assert (row["file"], row["direction"], float(row["yaw"]) < 0) == (
        "'=1+1\\x1b.png",
        "left",
        True,
    )


def test_annotated_copies_never_replace_a_file(command, tmp_path):
    for name in ("a/x.png", "b/x.png", "b/x-2.png"):
        save(looking("left"), tmp_path / name)
    assert command("predict", "a", "b", "--draw", "a").returncode == 0
    assert len(list((tmp_path / "a").iterdir())) == 4
    assert (np.asarray(Image.open(tmp_path / "a/x.png")) == looking("left")).all()


def test_the_report_is_self_contained_and_escapes_names(command, folder, tmp_path):
    shutil.move(folder / "up", folder / "<script>")
    assert command("evaluate", folder, "--report", "r.html").returncode == 0
    page = (tmp_path / "r.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert set(re.findall(r'(?:src|href)="(.{5})', page)) == {"data:"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("predict nothing.jpg", "nothing.jpg: no such file"),
        ("predict me.png -m me.png", "me.png: is not a usable facepose model"),
        ("train faces/left -o m.npz", "class"),
        ("train faces -o me.png/m.npz", "cannot be written"),
        ("train faces -o m.npz --from me.png", "not a usable"),
        ("explain me.png -o me.png", "is also an input"),
        ("live me.png --record me.png", "is also an input"),
        ("live me.png --calibrate --calibration me.png", "is not a calibration"),
        ("live nothing.mp4", "no such file"),
        ("weights --epochs 7", "no snapshot of epoch 7"),
        ("export -o m.txt", "must end in .onnx or .net"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(command, folder, tmp_path, words, message):
    before = save(looking("left"), tmp_path / "me.png").read_bytes()
    result = command(*words.split())
    [line] = result.stderr.splitlines()
    assert (result.returncode, message in line) == (1, True), line
    assert (tmp_path / "me.png").read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["faces", "me.png"]


@pytest.mark.parametrize("words", ["", "fly", "live --hold -1", "train x -o m --momentum 2"])
def test_wrong_usage(command, words):
    assert command(*words.split()).returncode == 2


def test_demo(command, tmp_path):
    result = command("demo", "-o", "tour")
    assert "straight" in result.stdout
    assert int(re.search(r"Right on (\d+)%", result.stdout)[1]) > 85
    assert len(list((tmp_path / "tour").glob("*.png"))) == 3


def test_live_prints_frames_or_events(command, tmp_path):
    clip = film(tmp_path / "a.avi", ["straight", "left", None])
    lines = json_lines(command("live", clip, "--json", "--no-window", "--record", "r.mp4").stdout)
    assert [line["frame"] for line in lines] == list(range(30))
    assert lines[-1] == {"frame": 29, "time": 1.45, "direction": "no_face", "face": None}
    again = json_lines(command("live", "r.mp4", "--events", "--no-window").stdout)
    assert [line["event"] for line in again] == ["straight", "left", "no_face"]
    rows = command("live", clip, "--csv", "--events", "--mirrored", "--no-window").stdout
    assert rows.splitlines()[:3] in (
        ["time,event", "0.0,straight", f"{time},right"] for time in (0.65, 0.7)
    )


def test_a_calibration_is_saved_and_used_again(command, tmp_path):
    options = film(tmp_path / "a.avi", ["left"], 1), "--no-window", "--calibration", "desk.json"
    assert command("live", *options, "--calibrate").stdout.split()[-1] == "straight"
    assert command("live", *options).stdout.split()[-1] == "straight"


def test_a_server_without_libgl_is_told_what_to_install():
    assert "apt-get install libgl1" in missing_library(ImportError("libGL.so.1: cannot open"))
    assert missing_library(ImportError("No module named 'x'")) is None
