import re

import numpy as np
import pytest

import facepose
from facepose.evaluation.samples import sample_for
from scripts.webcam.measure import stretches
from tests.scenes import looking


@pytest.fixture(scope="module")
def classic():
    return facepose.load("classic")


def test_it_has_the_books_design(classic):
    assert classic.network.shapes == [(30, 32, 1), (24,), (4,)]
    assert classic.classes == ("left", "straight", "right", "up")


@pytest.mark.parametrize("direction", ["left", "straight", "right", "up"])
def test_it_reads_a_head(classic, direction):
    assert classic.predict(looking(direction))[0].direction == direction


def test_a_mirror_swaps_left_and_right_exactly(classic):
    windows = sample_for(classic).windows[:40]
    mirrored = classic.logits(windows[:, :, ::-1])[:, [2, 1, 0, 3]]
    np.testing.assert_allclose(mirrored, classic.logits(windows), atol=1e-3)


def test_it_reads_the_cmu_faces_which_it_never_saw(classic, real_data):
    scored = facepose.evaluate(classic, real_data / "cmu/faces")
    assert scored.accuracy / scored.found > 0.9
    assert scored.baseline < 0.4


def test_its_snapshots_show_the_weights_forming(classic):
    first, last = (facepose.weight_images(classic, n).hidden for n in (1, max(classic.snapshots)))
    assert np.abs(last - first).mean() > 0.3 * np.abs(last).mean()


def test_it_catches_a_slight_turn_at_a_webcam(classic, real_data):
    shares = dict(stretches(classic, real_data))
    [left] = (share for name, share in shares.items() if re.match("mmphego.*left", name))
    assert left > 0.5
