import numpy as np
import pytest

import facepose
from facepose import Calibration, FaceposeError, Tracker
from tests.scenes import events, head, looking, noisy, play, room


@pytest.fixture
def tracker(webcam):
    return Tracker(webcam)


def first(played, direction):
    return next(time for time, state in played if state.direction == direction)


def test_a_mirrored_source_gives_the_persons_own_left(webcam):
    assert Tracker(webcam).update(looking("left")).direction == "left"
    state = Tracker(webcam, mirrored=True).update(looking("left")[:, ::-1])
    assert (state.direction, state.face.yaw < 0) == ("left", True)


@pytest.mark.parametrize("pose", [(14, -5), (16, -5), (18, -5), (20, -5), (0, 12), (0, -22)])
def test_a_still_head_at_a_boundary_does_not_flicker(tracker, pose):
    rng = np.random.default_rng(0)
    assert len(events(play(tracker, lambda _: noisy(head(*pose), rng, 6), 5))) == 1


@pytest.mark.parametrize("rate", [15, 30, 60])
@pytest.mark.parametrize("hold", [0, 0.16, 0.6])
def test_hold_is_in_seconds_at_any_frame_rate(webcam, rate, hold):
    played = play(Tracker(webcam, hold=hold), lambda t: head(40 * (t >= 1)), 2, rate)
    assert first(played, "right") - 1 == pytest.approx(hold, abs=0.51 / rate)


def test_it_follows_to_full_profile_and_back(tracker):
    played = play(tracker, lambda t: head(5 * round(18 * np.sin(t * np.pi / 3))), 6.2)
    assert all(state.face for _, state in played)
    assert events(played) == ["straight", "right", "straight", "left", "straight"]


def test_dark_coats_are_no_faces(tracker, real_data):
    with facepose.open_frames(real_data / "videos/intel-one-by-one-person-detection.mp4") as frames:
        followed = [bool(tracker.update(*frame).face) for frame in frames]
    assert sum(followed) < 0.03 * len(followed)  # everyone in it has their back to the camera


def test_looking_at_the_keyboard(tracker):
    played = play(tracker, lambda t: head(0, max(-5 * round(8 * t), -45)), 2)
    assert events(played) == ["straight", "down"]


def test_sliding_sideways_is_no_turn(tracker):
    played = play(tracker, lambda t: room((head(), round(120 + 120 * np.sin(3 * t)), 90)), 3)
    assert events(played) == ["straight"]


@pytest.mark.parametrize(
    "light",
    [
        np.clip(np.linspace(-1, 2.4, 240), 0.2, 1.3),
        np.clip(np.linspace(2.4, -1, 240), 0.2, 1.3),
        0.12,
    ],
    ids=["window on the right", "window on the left", "dark"],
)
def test_light_is_no_turn(tracker, light):
    rng = np.random.default_rng(0)
    played = play(tracker, lambda t: noisy(head() * (light if t > 0.3 else 1), rng, 1.5), 2)
    assert events(played) == ["straight"]


def test_the_first_face_stays_locked_until_it_leaves(tracker):
    user = (looking("left", size=(160, 120)), 0, 100)
    larger = (looking("right"), 230, 100)
    scenes = [room(user), room(user, larger), room(larger)]
    played = play(tracker, lambda t: scenes[int(t)], 3)
    assert [event for event in events(played) if event != "no_face"] == ["left", "right"]
    assert 2 <= first(played, "right") <= 2.3


def test_someone_behind_does_not_take_over_while_the_user_is_hidden(tracker):
    user, behind = (looking("left"), 0, 100), (looking("right", size=(140, 105)), 300, 20)
    played = play(tracker, lambda t: room(behind) if 1 < t < 1.7 else room(behind, user), 3)
    assert events(played) == ["left", "no_face", "left"]


def test_calibration_makes_the_present_pose_neutral_and_can_be_kept(webcam, tracker, tmp_path):
    assert events(play(tracker, head(32, 10), 1)) == ["right"]
    tracker.calibrate()
    assert events(play(tracker, head(32, 10), 1, start=1)) == ["straight"]
    tracker.calibration.save(tmp_path / "desk.json")
    again = Tracker(webcam, calibration=Calibration.load(tmp_path / "desk.json"))
    assert events(play(again, lambda t: head(32 * (t < 1), 10), 2)) == ["straight", "left"]


def test_calibration_waits_for_a_face(tracker):
    tracker.calibrate()
    assert events(play(tracker, room(size=(240, 180)), 1)) == ["no_face"]
    assert tracker.calibration is None
    assert events(play(tracker, head(32), 1, start=1)) == ["straight"]
    assert tracker.calibration.yaw == pytest.approx(32, abs=8)


def test_turn_sets_how_far_counts(webcam):
    answers = [Tracker(webcam, turn=turn).update(head(25)).direction for turn in (12, 40)]
    assert answers == ["right", "straight"]


@pytest.mark.parametrize("arrives", [1.0, 1.05, 1.1, 1.15])
def test_an_empty_chair_then_a_face_then_an_empty_chair(tracker, arrives):
    played = play(tracker, lambda t: room((head(), 99, 99)) if arrives <= t < 2 else room(), 3)
    assert events(played) == ["no_face", "straight", "no_face"]
    assert first(played, "straight") - arrives <= 0.3


def test_arrays_from_any_source(tracker):
    grey = looking("left")
    frames = [
        grey,
        grey / 255,
        np.dstack([grey] * 3)[..., ::-1],
        np.dstack([grey] * 3 + [0 * grey]),
    ]
    assert [tracker.update(frame).face.direction for frame in frames] == ["left"] * 4
    with pytest.raises(FaceposeError, match="not a picture"):
        tracker.update(None)


def test_a_model_without_angles_is_tracked_but_not_calibrated():
    tracker = Tracker(facepose.load("textbook").anyway())
    assert tracker.update(head()).face.yaw is None
    with pytest.raises(FaceposeError, match="no angles"):
        tracker.calibrate()


def test_the_stretches_of_the_real_clips(webcam, real_data):
    from scripts.webcam.measure import stretches

    shares = dict(stretches(webcam, real_data))
    assert len(shares) == 11
    assert {name: share for name, share in shares.items() if share < 0.95} == {}


def test_every_frame_is_measured(tracker):
    rng = np.random.default_rng(0)
    played = play(tracker, lambda t: noisy(head(4 * (t >= 1.1)), rng, 2), 1.2)
    yaws = [state.face.yaw for _, state in played]
    assert len(set(yaws)) == len(yaws)
    assert yaws[33] - yaws[32] == pytest.approx(4, abs=2.5)
