"""The files in fixtures/ were saved by a release, with its answers. Never make them again."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import facepose
from facepose.results import Box
from tests.scenes import POSES, head, looking

FIXTURES = Path(__file__).parents[1] / "fixtures"
ANSWERS = json.loads((FIXTURES / "answers-format-1.json").read_text())


def saved_again(name, folder):
    """As it opens, and as it opens once it has been saved in today's format."""
    model = facepose.load(FIXTURES / name)
    model.save(folder / name)
    return model, facepose.load(folder / name)


def test_a_format_1_model_of_found_faces_gives_its_old_answers(strangers, tmp_path):
    for model in saved_again("face-format-1.npz", tmp_path):
        given = [answer.given for answer in facepose.evaluate(model, strangers).answers]
        same = [new == old for new, old in zip(given, ANSWERS["face"], strict=True) if old]
        assert sum(same) >= 0.97 * len(same)


def test_a_format_1_model_of_the_cmu_pictures_answers_only_on_those(tmp_path):
    for model in saved_again("textbook-format-1.npz", tmp_path):
        [face] = model.predict(head(-48, 0, size=(128, 120)))
        assert face.scores == pytest.approx(ANSWERS["textbook"], abs=1e-4)
        with pytest.raises(facepose.FaceposeError, match="classic"):
            model.predict(head())


def test_a_saved_copy_of_the_format_1_webcam_gives_its_own_angles(tmp_path):
    for model in saved_again("webcam-format-1.npz", tmp_path):
        for direction, old in zip(POSES, ANSWERS["webcam"], strict=True):
            [face] = model.predict(looking(direction))
            assert (face.direction, face.roll) == (old["direction"], None)
            assert face.pose.pitch_first()[:2] == pytest.approx((old["yaw"], old["pitch"]), abs=3)
            assert face.box.iou(Box(*old["box"])) > 0.8


def test_format_2_still_opens_whole():
    expected = json.loads((FIXTURES / "answers-format-2.json").read_text())
    model, angles = (facepose.load(FIXTURES / f"{n}-format-2.npz") for n in ("model", "angles"))
    picture = head(-48, 0, size=(64, 60))
    assert model.predict(picture)[0].scores == pytest.approx(expected["model"], abs=1e-3)
    assert list(angles.predict(picture)[0].pose) == pytest.approx(expected["angles"], abs=0.05)
    assert [len(scores) for scores in (model.history, *model.watched.values())] == [40, 40]
    assert list(model.snapshots) == [1, 40]
    trained = facepose.drawn_heads(8, 8)
    brighter = [replace(e, picture=e.picture.clip(0, 254) + 1) for e in trained.examples]
    assert len(facepose.evaluate(model, facepose.Dataset.of("x", brighter)).trained_on) == 64
    assert len(facepose.evaluate(model, facepose.drawn_heads(2, 4, seed=1)).chose_weights) == 8
