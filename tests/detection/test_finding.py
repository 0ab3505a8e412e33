"""Finding and following, with the shipped model on drawn heads."""

import cv2
import numpy as np
import pytest

from facepose.detection import pyramid
from facepose.detection.finder import Place
from facepose.detection.suppression import suppress
from facepose.results import Box
from tests.scenes import looking, room


def turned(pixels, clockwise):
    rows, columns = pixels.shape
    matrix = cv2.getRotationMatrix2D((columns / 2, rows / 2), -clockwise, 1)
    return cv2.warpAffine(pixels, matrix, (columns, rows), borderMode=cv2.BORDER_REPLICATE)


def left_edge(face):
    return face.box.x


def test_all_of_eighty_faces_are_found(webcam):
    one = looking("straight", size=(100, 140))
    assert len(webcam.predict(np.tile(one, (4, 20)))) == 80


def test_small_faces_are_found_in_a_large_picture_unless_only_large_ones_are_wanted(webcam):
    ways = ["left", "right"] * 3
    placed = [(looking(way, size=(130, 110)), 300 * i + 50, 600) for i, way in enumerate(ways)]
    picture = room(*placed, size=(1920, 1080))
    faces = sorted(webcam.predict(picture), key=lambda face: face.box.x)
    assert [face.direction for face in faces] == ways
    assert webcam.predict(picture, smallest=200) == []


def test_faces_on_the_seams_between_tiles_are_found_once(webcam, monkeypatch):
    row = np.tile(looking("straight", size=(70, 80)), (2, 9))
    whole = sorted(face.box.centre for face in webcam.predict(row, smallest=24))
    monkeypatch.setattr(pyramid, "_TILE", 100)
    tiled = [face.box.centre for face in webcam.predict(row, smallest=24)]
    assert len(whole) == len(tiled) == 18
    assert all(min(np.hypot(*np.subtract(tiled, centre).T)) < 2 for centre in whole)


def test_the_best_of_each_place_survives_among_many():
    boxes = [Box(20 * (i % 50) + i // 50, 0, 10, 10) for i in range(150)]
    assert suppress(boxes, range(150, 0, -1), 0.2) == list(range(50))


@pytest.mark.parametrize("roll", [-45, -20, 20, 45])
def test_a_tilted_face_is_found_with_its_roll(webcam, roll):
    [face] = webcam.predict(turned(looking("straight"), roll))
    assert face.roll == pytest.approx(roll, abs=6)
    assert face.direction == "straight"


@pytest.mark.parametrize("way", [-1, 1])
def test_a_head_is_followed_onto_its_side_but_not_upside_down(webcam, way):
    upright = looking("straight", size=(200, 200))
    faces, rolls = webcam.detector.detect(upright), {}
    for roll in range(0, 181, 10):
        faces = webcam.detector.follow(turned(upright, way * roll), [*map(Place.of, faces)])
        rolls[roll] = faces[0].pose.roll if faces else None
    assert rolls[90] == pytest.approx(way * 90, abs=6)
    assert rolls[180] is None


def test_faces_followed_together_are_as_those_followed_alone(webcam):
    picture = room((looking("left"), 0, 20), (looking("right"), 240, 150))
    faces = webcam.detector.detect(picture)
    together = sorted(webcam.detector.follow(picture, [*map(Place.of, faces)]), key=left_edge)
    alone = [
        webcam.detector.follow(picture, [Place.of(f)])[0] for f in sorted(faces, key=left_edge)
    ]
    assert len(faces) == 2
    assert np.allclose([f.pose for f in together], [f.pose for f in alone], atol=0.01)


@pytest.mark.parametrize("direction", ["left", "straight", "right"])
def test_a_face_that_is_upside_down_is_no_face(webcam, direction):
    assert webcam.predict(looking(direction)[::-1, ::-1]) == []


def test_a_search_can_leave_out_known_faces_or_keep_to_one_part(webcam):
    picture = room((looking("left"), 0, 20), (looking("right"), 240, 150))
    first, second = sorted(webcam.detector.detect(picture), key=lambda face: face.box.x)
    for options in ({"known": [first.box]}, {"within": Box(230, 140, 400, 400)}):
        [face] = webcam.detector.detect(picture, **options)
        assert face.box == pytest.approx(second.box, abs=3)
    assert webcam.detector.detect(picture, within=Box(-50, -50, 20, 20)) == []
