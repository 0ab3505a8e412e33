import numpy as np
import pytest

import facepose
from facepose.datasets import draw_head
from facepose.evaluation.evidence import evidence_for, lead
from scripts import evidence_on_faces
from tests.scenes import looking


@pytest.mark.parametrize("name", ["classic", "textbook"])
def test_the_evidence_adds_up_to_the_lead_over_plain_grey(name):
    model = facepose.load(name)
    why = facepose.explain(model, looking("left"), anyway=True)
    window, answer = why.face.window, model.classes.index(why.face.direction)
    full, grey = lead(model, np.array([window, np.full_like(window, window.mean())]), answer)
    assert why.evidence.sum() == pytest.approx(full - grey, rel=0.05)


def test_a_turn_is_explained_by_its_yaw_whatever_the_pitch(webcam):
    face = webcam.predict(draw_head(-50, 22))[0]
    evidence = evidence_for(webcam, face.window, webcam.classes.index("left"))
    boundaries = webcam.head.boundaries
    degrees = evidence.sum() * boundaries.turn / boundaries.sharpness
    assert face.pitch > 10
    assert degrees == pytest.approx(-face.yaw, abs=10)


@pytest.mark.parametrize("yaw", [-55, 55])
def test_the_evidence_for_a_turn_lies_on_the_side_of_the_nose(webcam, yaw):
    evidence = facepose.explain(webcam, draw_head(yaw, 0)).evidence
    far, near = (half.sum() for half in np.hsplit(evidence, 2)[:: -np.sign(yaw)])
    assert near > 2 * abs(far)
    assert evidence_on_faces.share_on_the_face(evidence) > 0.6


def test_on_real_portraits_most_evidence_lies_on_the_face(webcam, real_data):
    shares = evidence_on_faces.shares(webcam, real_data, every=8)
    assert min(shares) > 0.5
    assert np.mean(shares) > 0.7  # The face's box is half of the window.
