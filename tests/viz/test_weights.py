from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import facepose
from facepose import nn
from facepose.evaluation.samples import Sample, sample_for
from facepose.evaluation.units import portraits, roles
from facepose.inference import bank


@pytest.fixture(scope="module")
def classic():
    return facepose.load("classic")


@pytest.fixture(scope="module")
def borrowing(heads):
    return facepose.train(heads.subset(range(64)), start="webcam", framing="face", budget=4000)


@pytest.mark.parametrize("direction", ["left", "right", "up"])
def test_a_units_portrait_looks_the_way_that_it_is_marked(webcam, classic, direction):
    told, images = roles(webcam), portraits(webcam).images
    best = next(unit for unit in told.order if told.classes[unit] == direction)
    logits = dict(zip(classic.classes, classic.logits(images[[best]])[0], strict=True))
    opposite = {"left": "right", "right": "left", "up": "straight"}[direction]
    assert logits[direction] > logits[opposite]


@pytest.mark.parametrize("name", ["classic", "webcam"])
def test_the_first_units_are_those_whose_loss_hurts_most(name):
    model = facepose.load(name)
    hidden = model.network.part(0, -1)(model.preparation.inputs(sample_for(model).windows))
    order = roles(model).order

    def answers_with_still(units):
        held = hidden.copy()
        held[:, units] = hidden[:, units].mean(axis=0)
        return model.head.logits(model.network.part(-1)(held)).argmax(axis=1)

    third, usual = len(order) // 3, answers_with_still([])
    first, last = (answers_with_still(units) != usual for units in (order[:third], order[-third:]))
    assert first.mean() > 1.5 * last.mean()


def test_the_books_units_are_marked_with_the_output_that_they_feed():
    textbook = facepose.load("textbook")
    _, outputs, names = facepose.weight_images(textbook)
    assert roles(textbook).classes == tuple(names[i] for i in outputs[:, 1:].argmax(axis=0))


def test_a_portrait_is_the_mean_of_the_windows_that_excite_the_unit(small_model):
    network = nn.Network((30, 32, 1), [nn.Dense(2, "relu"), nn.Dense(4, "linear")])
    network.parameters[0][0].reshape(30, 32, 2)[:, :8, 0] = 1  # The second unit is dead.
    windows = np.zeros((20, 30, 32), np.uint8)
    windows[3, :15, :8] = windows[7, 15:, :8] = windows[9, :, 24:] = 200
    images, ranking = portraits(replace(small_model, network=network), -2, Sample.of(windows, ""))
    assert set(ranking[0, :2]) == {3, 7}
    assert (images[0, :, :8].min(), images[0, :, 8:].max()) == (255, 0)
    assert (images[1] == 128).all()


def test_weight_images_of_a_convolutional_model_have_their_documented_shapes(borrowing):
    hidden, outputs, names = facepose.weight_images(borrowing)
    assert (hidden.shape[1:], outputs.shape) == ((30, 32), (len(names), 1 + len(hidden)))
    assert facepose.weight_images(borrowing, raw=True).hidden.shape[1:] == (5, 5)


def test_each_option_draws_another_sheet(command, borrowing, folder, tmp_path):
    borrowing.save(tmp_path / "m.npz")
    sheets = set()
    for options in ([], ["--raw"], ["--data", folder]):
        assert command("weights", "-m", "m.npz", *options).returncode == 0
        sheets.add(Image.open(tmp_path / "weights.png").tobytes())
    assert len(sheets) == 3
    picture = next(folder.glob("*/*.png"))
    assert "is also an input" in command("weights", "--data", folder, "-o", picture).stderr


def test_data_with_no_faces_is_refused(webcam):
    blank = [facepose.Example(name, name, None, np.zeros((99, 99), np.uint8)) for name in "ab"]
    with pytest.raises(facepose.FaceposeError, match="walls: has too few pictures with a face"):
        facepose.draw_weights(webcam, data=facepose.Dataset.of("walls", blank))


@pytest.mark.parametrize("hidden", [(), (6, 5)])
def test_any_depth_is_drawn(heads, hidden):
    model = facepose.train(heads, hidden=hidden, epochs=1)
    assert facepose.weight_images(model).hidden.shape == ((*hidden, 4)[0], 30, 32)
    assert all(200 < side < 1600 for side in facepose.draw_weights(model, [1]).size)
    assert facepose.explain(model, heads.examples[0].picture).draw()


def test_the_bank_is_small():
    assert bank.PATH.stat().st_size < 3_000_000
