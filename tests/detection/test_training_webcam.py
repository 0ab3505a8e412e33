"""The parts of the scripts that rebuild the shipped model which need no photographs."""

import numpy as np
import pytest

from facepose import nn
from facepose.detection import rotations
from facepose.results import Pose
from scripts.webcam import networks
from scripts.webcam.canvas import upright

RNG = np.random.default_rng(0)


def test_a_grown_network_starts_by_computing_what_its_parent_did():
    sample = RNG.normal(size=(32, 30, 32, 1)).astype(np.float32)
    grown = networks.new_pose(0)
    layers = [*grown.layers[:2], nn.Convolution(40, batch_norm=True), grown.layers[3]]
    parent = nn.Network.initialised((30, 32, 1), [*layers, *grown.layers[5:]], 1).folded(sample)
    networks.inherit(grown, parent, sample)
    assert np.abs(grown(sample) - parent(sample)).max() < 0.02 * np.abs(parent(sample)).max()


def test_a_head_stood_upright_and_turned_back_has_its_own_pose():
    pose = Pose(70, 25, -10)
    lean, yaw, pitch = upright(pose)
    assert lean == pytest.approx(rotations.lean(pose))
    assert Pose.from_pitch_first(yaw, pitch, 0).turned(lean) == pytest.approx(pose)
