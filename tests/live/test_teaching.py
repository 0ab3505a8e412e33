import pytest

import facepose
from facepose.live.lesson import Lesson
from scripts import teaching_accuracy
from tests.scenes import film, looking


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


@pytest.mark.parametrize("names", [["a", "A "], ["a", ""], ["a", "no_face"]])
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


def test_one_series_teaches_the_next(real_data):
    evaluations = teaching_accuracy.second_series(real_data).values()
    answers = [answer.right for evaluation in evaluations for answer in evaluation.answers]
    assert sum(answers) >= 0.97 * len(answers)
