import shutil
from collections import Counter

import pytest

from facepose import FaceposeError, load_dataset
from facepose.datasets import folds_by_person, last_stretch
from tests.scenes import head, save


def make(root, *names):
    for name in names:
        save(head(size=(32, 30)), root / name)
    return root


def labels(data):
    return Counter(example.label for example in data.examples)


def test_spellings_of_a_class_are_one_and_junk_is_ignored(tmp_path):
    make(tmp_path, "Left/1.png", "LEFT/2.png", "left /3.png", "left wink/1.png", "__MACOSX/a/1.png")
    (tmp_path / ".DS_Store").write_text("x")
    (tmp_path / "Left" / "Thumbs.db").write_text("x")
    data = load_dataset(tmp_path)
    assert labels(data) == {"left": 3, "left wink": 1}
    assert not data.skipped


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive_with_a_wrapper_folder(tmp_path, folder, kind):
    archive = shutil.make_archive(tmp_path / "a", kind, tmp_path, "faces")
    assert labels(load_dataset(archive)) == labels(load_dataset(folder))


def test_train_and_test_above_the_classes(tmp_path):
    make(tmp_path, "train/a/1.png", "train/b/1.png", "Test/a/1.png")
    assert labels(load_dataset(tmp_path, part="train")) == {"a": 1, "b": 1}
    assert labels(load_dataset(tmp_path, part="test")) == {"a": 1}


def test_a_picture_outside_every_class_is_named(tmp_path):
    [lost] = load_dataset(make(tmp_path, "a/1.png", "b/1.png", "stray.png")).unusable
    assert lost.name.endswith("stray.png")


def test_each_cmu_picture_counts_once_at_its_largest_size(tmp_path):
    stem = "ann/ann_left_sad_open"
    make(tmp_path, f"{stem}_4.pgm", f"{stem}_2.pgm", "bo/bo_up_happy_sunglasses_4.pgm")
    shutil.copy(tmp_path / f"{stem}_4.pgm", tmp_path / "ann/ann_up_sad_open.bad")
    data = load_dataset(tmp_path)
    assert [e.name[-6:] for e in data.examples] == ["_2.pgm", "_4.pgm"]
    assert (data.classes, data.people) == (("left", "up"), ("ann", "bo"))
    assert load_dataset(tmp_path, target="eyes").classes == ("open", "sunglasses")
    assert load_dataset(tmp_path, target="expression").classes == ("happy", "sad")
    assert load_dataset(tmp_path, target="person").classes == ("ann", "bo")


def test_an_empty_folder_says_so(tmp_path):
    with pytest.raises(FaceposeError, match="holds no pictures"):
        load_dataset(tmp_path)


def test_folds_test_everyone_once_and_never_train_on_them(heads):
    folds = folds_by_person(heads, 5, seed=0)
    assert sorted(p for _, test in folds for p in test.people) == sorted(heads.people)
    assert not any(set(training.people) & set(test.people) for training, test in folds)


def test_the_last_stretch_is_not_shuffled(heads):
    rest, held = last_stretch(heads, 0.2)
    assert rest.examples + held.examples == heads.examples
    assert len(held) == 32
