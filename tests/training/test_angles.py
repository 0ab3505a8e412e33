"""Learning and scoring angles."""

import math
from dataclasses import replace

import cv2
import numpy as np
import onnxruntime
import pytest
from PIL import Image

import facepose
from facepose import Box, Dataset, Example, Pose
from facepose.datasets import draw_head
from facepose.detection import rotations
from facepose.inference.directions import Boundaries
from facepose.inference.framed import frame_dataset
from facepose.nn import softmax
from tests.scenes import looking, room


def posed(count, seed, label=lambda pose: pose):
    rng, examples = np.random.default_rng(seed), []
    for number in range(count):
        yaw, pitch, roll = rng.uniform(-1, 1, 3) * (50, 25, 20)
        upright = Image.fromarray(draw_head(yaw, pitch, 1000 * seed + number % 10, (96, 96)))
        picture = upright.rotate(-roll, Image.Resampling.BILINEAR, fillcolor=120)
        angles = label(Pose(yaw, pitch, 0).turned(roll))
        person = f"drawn {seed}-{number % 10}"
        examples.append(Example(f"{number}.png", "", person, picture, angles=angles))
    return Dataset.of(f"poses {seed}", examples)


@pytest.fixture(scope="module")
def learned():
    return facepose.train(posed(160, 1), "standard", hidden=32, budget=30_000)


def test_all_three_angles_are_learned_from_nothing(learned):
    strangers = posed(40, 2)
    evaluation = facepose.evaluate(learned, strangers)
    level = np.mean([e.angles.angle_to(Pose(0, 0, 0)) for e in strangers.examples])
    assert evaluation.errors["rotation"] < 0.45 * level
    assert evaluation.errors["roll"] < 6
    assert (evaluation.people_seen, evaluation.found > 0.9) == (False, True)
    assert [learned.predict(looking(way))[0].direction for way in ("left", "right")] == [
        "left",
        "right",
    ]


def test_a_model_of_angles_is_saved_calibrated_and_exported_like_webcam(learned, tmp_path):
    learned.save(tmp_path / "m.npz")
    model = facepose.load(tmp_path / "m.npz")
    assert model.predict(looking("left")) == learned.predict(looking("left"))
    tracker = facepose.Tracker(model)
    tracker.calibrate()
    states = [tracker.update(looking("left"), number / 30) for number in range(30)]
    assert states[-1].direction == "straight"

    facepose.export(model, tmp_path / "m.onnx")
    windows = frame_dataset(posed(8, 3), model.framer).windows
    windows = np.concatenate([windows, windows[:, ::-1]])  # some with a large roll
    inputs = (windows[:, None] / 255).astype(np.float32)
    expected = (
        softmax(model.logits(windows)),
        np.array([*map(rotations.pose, model.outputs(windows))]),
    )
    network = cv2.dnn.readNetFromONNX(str(tmp_path / "m.onnx"))
    network.setInput(inputs)
    session = onnxruntime.InferenceSession(tmp_path / "m.onnx")
    names = ["scores", "angles"]
    for scores, angles in (session.run(names, {"window": inputs}), network.forward(names)):
        assert scores == pytest.approx(expected[0], abs=1e-4)
        assert angles == pytest.approx(expected[1], abs=0.01)


def test_the_users_own_angles_are_learned_on_top_of_webcam_even_if_only_one_is_labelled(webcam):
    def halved(pose):
        return Pose(pose.yaw / 2, math.nan, math.nan)

    strangers = posed(30, 2, halved)
    before = facepose.evaluate(webcam, strangers).errors
    after = facepose.evaluate(facepose.train(posed(80, 1, halved)), strangers).errors
    assert set(after) == {"yaw"}
    assert after["yaw"] < 0.4 * before["yaw"]


@pytest.mark.parametrize("pitch_first", [False, True])
def test_each_angle_is_scored_in_the_order_in_which_it_was_labelled(learned, pitch_first):
    [face] = learned.predict(looking("left"))
    yaw, pitch, roll = face.pose.pitch_first() if pitch_first else face.pose
    label = (Pose.from_pitch_first if pitch_first else Pose)(yaw + 3, pitch - 20, roll + 7)
    examples = [
        Example("a", "", None, looking("left"), angles=label),
        Example("wall", "", None, room(), angles=Pose(0, 0, 0)),
    ]
    data = replace(Dataset.of("x", examples), pitch_first=pitch_first)
    figures = facepose.evaluate(learned, data).as_json()
    expected = {"yaw": 3, "pitch": 20, "roll": 7, "rotation": label.angle_to(face.pose)}
    assert figures["errors"] == pytest.approx(expected, abs=0.01)
    assert figures["found"] == 0.5


def test_a_box_says_which_face_is_labelled(webcam):
    scene = room((looking("left", size=(160, 120)), 0, 0), (looking("right"), 220, 150))
    smaller = Example("a", "left", None, scene, Box(0.11, 0.08, 0.11, 0.17))
    nobody = replace(smaller, box=Box(0.1, 0.7, 0.11, 0.17))
    data = Dataset.of("x", [smaller, replace(smaller, box=None), nobody])
    assert [a.given for a in facepose.evaluate(webcam, data).answers] == [
        "left",
        "right",
        "no_face",
    ]


@pytest.mark.parametrize("lean", [-60, -45, 0, 45, 60])
def test_directions_lean_with_the_body(lean):
    poses = {
        "left": (-45, 0),
        "right": (45, 0),
        "up": (0, 30),
        "down": (0, -35),
        "straight": (3, 0),
    }
    for direction, (yaw, pitch) in poses.items():
        face = Boundaries().face(Pose(yaw, pitch, 0).turned(lean), Box(0, 0, 1, 1), None)
        assert face.direction == direction
