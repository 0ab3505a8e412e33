"""The shipped model on real people who were kept out of its training."""

import cv2
import numpy as np
import pytest

from facepose.imaging.window import cut
from scripts.webcam import cases, scores, sources
from tests.scenes import room


@pytest.fixture(scope="module")
def people(real_data):
    return sources.heads(real_data, "test")


@pytest.fixture(scope="module")
def straight(people):
    return [photo for photo in people if cases.as_it_is(photo).direction == "straight"][::3]


@pytest.fixture(scope="module")
def sitters(real_data):
    return sources.pointing(real_data, "test")


def answers(model, asked):
    return [(case, scores.meant(case, model.predict(case.pixels))) for case in asked]


def share(hits):
    return np.mean(list(hits))


def test_the_rotation_is_close_to_the_label(webcam, people):
    results = answers(webcam, map(cases.as_it_is, people[::5]))
    assert share(face is not None for _, face in results) >= 0.95
    assert np.mean([face.pose.angle_to(case.pose) for case, face in results if face]) < 5.5


def test_faces_in_real_masks_are_found(webcam, real_data):
    results = answers(webcam, map(cases.in_the_middle, sources.masked(real_data)))
    assert share(face is not None for _, face in results) >= 0.85


def test_a_black_mask_does_not_hide_that_a_head_is_raised(webcam, sitters):
    raised = [p for p in sitters if cases.as_it_is(p).direction == "up"]
    hits = []
    for photo in raised:
        (x, y), height = photo.box.centre, photo.box.height
        chin = (x, y + 0.15 * height), (0.65 * height, 0.55 * height), 0
        faces = webcam.predict(cv2.ellipse(photo.pixels.copy(), chin, (15, 15, 15), -1))
        hits.append([face.direction for face in faces] == ["up"])
    assert share(hits) >= 0.8


def test_half_a_face_is_not_read_as_a_turn(webcam, straight, real_data):
    things = sources.backgrounds(real_data, "test")[::11]
    given = [scores.given(face) for _, face in answers(webcam, cases.half_hidden(straight, things))]
    assert share(answer in ("straight", "no_face") for answer in given) >= 0.9
    assert given.count("straight") > len(given) / 2


@pytest.mark.parametrize("degrees", [-45, 45])
def test_tilted_faces_are_found_with_their_roll(webcam, straight, degrees):
    results = answers(webcam, (cases.tilted(photo, degrees) for photo in straight))
    assert share(bool(f) and abs(f.roll - case.pose.roll) <= 10 for case, f in results) >= 0.95


def test_people_upside_down_are_no_faces(webcam, people):
    results = answers(webcam, map(cases.upside_down, people[::4]))
    assert share(face is None for _, face in results) >= 0.97


def test_cats_are_no_faces(webcam, real_data):
    results = answers(webcam, cases.nobody_four_ways(sources.cats(real_data, "test")))
    assert share(face is None for _, face in results) >= 0.95


def test_ten_faces_of_150_pixels_are_found_in_twelve_megapixels(webcam, sitters):
    level = [photo for photo in sitters if sources.named_pose(photo.name)[1] == 0][::8]
    heads = [cut(photo.pixels, photo.box.window(2), (300, 320)) for photo in level]
    group = room(*((head, 380 * i, 1400) for i, head in enumerate(heads)), size=(4000, 3000))
    assert len(webcam.predict(group)) == len(heads) == 10


def test_large_empty_scenes_stay_empty(webcam, real_data):
    scenes = (cases.nobody(p, (1920, 1080)) for p in sources.backgrounds(real_data, "test")[::15])
    assert sum(face is not None for _, face in answers(webcam, scenes)) <= 1
