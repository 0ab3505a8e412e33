"""Folders that stand for parts, persons and classes."""

import shutil

import pytest

from facepose import FaceposeError, load_dataset
from facepose.datasets import archive_readings, as_dataset
from facepose.datasets.summary import summary

PEOPLE = "ann/left/1.png ann/right/1.png bo/left/1.png bo/right/1.png"
MOODS = "ann/happy/1.png ann/sad/1.png bo/happy/1.png bo/sad/1.png"


def pairs(data):
    return sorted((example.person or "", example.label) for example in data.examples)


@pytest.mark.parametrize("held", ["eval", "dev", "holdout", "Held-out", "validation_set", "test1"])
@pytest.mark.parametrize("form", ["{part}/{label}", "{label}/{part}", "all/{part}/images/{label}"])
def test_a_held_out_folder_is_never_trained_on(tree, held, form):
    sets = [("train", "a"), ("train", "b"), (held, "a")]
    root = tree([form.format(part=part, label=label) + "/1.png" for part, label in sets])
    assert pairs(load_dataset(root, part="train")) == [("", "a"), ("", "b")]
    [scored] = load_dataset(root, part="test").examples
    assert held in scored.name.removeprefix(str(root))


@pytest.mark.parametrize(
    ("names", "named"),
    [
        ("train/a/1.png train/b/1.png unseen/a/1.png", "unseen"),
        ("train/a/1.png test/a/1.png more/a/1.png", "more"),
        ("left/1.png right/1.png test/1.png", "test"),
        ("left/1.png right/1.png test/left/1.png", "test"),
    ],
)
def test_a_folder_in_no_known_part_is_refused_by_name(tree, names, named):
    root = tree(names)
    with pytest.raises(FaceposeError) as refusal:
        load_dataset(root, part="train")
    assert named in str(refusal.value).removeprefix(str(root))


def test_pictures_beside_the_parts_are_named(tree):
    data = load_dataset(tree("train/a/1.png test/a/1.png docs/figure.png"), part="train")
    assert len(data) == 1
    assert data.unusable[0].name.endswith("figure.png")


def test_data_with_only_a_training_part_says_so(tree):
    assert load_dataset(tree("train/a/1.png train/b/1.png"), part="test").part == "train"


@pytest.mark.parametrize("stray", ["me.png", "ann/portrait.png", "docs/figure.png"])
def test_a_stray_picture_does_not_make_persons_the_classes(tree, stray):
    data = load_dataset(tree(f"{PEOPLE} {stray}"))
    assert pairs(data) == [("ann", "left"), ("ann", "right"), ("bo", "left"), ("bo", "right")]
    assert [skip.name.endswith(stray) for skip in data.unusable] == [True]


def test_other_classes_and_deeper_folders_among_the_directions(tree):
    data = load_dataset(tree(f"{PEOPLE} ann/wink/1.png bo/left/more/1.png bo/day2/up/1.png"))
    assert data.classes == ("left", "right", "up", "wink")
    assert data.people == ("ann", "bo")


def test_names_for_straight_are_one_class_unless_somebody_has_two(tree):
    root = tree(f"{PEOPLE} ann/Center/1.png")
    assert load_dataset(root).classes == ("left", "Center", "right")
    assert load_dataset(tree("bo/front/1.png")).classes == ("left", "straight", "right")
    assert len(load_dataset(tree("bo/forward/1.png")).classes) == 5


def test_persons_within_parts(tree):
    root = tree("train/ann/left/1.png train/ann/up/1.png test/bo/left/1.png")
    assert pairs(load_dataset(root, part="test")) == [("bo", "left")]


@pytest.mark.parametrize(
    ("names", "upper", "lower"),
    [
        (MOODS, "ann", "happy"),
        ("front/left/1.png front/right/1.png side/left/1.png", "side", "left"),
        ("a/1.png a/2.png b/1.png a/left/1.png a/right/1.png", "b", "left"),
    ],
)
def test_folders_that_can_be_read_in_two_ways_are_refused(tree, names, upper, lower):
    with pytest.raises(FaceposeError, match=rf"upper.*\b{upper}\b.*lower.*{lower}.*--folders"):
        load_dataset(tree(names))


def test_the_order_of_folders_can_be_given(tree):
    root = tree(MOODS)
    assert pairs(load_dataset(root, folders="person/class"))[0] == ("ann", "happy")
    assert pairs(load_dataset(root, folders="class/person"))[0] == ("happy", "ann")
    assert pairs(load_dataset(root, folders="class"))[0] == ("", "ann")


def test_an_upload_that_can_be_read_in_two_ways_gives_both(tree, tmp_path_factory):
    upload = shutil.make_archive(tmp_path_factory.mktemp("up") / "x", "zip", tree(MOODS))
    readings, is_plain = archive_readings(upload, "mine.zip")
    assert (len(readings), is_plain) == (2, False)
    assert ("ann" in readings[0].classes, "happy" in readings[1].classes) == (True, True)


def test_folders_below_the_classes_are_only_storage(tree):
    data = load_dataset(tree("left/monday/1.png right/monday/1.png right/right/1.png"))
    assert pairs(data) == [("", "left"), ("", "right"), ("", "right")]


def test_targets_of_folders(tree):
    root = tree([f"people/{name}" for name in PEOPLE.split()] + ["eyes/open/1.png", "eyes/x/1.png"])
    by_person = load_dataset(root / "people", target="person")
    assert (by_person.classes, by_person.target) == (("ann", "bo"), "person")
    assert load_dataset(root / "eyes", target="eyes").classes == ("open", "x")
    for target in ("eyes", "angles"):
        with pytest.raises(FaceposeError, match=f"no labels of {target}"):
            load_dataset(root / "people", target=target)


def test_cmu_pictures_in_other_folders(tree):
    names = ["ann_left_sad_open", "bo_up_sad_open", "bo_left_sad_sunglasses"]
    root = tree([f"sorted/{f}/{n}.pgm" for f, n in zip(("no", "no", "yes"), names, strict=True)])
    assert load_dataset(root / "sorted").classes == ("no", "yes")
    tree([f"batches/{f}/{n}.pgm" for f, n in zip("122", names, strict=True)])
    with pytest.raises(FaceposeError, match="names, or by the folders 1 and 2"):
        load_dataset(root / "batches")
    assert load_dataset(root / "batches", target="direction").classes == ("left", "up")


def test_a_path_serves_as_a_data_set(tree, heads):
    assert as_dataset(heads) is heads
    assert len(as_dataset(tree(PEOPLE))) == 4
    with pytest.raises(FaceposeError, match="not list"):
        as_dataset([])


def test_the_summary_gives_the_part_the_counts_and_the_persons(tree):
    root = tree([f"train/{name}" for name in PEOPLE.split()] + ["test/cy/left/1.png"])
    first, *rest = summary(load_dataset(root, part="train"))
    assert "4 examples in its train part" in first
    assert rest == ["  Classes: left (2), right (2)", "  Persons: 2 (ann, bo)"]
