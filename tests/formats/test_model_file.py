import contextlib
import errno
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import facepose
from facepose import FaceposeError
from facepose.formats import model_file
from facepose.formats.model_file import model_path
from facepose.imaging.reading import read_picture

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_format_1_still_opens_whole():
    """These files were saved by a release. Never make them again."""
    model = facepose.load(FIXTURES / "model-format-1.npz")
    data = facepose.load_dataset(FIXTURES / "examples-format-1.zip")
    expected = json.loads((FIXTURES / "model-format-1.json").read_text())
    assert model.classes == data.classes == ("left", "straight", "right", "up")
    assert (len(model.history), list(model.snapshots)) == (40, [1, 40])
    assert data.people == ("synthetic-0",)
    assert len(facepose.evaluate(model, data).trained_on) == 4
    for example, scores in zip(data.examples, expected, strict=True):
        assert model.predict(example.picture)[0].scores == pytest.approx(scores, abs=1e-3)


@settings(max_examples=20)
@given(st.lists(st.text(), min_size=4, max_size=4, unique=True))
def test_saving_then_loading_changes_nothing(small_model, heads, tmp_path, classes):
    model = replace(small_model, head=replace(small_model.head, classes=tuple(classes)))
    model.save(tmp_path / "m")
    again, picture = facepose.load(tmp_path / "m"), read_picture(heads.examples[0].picture)
    assert again.predict(picture) == model.predict(picture)
    assert (again.history, again.provenance) == (model.history, model.provenance)
    assert all((again.snapshots[epoch] == w).all() for epoch, w in model.snapshots.items())


def test_a_full_disk_leaves_the_earlier_file(small_model, tmp_path, monkeypatch):
    def fill_disk(file, **_):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "m.npz").write_bytes(b"earlier")
    monkeypatch.setattr(np, "savez", fill_disk)
    with pytest.raises(FaceposeError, match="No space left"):
        small_model.save(tmp_path / "m.npz")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]


class Trap:
    def __reduce__(self):
        return pytest.fail, ("opening a model ran code",)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"header": np.frombuffer(b'{"format": 4}', np.uint8)}, "newer facepose"),
        ({"weights": np.zeros(5, np.float32)}, "take 2899 weights, not 5"),
        ({"weights": np.full(2899, np.nan)}, "NaN"),
        ({"weights": np.full(2899, 3e38, np.float32)}, "too large"),
        ({"weights": np.array([Trap()])}, "not a usable"),
    ],
)
def test_bad_models(tmp_path, changes, cause):
    with np.load(model_path("textbook")) as good:
        np.savez(tmp_path / "m.npz", **{**good, **changes})
    with pytest.raises(FaceposeError, match=f"m.npz: .*{cause}"):
        facepose.load(tmp_path / "m.npz")


def test_the_size_limit(monkeypatch):
    monkeypatch.setattr(model_file, "MAX_BYTES", 1000)
    with pytest.raises(FaceposeError, match="limit"):
        facepose.load("textbook")


@given(st.sampled_from(["m.npz", "m.net"]), st.integers(0, 20_000), st.binary(max_size=16))
def test_any_damage_gives_a_model_or_our_error(tmp_path, name, place, noise):
    content = (FIXTURES / "model-format-1.npz").read_bytes()
    (tmp_path / name).write_bytes(content[:place] + noise + content[place + 4 :])
    with contextlib.suppress(FaceposeError):
        assert facepose.load(tmp_path / name).classes


def test_the_webcam_model_is_small():
    assert model_path("webcam").stat().st_size < 2_000_000
