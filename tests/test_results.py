import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from facepose.results import Pose

POSES = [Pose(30, 10, -20), Pose(-85, -35, 50), Pose(100, 5, 0), Pose(0, 60, 170)]


@pytest.mark.parametrize("pose", POSES)
def test_the_rotation_is_the_one_that_scipy_makes(pose):
    rotation = Rotation.from_euler("YXZ", np.negative(pose), degrees=True)
    assert pose.matrix == pytest.approx(rotation.as_matrix())
    assert Pose.from_matrix(pose.matrix) == pytest.approx(pose, abs=1e-9)
    pitch, yaw, roll = -rotation.as_euler("XYZ", degrees=True)
    assert pose.pitch_first() == pytest.approx((yaw, pitch, roll), abs=1e-9)
    assert Pose.from_pitch_first(yaw, pitch, roll) == pytest.approx(pose, abs=1e-9)


def test_turning_the_picture_clockwise_turns_a_raised_nose_to_the_persons_left():
    assert Pose(0, 30, 0).turned(90) == pytest.approx((-30, 0, 90))


def test_someone_lying_on_their_side_turns_to_their_own_left():
    lying = Pose(0, 0, 90)
    assert Pose(-40, 0, 0).turned(90).measured_from(lying) == pytest.approx((-40, 0, 0), abs=1e-9)


def test_a_mirror_negates_yaw_and_roll_and_no_roll_stays_none():
    assert Pose(30, 10, -20).mirrored() == (-30, 10, 20)
    assert Pose(30, 10).mirrored().measured_from(Pose(5, 5)).roll is None


def test_the_angle_between_poses():
    assert Pose(10, 20, 5).angle_to(Pose(10, 20, 5).turned(33)) == pytest.approx(33)
