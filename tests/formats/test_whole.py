"""`export --whole`: one ONNX file from a photo to its answers."""

import shutil
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest

import facepose
from facepose import FaceposeError
from scripts.browser import chromium, write_camera_clip
from scripts.webcam.pack import packed
from scripts.whole_accuracy import agreements, photos
from tests.scenes import looking, room

EXAMPLE = Path(__file__).parents[2] / "examples" / "browser"


def answers(model, folder, grey):
    facepose.export(model, folder / "whole.onnx", whole=True)
    session = onnxruntime.InferenceSession(folder / "whole.onnx")
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(None, {"image": np.dstack([grey] * 3)}), strict=True))


def pair():
    return room((looking("left", size=(160, 120)), 0, 0), (looking("right"), 230, 170))


def test_every_face_is_read_largest_first(webcam, tmp_path):
    given = answers(webcam, tmp_path, pair())
    assert list(given) == ["boxes", "scores", "angles"]
    assert [webcam.classes[row.argmax()] for row in given["scores"]] == ["right", "left"]
    faces = webcam.predict(pair())
    assert given["boxes"] == pytest.approx(np.array([face.box for face in faces]), abs=2)
    assert given["angles"] == pytest.approx(np.array([face.pose for face in faces]), abs=2)


@pytest.mark.parametrize("shape", [(1, 1), (9, 700), (480, 640), (3000, 2000)])
def test_a_blank_picture_of_any_size_gives_no_rows(webcam, tmp_path, shape):
    given = answers(webcam, tmp_path, np.full(shape, 90, np.uint8))
    assert [one.shape for one in given.values()] == [(0, 4), (0, 5), (0, 3)]


@pytest.mark.parametrize("kind", ["classic", "own", "transfer"])
def test_other_models(kind, webcam, heads, small_model, tmp_path):
    if kind == "transfer":
        model = facepose.train(heads, start=webcam, epochs=5)
    else:
        model = facepose.load("classic") if kind == "classic" else small_model
    assert agreements(model, [pair(), looking("up"), room()]) == [True] * 3
    assert len(answers(model, tmp_path, pair())["boxes"]) == 2


def test_the_file_follows_the_detectors_settings(webcam, tmp_path):
    strict = webcam.detector.thresholds._replace(detect=99)
    assert not len(
        answers(packed(replace(webcam.detector, thresholds=strict)), tmp_path, pair())["boxes"]
    )


def test_the_file_is_small_and_standard(command):
    assert command("export", "--whole", "-o", "a.onnx").returncode == 0
    assert Path("a.onnx").stat().st_size < 3e6
    onnx.checker.check_model("a.onnx", full_check=True)
    assert {node.domain for node in onnx.load("a.onnx").graph.node} == {""}


def test_a_model_of_whole_pictures_is_refused(tmp_path):
    examples = [facepose.Example(way, way, None, looking(way)) for way in ("left", "right")]
    model = facepose.train(facepose.Dataset.of("two", examples), framing="picture", epochs=1)
    with pytest.raises(FaceposeError, match="looks for faces"):
        facepose.export(model, tmp_path / "a.onnx", whole=True)


def test_it_agrees_with_predict_on_real_photos(webcam, real_data):
    some = [photo for kind in photos(real_data, 5).values() for photo in kind]
    assert np.mean(agreements(webcam, some)) >= 0.95


def test_the_browser_example_reads_its_camera(webcam, tmp_path):
    if not (shutil.which("chromium") and (EXAMPLE / "node_modules").is_dir()):
        pytest.skip("needs Chromium on the PATH, and `npm install` in examples/browser")
    for name in ("index.html", "node_modules"):
        (tmp_path / name).symlink_to(EXAMPLE / name)
    facepose.export(webcam, tmp_path / "facepose.onnx", whole=True)
    ways = ["left", "straight", "right", "up", "down"]
    frames = [*map(looking, ways), room(size=(240, 180))]
    clip = write_camera_clip(tmp_path / "a.y4m", np.repeat(frames, 10, axis=0), 10)
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server, chromium(clip) as browser:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = browser.new_context(permissions=["camera"]).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}")
        for said in (r"left  yaw -\d\d", "straight", r"right  yaw \d\d", "up", "down", "no face"):
            page.wait_for_function(
                "said => new RegExp('^' + said).test(answer.textContent)", arg=said, timeout=60_000
            )
        server.shutdown()
