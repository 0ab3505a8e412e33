import numpy as np
import pytest

import facepose
from facepose.motion.gestures import GestureReader
from facepose.results import GESTURES, Pose
from scripts import gestures
from tests.scenes import events, head, play


def swing(time, size, hertz, swings=2):
    moving = 1 <= time < 1 + swings / hertz
    return 2 * round(size / 2 * np.sin(2 * np.pi * hertz * (time - 1))) * moving


def read(pose_at, seconds, rate=30):
    """The last gesture that was going on, and every event."""
    reader = GestureReader()
    given = [reader.update(t, pose_at(t)) for t in np.arange(0, seconds, 1 / rate).tolist()]
    *_, last = [None, *(gesture for gesture, _ in given if gesture)]
    return last, [event for _, fired in given for event in fired]


@pytest.mark.parametrize("rate", [15, 30, 60])
def test_a_gesture_has_its_times_strokes_and_size(rate):
    def nodding(time):
        return Pose(0, 6 * np.cos(2 * np.pi * 1.5 * np.clip(time - 1, 0, 4)))

    gesture, fired = read(nodding, 6, rate)
    assert (gesture.name, gesture.strokes, fired) == ("nod", 12, ["nod"])
    assert (gesture.start, gesture.end) == pytest.approx((1, 5), abs=0.1)
    assert gesture.degrees == pytest.approx(12, abs=1.5)


def test_a_single_nod_is_a_gesture_but_no_event():
    gesture, fired = read(lambda t: Pose(0, 5 * np.cos(4 * np.pi * np.clip(t - 1, 0, 0.5))), 3)
    assert (gesture.name, gesture.strokes, fired) == ("nod", 2, [])


def test_looking_from_a_partner_to_the_camera_and_back_is_no_shake():
    times = np.cumsum([1, 0.3, 0.5, 0.3, 0.5, 0.3, 0.5, 0.3])
    assert read(lambda t: Pose(np.interp(t, times, [0, 50, 50, 0] * 2), 0), 5) == (None, [])


@pytest.mark.parametrize("rate", [15, 30, 60])
def test_a_gesture_fires_once_and_fires_no_direction(webcam, rate):
    shake = play(facepose.Tracker(webcam), lambda t: head(swing(t, 24, 2)), 2.5, rate)
    nod = play(facepose.Tracker(webcam), lambda t: head(0, swing(t, 16, 2) - 5), 2.5, rate)
    assert events(shake) == ["straight", "shake"]
    assert events(nod) == ["straight", "nod"]


def test_a_glance_is_no_gesture(webcam):
    played = play(facepose.Tracker(webcam), lambda t: head(swing(t, 50, 0.6, 0.5)), 3)
    assert events(played) == ["straight", "right", "straight"]


def test_a_direction_is_not_frozen_after_a_shake(webcam):
    played = play(facepose.Tracker(webcam), lambda t: head(swing(t, 24, 2) + 60 * (t >= 2)), 3)
    assert next(time for time, state in played if state.direction == "right") < 2.7


def test_the_real_clips_give_their_own_gestures_and_no_others(real_data):
    clips = list(gestures.clips(real_data))
    assert [one.as_json() for clip in clips for one in clip.false] == []
    true = [(clip, label) for clip in clips for label in clip.labels if label.event in GESTURES]
    assert len(true) == 3
    for clip, label in true:
        covered, cycles = clip.caught(label)
        assert covered >= 0.7, clip.name
        assert cycles == pytest.approx(label.cycles, rel=0.25), clip.name
