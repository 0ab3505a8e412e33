import numpy as np

from facepose.imaging.augment import exposed, warped
from facepose.imaging.preparation import Preparation
from facepose.imaging.window import area_mean, cut, cut_turned
from facepose.results import Box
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


def test_a_turned_window_stands_upright_what_leans_clockwise():
    upright = cut_turned(RANDOM, (64, 60), 60, 0)
    assert np.abs(upright.astype(int) - cut(RANDOM, Box(32, 30, 64, 60))).max() <= 1
    on_its_side = np.rot90(RANDOM, -1).copy()
    assert np.abs(upright.astype(int) - cut_turned(on_its_side, (60, 64), 60, 90)).max() <= 1


def test_a_turned_window_moves_by_fractions_of_a_pixel():
    ramp = np.tile(np.arange(0, 256, 4, dtype=np.uint8), (64, 1))
    here, there = (cut_turned(ramp, (x, 32), 30, 0).mean() for x in (32, 32.25))
    assert there - here == 1


def test_exposure_changes_the_tones_and_keeps_the_picture():
    windows = np.array([area_mean(looking("left"))] * 50)
    changed = exposed(windows, np.random.default_rng(0))
    assert np.ptp(changed.mean(axis=(1, 2))) > 50
    assert min(np.corrcoef(windows[0].ravel(), one.ravel())[0, 1] for one in changed) > 0.5
