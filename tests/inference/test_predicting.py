from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from skimage.data import astronaut, brick, camera, coffee, page
from threadpoolctl import threadpool_info, threadpool_limits

import facepose
from facepose.datasets import draw_head
from facepose.evaluation.evidence import lead
from facepose.imaging.contrast import blur_matrix, gaussian_blur
from tests.scenes import POSES, head, looking, room, save


@pytest.mark.parametrize("direction", POSES)
def test_each_direction(webcam, direction):
    [face] = webcam.predict(looking(direction))
    assert face.direction == direction
    assert face.confidence == max(face.scores.values()) > 0.6
    assert sum(face.scores.values()) == pytest.approx(1)


def test_left_is_the_persons_own(webcam):
    """The cameraman's nose points to the picture's right."""
    face = webcam.predict(camera()[:300, 100:400])[0]
    assert (face.direction, face.yaw < -30) == ("left", True)


def test_a_photograph(webcam):
    [face] = webcam.predict(astronaut())
    assert face.direction == "straight"
    assert face.box.centre == pytest.approx((223, 122), abs=12)
    assert webcam.predict(astronaut()[..., ::-1]) == [face]


@pytest.mark.parametrize("picture", [brick, coffee, page, room, lambda: np.zeros((1, 1))])
def test_nobody(webcam, picture):
    assert webcam.predict(picture()) == []


def test_every_face_largest_first(webcam):
    scene = room((looking("left", size=(160, 120)), 0, 0), (looking("right"), 220, 150))
    assert [face.direction for face in webcam.predict(scene)] == ["right", "left"]


@pytest.mark.parametrize("degrees", [-30, 30])
def test_a_tilted_face(webcam, degrees):
    assert webcam.predict(Image.fromarray(astronaut()[:260, 90:350]).rotate(degrees))


def test_the_box_is_in_pixels_of_the_upright_full_picture(webcam, tmp_path):
    [small] = webcam.predict(looking("left"))
    exif = Image.Exif()
    exif[0x0112] = 6
    large = np.rot90(np.asarray(Image.fromarray(looking("left")).resize((8000, 6000))))
    [face] = webcam.predict(save(large, tmp_path / "48 megapixels.jpg", exif=exif))
    assert face.direction == "left"
    assert face.box == pytest.approx(small.box.scaled(8000 / 240), abs=120)


@settings(max_examples=25)
@given(st.floats(35, 70), st.floats(-10, 10), st.integers(0, 1000))
def test_a_mirror_swaps_left_and_right(webcam, yaw, pitch, person):
    picture = draw_head(yaw, pitch, person, (160, 120))
    assert webcam.predict(picture)[0].direction == "right"
    assert webcam.predict(picture[:, ::-1])[0].direction == "left"
    assert webcam.predict(picture[:, ::-1], mirrored=True)[0].direction == "right"


def test_textbook_takes_cmu_sizes_whole_and_looks_round_the_face_elsewhere():
    textbook = facepose.load("textbook")
    [whole] = textbook.predict(head(size=(128, 120)))
    assert (whole.box, whole.yaw) == ((0, 0, 128, 120), None)
    assert whole.confidence == pytest.approx(np.diff(sorted(whole.scores.values()))[-1])
    near, far = (textbook.predict(room((head(), x, x // 2)), anyway=True)[0] for x in (20, 200))
    assert np.abs(near.window.astype(int) - far.window).mean() < 6
    assert textbook.predict(room(), anyway=True) == []


@pytest.mark.parametrize("direction", ["left", "right", "up"])
def test_covering_the_evidence_matters_more_than_covering_others(webcam, small_model, direction):
    for model, size in ((webcam, (240, 180)), (small_model, (64, 60))):
        why = facepose.explain(model, looking(direction, size=size))
        window, answer = why.face.window, model.classes.index(why.face.direction)
        marked = why.evidence > np.percentile(why.evidence, 85)
        others = [np.roll(marked, shift, (0, 1)) for shift in ((15, 0), (0, 16), (15, 16))]
        soft = blur_matrix(30, 1) @ np.array([marked, *others]) @ blur_matrix(32, 1).T
        covered = np.uint8(window + np.minimum(1.5 * soft, 1) * (gaussian_blur(window) - window))
        left = lead(model, covered, answer)
        assert left[0] < left[1:].min()


def test_the_programs_own_blas_threads_are_given_back(webcam):
    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(webcam.predict, [looking("left")] * 12))
        assert threadpool_info() == before
