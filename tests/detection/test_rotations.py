import numpy as np
import pytest

from facepose.detection import rotations
from facepose.results import Pose

POSES = [Pose(30, 10, -20), Pose(-85, -35, 50), Pose(100, 5, 0)]


def test_targets_mean_their_poses_when_mirrored_and_turned():
    targets = rotations.targets(POSES)
    turned = rotations.turned(targets, np.radians([40, 40, 40]))
    for vectors, expected in (
        (3 * targets, POSES),
        (targets * rotations.MIRROR_SIGNS, [pose.mirrored() for pose in POSES]),
        (turned, [pose.turned(40) for pose in POSES]),
    ):
        assert np.array([*map(rotations.pose, vectors)]) == pytest.approx(
            np.array(expected), abs=1e-3
        )


def test_the_errors_derivative_matches_finite_differences():
    outputs = np.random.default_rng(0).normal(size=(3, 6))
    wanted, weights = rotations.targets(POSES).astype(float), np.array([1, 0.5, 2])
    assert rotations.rotation_error(wanted, wanted)[0] == pytest.approx(0, abs=1e-6)
    error, delta = rotations.rotation_error(outputs, wanted, weights)
    for place in np.ndindex(outputs.shape):
        nudged = outputs.copy()
        nudged[place] += 1e-7
        slope = (rotations.rotation_error(nudged, wanted, weights)[0] - error) / 1e-7
        assert delta[place] == pytest.approx(slope, abs=1e-5)


def test_poses_are_those_of_the_matrices_whatever_the_outputs():
    outputs = np.random.default_rng(0).normal(size=(20, 6))
    expected = [Pose.from_matrix(matrix) for matrix in rotations.matrices(outputs)]
    assert np.array([*map(rotations.pose, outputs)]) == pytest.approx(np.array(expected))


def test_a_head_leans_by_its_roll_from_the_front_and_by_its_pitch_in_profile():
    assert Pose(20, 0, 0).turned(30).lean == pytest.approx(30)
    assert Pose(90, 20, 0).lean == pytest.approx(20)
