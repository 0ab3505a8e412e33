import json
import math
import zipfile
from pathlib import Path

import pytest

from facepose import Dataset, FaceposeError, drawn_heads, load_dataset, save_dataset
from facepose.datasets import archives
from facepose.imaging.reading import read_picture
from tests.datasets.uploads import load_archive

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_format_1_opens():
    data = load_dataset(FIXTURES / "examples-format-1.zip")
    assert data.classes == ("left", "straight", "right", "up")
    assert data.synthetic and not data.angles and not data.skipped


@pytest.mark.parametrize("saved_again", [False, True])
def test_format_2_keeps_boxes_and_angles(tmp_path, saved_again):
    data = load_dataset(FIXTURES / "examples-format-2.zip")
    if saved_again:
        save_dataset(data, tmp_path / "a.zip")
        data = load_dataset(tmp_path / "a.zip")
    first, second = data.examples
    assert (first.label, first.person, first.box) == ("left", "Zoë", (0.25, 0.2, 0.5, 0.6))
    assert (first.angles, second.label, second.box) == ((-50, 5, 10), "", None)
    assert second.angles.yaw == 20 and math.isnan(second.angles.roll)
    assert (data.target, data.pitch_first, data.synthetic) == ("angles", True, True)


def test_cmu_pictures_stay_what_they_are(tree):
    root = tree("cmu/ann/ann_left_sad_open_4.pgm cmu/bo/bo_up_sad_sunglasses.pgm")
    data = load_dataset(root / "cmu", target="eyes")
    save_dataset(Dataset("twice", data.examples * 2, data.classes, target="eyes"), root / "a.zip")
    again = load_archive(root / "a.zip")
    assert (again.collection, again.target, len(again)) == ("cmu", "eyes", 4)
    assert again.classes == ("open", "sunglasses")
    assert load_dataset(root / "a.zip", target="direction").classes == ("left", "up")
    assert drawn_heads(1, 1).collection is None


@pytest.mark.parametrize(
    "change", [{"box": [0, 0, 0, 0]}, {"box": [1]}, {"angles": ["a", 1, 2]}, {"label": "other"}]
)
def test_a_damaged_index_is_refused(tmp_path, change):
    zipfile.ZipFile(FIXTURES / "examples-format-2.zip").extractall(tmp_path)
    index = json.loads((tmp_path / "facepose-dataset.json").read_text())
    index["examples"][0] |= change
    (tmp_path / "facepose-dataset.json").write_text(json.dumps(index))
    with pytest.raises(FaceposeError, match="is damaged"):
        load_dataset(tmp_path)


def test_a_large_zip_is_read_where_it_lies_but_an_upload_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "_FEW_FILES", 0)
    data, path = drawn_heads(1, 2), tmp_path / "a.zip"
    save_dataset(data, path)
    upload, in_place = load_archive(path), load_dataset(path)
    for loaded in (upload, in_place):
        assert (read_picture(loaded.examples[1].picture).pixels == data.examples[1].picture).all()
    path.write_bytes(b"")
    assert read_picture(upload.examples[0].picture).size == (64, 60)
    with pytest.raises(FaceposeError, match="damaged in the archive"):
        read_picture(in_place.examples[0].picture)


def test_zeros_are_not_an_archive(tmp_path):
    (tmp_path / "a.zip").write_bytes(bytes(20_000))
    with pytest.raises(FaceposeError, match="is not a zip or tar"):
        load_dataset(tmp_path / "a.zip")
