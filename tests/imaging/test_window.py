import numpy as np

from facepose.imaging.augment import warped
from facepose.imaging.preparation import Preparation
from facepose.imaging.window import Box, area_mean, cut
from tests.scenes import looking

RANDOM = np.random.default_rng(0).integers(256, size=(120, 128)).astype(np.uint8)


def test_the_input_is_the_mean_of_each_block():
    blocks = RANDOM.reshape(30, 4, 32, 4).mean(axis=(1, 3))
    assert np.abs(area_mean(RANDOM) - blocks).max() <= 0.5


def test_a_window_past_the_edge_repeats_the_edge():
    expected = np.pad(RANDOM, 40, "edge")[30:60, 150:182]
    assert (cut(RANDOM, Box(110, -10, 32, 30)) == expected).all()


def test_contrast_normalisation_forgets_the_brightness():
    window = area_mean(looking("left"))
    bright, dim = Preparation(contrast=True).inputs(np.array([window, window // 2]))
    assert np.abs(bright - dim).mean() < 0.1 * np.abs(bright).mean()


def test_each_window_is_shifted_on_its_own():
    windows = RANDOM[:60, :32].reshape(2, 30, 32)
    moved = warped(windows, np.array([2, 0]), np.array([0, 3]), np.ones(2), np.zeros(2))
    assert (moved[0, :, 2:] == windows[0, :, :-2]).all()
    assert (moved[1, 3:] == windows[1, :-3]).all()
    assert (moved[1, :3] == windows[1, 0]).all()
