"""The steadied pose, from drawn heads and a scripted network whose errors are known."""

import cv2
import numpy as np
import pytest

from facepose.motion.steadying import KeyFrame, SteadyPose
from facepose.results import Box, Pose
from tests.scenes import head, noisy

BOX = Box.around(120, 86, 66, 82)


def steadied(frames, judged, boxes=None):
    flow, rng = SteadyPose(), np.random.default_rng(0)
    shots = enumerate(zip(frames, boxes or [BOX] * len(frames), judged, strict=True))
    return np.array(
        [
            flow.update(noisy(frame, rng), box, Pose(*pose), n / 30)
            for n, (frame, box, pose) in shots
        ]
    )


def test_a_still_head_is_still_though_the_network_jitters():
    judged = np.random.default_rng(1).normal(0, 0.9, (150, 3))
    judged[100] = 9  # one wild frame
    assert (steadied([head(0, 0)] * 150, judged).std(axis=0) < 0.1).all()


def test_noise_in_a_dim_picture_is_no_movement_to_hide_a_correction_in():
    poses = steadied([head(0, 0) // 2] * 200, [(0, 0, 0)] + [(1, 1, 1)] * 199)
    assert (poses.std(axis=0) < 0.1).all()


@pytest.mark.parametrize("way", [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_flow_alone_shows_a_turn_in_the_frame_in_which_it_happens(way):
    turn = KeyFrame(head(0, 0), BOX, 0, 0).turn(head(*(2 * np.array(way)).tolist()))
    assert turn == pytest.approx([1.7 * way[0], 1.7 * way[1], 0], abs=0.8)


def test_flow_shows_a_clockwise_tilt_as_positive_roll():
    tilted = cv2.warpAffine(head(0, 0), cv2.getRotationMatrix2D(BOX.centre, -2, 1), (240, 180))
    assert KeyFrame(head(0, 0), BOX, 0, 0).turn(tilted) == pytest.approx([0, 0, 1.7], abs=0.6)


def test_a_turn_lags_by_less_than_a_frame():
    yaws = [0] * 30 + list(range(2, 22, 2))
    boxes = [BOX._replace(x=BOX.x - yaw / 2) for yaw in yaws]
    poses = steadied([head(yaw, 0) for yaw in yaws], [(yaw, 0, 0) for yaw in yaws], boxes)
    assert np.abs(poses[:, 0] - yaws).max() < 2


@pytest.mark.parametrize("pace", [0.5, 4])
def test_sliding_sideways_is_no_turn(pace):
    shifts = [0] * 30 + [pace * n for n in range(round(40 / pace))]
    slides = [np.array([[1.0, 0, shift], [0, 1, 0]]) for shift in shifts]
    frames = [cv2.warpAffine(head(0, 0), slide, (240, 180)) for slide in slides]
    boxes = [BOX._replace(x=BOX.x + shift) for shift in shifts]
    assert np.abs(steadied(frames, [(0, 0, 0)] * len(frames), boxes)).max() < 2


def test_the_network_removes_drift():
    poses = steadied([head(0, 0)] * 500, [(0, 0, 0)] * 20 + [(6, 0, 0)] * 480)
    assert poses[50, 0] < 1  # An expression that lasts a second moves little.
    assert poses[-1, 0] > 3.5


def test_a_jump_that_flow_cannot_follow_is_taken_from_the_network():
    poses = steadied([head(0, 0)] * 30 + [head(48, 0)], [(0, 0, 0)] * 30 + [(48, 0, 0)])
    assert poses[-1, 0] == pytest.approx(48, abs=2)


def test_a_blank_frame_a_gap_and_a_model_without_roll():
    flow, blank = SteadyPose(), np.zeros((180, 240, 3), np.uint8)
    assert flow.update(blank, BOX, Pose(1, 2), 0) == Pose(1, 2, None)
    assert flow.update(blank, BOX, Pose(3, 4), 0.03) == Pose(3, 4, None)
    assert flow.update(head(0, 0), BOX, Pose(5, 6, 7), 9) == Pose(5, 6, 7)
