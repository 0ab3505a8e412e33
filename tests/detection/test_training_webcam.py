"""The scripts that rebuild the shipped model."""

import subprocess
import sys

import numpy as np
import pytest

import facepose
from facepose.results import Pose
from scripts.webcam.canvas import upright


def test_a_head_stood_upright_and_turned_back_has_its_own_pose():
    pose = Pose(70, 25, -10)
    lean, yaw, pitch = upright(pose)
    assert lean == pytest.approx(pose.lean)
    assert Pose.from_pitch_first(yaw, pitch, 0).turned(lean) == pytest.approx(pose)


@pytest.mark.parametrize("name", ["finder", "pose"])
def test_our_copy_of_a_network_computes_what_pytorch_does(name):
    torch = pytest.importorskip("torch", reason="only the rebuilding of webcam needs PyTorch")
    from scripts.webcam.networks import DESIGNS

    design, inputs = (
        DESIGNS[name],
        np.random.default_rng(0).normal(1, 2, (8, 30, 32, 1)).astype("f4"),
    )
    network = design.untrained()
    design.run(network, inputs)  # This moves the batch normalisation from where it starts.
    theirs = torch.stack(list(design.run(network.eval(), inputs).values()), -1).detach().numpy()
    np.testing.assert_allclose(design.ours(network)(inputs), theirs, atol=1e-4)


def test_one_command_makes_a_model_from_random_weights(real_data, tmp_path):
    pytest.importorskip("torch", reason="only the rebuilding of webcam needs PyTorch")
    line = [sys.executable, "-m", "scripts.webcam", real_data, tmp_path, "--every=41", "--rounds=1"]
    printed = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    assert "round 1 of 1" in printed
    assert "| Faces in photos of groups |" in printed
    model = facepose.load(tmp_path / "webcam.npz")
    assert model.detector.finder.shapes == facepose.load().detector.finder.shapes
