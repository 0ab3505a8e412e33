import numpy as np
import pytest

import facepose
from facepose.motion.gestures import GESTURES, GestureReader
from scripts import gestures, head_motion
from tests.scenes import events, head, play


def swing(time, size, hertz, swings=2):
    moving = 1 <= time < 1 + swings / hertz
    return 2 * round(size / 2 * np.sin(2 * np.pi * hertz * (time - 1))) * moving


@pytest.mark.parametrize("rate", [15, 30, 60])
def test_simulated_gestures_are_caught_once(rate):
    rng = np.random.default_rng(7)
    caught, false = gestures.score(
        GestureReader, [head_motion.clip(15, rate, rng) for _ in range(60)]
    )
    assert caught >= 0.95
    assert false < 0.4


@pytest.mark.parametrize("rate", [15, 30, 60])
def test_a_gesture_fires_once_and_fires_no_direction(webcam, rate):
    shake = play(facepose.Tracker(webcam), lambda t: head(swing(t, 24, 2)), 2.5, rate)
    nod = play(facepose.Tracker(webcam), lambda t: head(0, swing(t, 16, 2) - 5), 2.5, rate)
    assert events(shake) == ["straight", "shake"]
    assert events(nod) == ["straight", "nod"]


def test_a_glance_is_no_gesture(webcam):
    played = play(facepose.Tracker(webcam), lambda t: head(swing(t, 50, 0.6, 0.5)), 3)
    assert events(played) == ["straight", "right", "straight"]


def test_sequences_of_real_poses(real_data):
    outcomes = list(gestures.assembled(real_data))
    assert {event for *_, given in outcomes for event in given} == set(GESTURES)
    # Asked to tilt by 15°, some sitters hardly moved, or turned as far as they tilted.
    missed = [name for name, expected, given in outcomes if given != expected]
    assert all("nod of 0°, 15°" in name for name in missed)
    assert len(missed) < 0.1 * len(outcomes)
    assert sum(given not in (expected, []) for _, expected, given in outcomes) <= 1


def test_no_false_gestures_in_the_real_clips(webcam, real_data):
    for path in real_data.glob("videos/*.[mg]*"):
        tracker = facepose.Tracker(webcam)
        with facepose.open_frames(path) as frames:
            fired = [event for frame in frames for event in tracker.update(*frame).events]
        assert not set(fired) & set(GESTURES), path.name
