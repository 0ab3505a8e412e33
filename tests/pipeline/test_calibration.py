from pathlib import Path

import cv2
import numpy as np
import pytest

import facepose
from facepose import Calibration, FaceposeError, Tracker
from tests.scenes import events, head, looking, noisy, play

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_a_calibration_without_roll_is_read_in_the_order_that_it_was_saved_in():
    rest = Calibration.load(FIXTURES / "calibration-format-1.json")
    assert rest.pose.pitch_first() == pytest.approx((40, -25, 0), abs=0.02)


def test_a_calibration_with_roll_is_read_and_saved_unchanged(tmp_path):
    rest = Calibration.load(FIXTURES / "calibration-format-2.json")
    rest.save(tmp_path / "again.json")
    assert rest == Calibration(40, -25, 12.5) == Calibration.load(tmp_path / "again.json")


@pytest.mark.parametrize(
    "text",
    ["", "[]", '{"yaw": 1}', '{"yaw": NaN, "pitch": 0}', '{"yaw": 1, "pitch": 1, "roll": 999}'],
)
def test_anything_else_is_no_calibration(tmp_path, text):
    (tmp_path / "desk.json").write_text(text)
    with pytest.raises(FaceposeError, match="is not a calibration"):
        Calibration.load(tmp_path / "desk.json")


def test_a_drawn_head_that_lies_down_and_is_calibrated_turns_to_its_own_left(webcam):
    def scene(time):
        turn = cv2.getRotationMatrix2D((120, 90), -min(90 * time, 90), 1)
        upright = head(-35 * (time > 2.5), -5)
        return cv2.warpAffine(upright, turn, (240, 180), borderMode=cv2.BORDER_REPLICATE)

    tracker = Tracker(webcam)
    play(tracker, scene, 2, 20)
    tracker.calibrate()
    assert events(play(tracker, scene, 1.2, 20, start=2))[-1] == "left"
    assert tracker.calibration.roll == pytest.approx(90, abs=10)


def test_a_calibration_can_be_set_and_taken_away(webcam):
    tracker = Tracker(webcam)
    tracker.calibration = Calibration(40, 0)
    assert tracker.update(head(), 0).direction == "left"
    tracker.calibration = None
    assert tracker.update(head(), 0.1).direction == "straight"


@pytest.mark.parametrize("mirrored", [False, True])
def test_smoothing_steadies_the_angles_and_keeps_their_sign(webcam, mirrored):
    def yaws(**settings):
        rng, picture = np.random.default_rng(0), looking("left")[:, :: -1 if mirrored else 1]
        tracker = Tracker(webcam, mirrored=mirrored, **settings)
        states = [state for _, state in play(tracker, lambda _: noisy(picture, rng, 6), 1.5)]
        assert all(state.seen == state.face.pose for state in states)
        return np.array([state.face.yaw for state in states[10:]])

    smooth = yaws(smooth=True)
    assert smooth.std() < yaws().std() / 3
    assert smooth.mean() < -30


def test_a_model_of_the_cmu_pictures_refuses_other_frames_and_a_camera(command):
    textbook = facepose.load("textbook")
    with pytest.raises(FaceposeError, match="knows only the CMU pictures"):
        Tracker(textbook).update(head())
    assert Tracker(textbook, anyway=True).update(head()).face
    result = command("live", "-m", "textbook", "--no-window")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "knows only the CMU pictures" in result.stderr


def test_a_blank_frame_has_no_face_even_for_a_model_of_whole_pictures():
    tracker = Tracker(facepose.load("textbook"))
    assert tracker.update(head(size=(128, 120))).face
    assert tracker.update(np.zeros((120, 128), np.uint8)).face is None


def test_the_frames_may_change_size(webcam):
    played = play(
        Tracker(webcam), lambda t: looking("left", size=(240, 180) if t < 0.5 else (480, 360)), 1
    )
    assert all(state.face.direction == "left" for _, state in played)
    assert (played[0][1].direction, played[-1][1].direction) == ("left", "left")
