"""The headline figures, on the real pictures."""

import pytest

import facepose
from facepose.imaging.reading import read_picture
from scripts import cmu_accuracy
from scripts.webcam import sources
from tests.scenes import room


@pytest.fixture(scope="module")
def cmu(real_data):
    return facepose.load_dataset(real_data / "cmu/faces")


def test_the_cmu_set(cmu):
    assert (len(cmu), len(cmu.people), cmu.unusable) == (624, 20, ())


@pytest.mark.parametrize(
    ("row", "seeds", "least"),
    [
        ("textbook, lists", 3, 0.90),
        ("standard, lists", 3, 0.97),
        ("convolutional, lists", 1, 0.984),
        ("standard on the face, folds", 1, 0.90),
        ("from webcam, folds", 1, 0.96),
    ],
)
def test_recipes(real_data, row, seeds, least):
    score = cmu_accuracy.rows(real_data / "cmu")[row]
    assert sum(score(seed).accuracy for seed in range(seeds)) / seeds >= least


def test_webcam_on_strangers(webcam, cmu):
    evaluation = facepose.evaluate(webcam, cmu)
    assert evaluation.accuracy >= 0.93
    assert evaluation.people_seen is False


def test_webcam_on_pictures_of_nobody(webcam, real_data):
    pictures = sources.backgrounds(real_data, "test")
    assert sum(bool(webcam.predict(pixels)) for pixels in pictures) <= 0.01 * len(pictures)


def test_textbook_knows_only_its_office(cmu):
    textbook, pixels = facepose.load("textbook"), read_picture(cmu.examples[0].picture).pixels
    assert textbook.predict(pixels)[0].direction == cmu.examples[0].label
    with pytest.raises(facepose.FaceposeError, match="classic"):
        textbook.predict(room((pixels, 300, 40)))


def test_pose_net_gives_the_courses_scores(real_data):
    classes = ["left", "right", "straight", "up"]
    model = facepose.load(real_data / "cmu/nets/pose.net", classes=classes)
    for name, expected in (("train", 99.6), ("test1", 87.8), ("test2", 88.9)):
        data = facepose.load_dataset(real_data / f"cmu/trainset/all_{name}.list")
        assert round(100 * facepose.evaluate(model, data).accuracy, 1) == expected
    assert facepose.weight_images(model).hidden.shape == (6, 30, 32)
