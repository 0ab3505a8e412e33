from dataclasses import replace

import numpy as np
import pytest

import facepose
from facepose.results import Box
from facepose.training.lesson import Lesson
from scripts import teaching_accuracy
from scripts.webcam import sources
from tests.scenes import film, head, looking, room


def test_a_lesson_counts_down_then_captures():
    lesson = Lesson(["Left", "wink"])
    cues = [lesson.cue(100 + time) for time in (0, 2.5, 6, 10)]
    assert [cue.words for cue in cues] == [
        "Get ready: look left in 2",
        "Look left, and move a little",
        "Get ready: wink in 2",
        "Wink, and move a little",
    ]
    assert lesson.cue(111) is None


@pytest.mark.parametrize("names", [["a", "A "], ["a", ""], ["no_face"], ["No  Face"]])
def test_bad_class_names(names):
    with pytest.raises(facepose.FaceposeError):
        Lesson(names)


def test_teaching_from_a_video(command, tmp_path):
    clip = film(tmp_path / "a.avi", ["left", "right", "down"], seconds=2)
    options = "--classes", "door,window,desk", "--examples", "a.zip", "--no-window"
    result = command("teach", clip, "-o", "m.npz", *options)
    assert (result.returncode, "Right on 100%" in result.stdout) == (0, True)
    assert command("train", "a.zip", "-o", "again.npz", "--from", "webcam").returncode == 0
    for name in ("m.npz", "again.npz"):
        answers = [facepose.load(name).predict(looking(way))[0] for way in ("right", "down")]
        assert [face.direction for face in answers] == ["window", "desk"]


def test_a_class_with_nobody_in_view_is_named(command, tmp_path):
    clip = film(tmp_path / "a.avi", ["left", None], seconds=1)
    result = command("teach", clip, "-o", "m.npz", "--classes", "a,b", "--no-window")
    assert (result.returncode, "asking for b" in result.stderr) == (1, True)


def test_a_lesson_says_why_a_class_has_no_example():
    lesson, face = Lesson(["kept", "away", "hidden", "late", "later"]), Box(80, 40, 80, 100)
    for time, box in ((0, face), (3, face), (8, None), (17, face)):
        lesson.capture(looking("left"), box, time)
    assert lesson.kept == {"kept": 1}
    assert lesson.missed() == [
        "no face was seen while asking for away",
        "no frame arrived while asking for hidden",
        "the recording ended before it captured late, later",
    ]


def test_the_first_frame_of_a_class_is_not_given_to_the_one_before():
    lesson, face = Lesson(["a", "b", "c"], duration=10), Box(80, 40, 80, 100)
    taken = [lesson.capture(looking("left"), face, time) for time in (0, 3.2, 3.333)]
    assert [bool(example) for example in taken] == [False, True, False]


def poses(label, yaw, pitch, people):
    return [facepose.Example(f"{label}{n}", label, None, head(yaw, pitch, n)) for n in people]


def test_the_model_learns_the_examples_that_the_score_kept_back():
    correction = poses("door", 0, 35, range(3))
    door = poses("door", -48, 0, range(12)) + correction
    desk = poses("desk", 0, 10, range(8)) + poses("desk", 48, 0, range(7))
    model, evaluation = facepose.teach(facepose.Dataset.of("mine", door + desk))
    assert [answer.example.name for answer in evaluation.wrong] == [e.name for e in correction]
    assert [model.predict(e.picture)[0].direction for e in correction] == ["door"] * 3


def test_copies_do_not_raise_the_score(heads):
    labels = np.random.default_rng(0).choice(["a", "b"], 40)
    once = [replace(e, label=c, person=None) for e, c in zip(heads.examples, labels, strict=False)]
    exact = [replace(example) for example in once]
    near = [replace(example, picture=np.minimum(example.picture, 254) + 1) for example in once]

    def score(examples):
        return facepose.teach(facepose.Dataset.of("random", examples), "textbook").evaluation

    assert score(once + exact).as_json() == score(once).as_json()
    assert score(once + near) is None


def test_a_picture_without_a_face_is_left_out_of_the_score():
    wall = facepose.Example("wall", "door", None, room(size=(240, 180)))
    examples = [*poses("door", -48, 0, range(5)), wall, *poses("desk", 48, 0, range(5))]
    model, evaluation = facepose.teach(facepose.Dataset.of("mine", examples))
    assert (evaluation.accuracy, evaluation.count) == (1, 2)
    assert [skip.name for skip in model.left_out] == ["wall"]


@pytest.fixture(scope="module")
def sitters(real_data):
    return sources.pointing(real_data, "test")


def test_one_series_teaches_the_next_under_other_names(sitters):
    right = teaching_accuracy.second_series(sitters, teaching_accuracy.renamed)
    assert right["taught"] >= 0.97 * right["pictures"]
    assert right["untrained"] < 0.5 * right["pictures"]


def test_it_teaches_poses_between_the_directions(sitters):
    right = teaching_accuracy.second_series(sitters, teaching_accuracy.between)
    assert right["taught"] >= 0.88 * right["pictures"]
    assert max(right["untrained"], right["webcam renamed"]) < 0.6 * right["pictures"]
