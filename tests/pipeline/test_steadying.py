"""The steady direction, from scripted scores and poses."""

import math

import numpy as np
import pytest

from facepose.inference.directions import Boundaries
from facepose.motion.debouncer import Steadier
from facepose.motion.gestures import GestureReader
from facepose.results import Face, Pose


def scored(**scores):
    best = max(scores, key=scores.get)
    return Face(best, scores[best], scores, None, None, None)


def steadied(*faces):
    """Each face lasts half a second."""
    steadier, gestures = Steadier(), GestureReader()
    frames = enumerate(face for face in faces for _ in range(15))
    return [event for n, face in frames for event in steadier.update(face, n / 30, gestures)]


def test_it_is_unsure_when_no_score_stands_out_and_until_one_clearly_does():
    sure, lost = scored(a=0.9, b=0.05, c=0.05), scored(a=0.34, b=0.33, c=0.33)
    middling = scored(a=0.45, b=0.3, c=0.25)
    assert steadied(sure, middling) == ["a"]
    assert steadied(sure, lost, middling) == ["a", "unsure"]
    assert steadied(sure, lost, sure, None) == ["a", "unsure", "a", "no_face"]


def test_a_face_that_appears_between_two_directions_settles_on_one():
    steadier, gestures = Steadier(), GestureReader()
    faces = [None] + [scored(a=0.55, b=0.45), scored(a=0.45, b=0.55)] * 15
    events = [e for n, face in enumerate(faces) for e in steadier.update(face, n / 30, gestures)]
    assert events == ["no_face", "a"]


def moved(pose_at, seconds):
    steadier, gestures, events = Steadier(), GestureReader(), []
    for time in np.arange(-0.5, seconds + 1, 1 / 30).tolist():
        pose = pose_at(min(max(time, 0), seconds))
        gesture = gestures.update(time, pose)
        events += steadier.update(Boundaries().face(pose, None, None), time, gestures)
        events += [gesture] * bool(gesture)
    return events


@pytest.mark.parametrize("hertz", [1, 1.25, 1.5, 2.5])
@pytest.mark.parametrize("degrees", [22, 30, 40])
def test_a_wide_shake_fires_no_direction(hertz, degrees):
    events = moved(lambda t: Pose(degrees * math.sin(math.tau * hertz * t), -4), 2 / hertz)
    assert events == ["straight", "shake"]


@pytest.mark.parametrize("roll", [0, 90, -90])
def test_a_nod_is_a_nod_lying_down_too(roll):
    assert moved(lambda t: Pose(0, 9 * math.sin(math.tau * 2 * t), 0).turned(roll), 1)[1:] == [
        "nod"
    ]
