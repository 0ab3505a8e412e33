"""The steady direction, from scripted scores and poses."""

import math
from itertools import groupby

import numpy as np
import pytest

from facepose import Tracker
from facepose.motion.debouncer import Debouncer
from facepose.results import Pose
from tests.pipeline.scripted import Someone, Stage


def scored(**scores):
    return scores


def answers(frames):
    """Each change of the answer that has held, at 30 frames a second. None is a missing face."""
    debouncer, given = Debouncer(), []
    for number, scores in enumerate(frames):
        debouncer.see(scores, number / 30) if scores else debouncer.miss(number / 30)
        given += [debouncer.answer] * (debouncer.has_held or debouncer.answer == "no_face")
    return [answer for answer, _ in groupby(given)]


def steadied(*faces):
    """Each face lasts a little over half a second."""
    return answers(face for face in faces for _ in range(17))


def test_it_is_unsure_when_no_score_stands_out_and_until_one_clearly_does():
    sure, lost = scored(a=0.9, b=0.05, c=0.05), scored(a=0.34, b=0.33, c=0.33)
    middling = scored(a=0.45, b=0.3, c=0.25)
    assert steadied(sure, middling) == ["a"]
    assert steadied(sure, lost, middling) == ["a", "unsure"]
    assert steadied(sure, lost, sure, None) == ["a", "unsure", "a", "no_face"]


def test_a_face_that_appears_between_two_directions_settles_on_one():
    faces = [None] + [scored(a=0.55, b=0.45), scored(a=0.45, b=0.55)] * 15
    assert answers(faces) == ["no_face", "a"]


@pytest.fixture
def moved(webcam):
    def run(pose_at, seconds):
        stage = Stage(
            webcam, lambda t: [Someone(1, 200, pose=pose_at(np.clip(t - 0.5, 0, seconds)))]
        )
        tracker = Tracker(stage.model)
        return [
            e for frame in stage.frames(seconds + 1.5, 30) for e in tracker.update(*frame).events
        ]

    return run


@pytest.mark.parametrize("hertz", [1, 1.25, 1.5, 2.5])
@pytest.mark.parametrize("degrees", [22, 30, 40])
def test_a_wide_shake_fires_no_direction(moved, hertz, degrees):
    events = moved(lambda t: Pose(degrees * math.sin(math.tau * hertz * t), -4), 2 / hertz)
    assert events == ["straight", "shake"]


@pytest.mark.parametrize("roll", [0, 90, -90])
def test_a_nod_is_a_nod_lying_down_too(moved, roll):
    assert moved(lambda t: Pose(0, 9 * math.sin(math.tau * 2 * t), 0).turned(roll), 1)[1:] == [
        "nod"
    ]
