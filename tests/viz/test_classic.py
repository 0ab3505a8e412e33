import numpy as np
import pytest

import facepose
from facepose.evaluation.samples import sample_for
from scripts.classic_accuracy import shares_right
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


def test_it_reads_the_cmu_faces_which_it_never_saw(real_data):
    shares = shares_right(facepose.load_dataset(real_data / "cmu/faces"))
    assert shares["Right"] > 0.9
    assert max(shares["Blank picture"], shares["Untrained"]) < 0.4
