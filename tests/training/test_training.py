from dataclasses import replace
from threading import Event

import numpy as np
import pytest

import facepose
from facepose import Dataset, Example, FaceposeError, evaluate, train
from facepose.labels import mirror_twins
from tests.scenes import looking, room


@pytest.mark.parametrize(
    ("recipe", "changes"),
    [
        ("textbook", {}),
        ("textbook", {"error": "cross-entropy", "rate": 0.01, "hidden": 8}),
        ("textbook", {"optimiser": "lbfgs", "hidden": 8, "epochs": 300}),
        ("textbook", {"tied": True, "hidden": 6}),
        ("standard", {"hidden": (30, 10), "epochs": 100}),
        ("standard", {"slopes": 0.01, "epochs": 40}),
        ("convolutional", {"epochs": 25}),
        (None, {"start": "webcam", "framing": "face"}),
    ],
)
def test_recipes_learn_what_holds_for_strangers(heads, strangers, recipe, changes):
    evaluation = evaluate(train(heads, recipe, **changes), strangers)
    assert evaluation.accuracy > 0.7
    assert evaluation.people_seen is False


def test_textbook_is_the_books_network(heads):
    model = train(heads, "textbook", epochs=1)
    assert model.network.weights.size == 2899
    assert model.classes == ("left", "straight", "right", "up")


def test_one_seed_gives_one_result(heads):
    first, again, other = (train(heads, epochs=3, seed=s).network.weights for s in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_only_known_directions_are_mirrored():
    assert mirror_twins(("left", "straight", "right")) == [2, 1, 0]
    assert mirror_twins(("left wink", "right wink")) is None
    assert mirror_twins(("left", "straight")) is None


def test_balancing_helps_a_rare_class(heads, strangers):
    rare = heads.subset(i for i, e in enumerate(heads.examples) if e.label != "up" or i < 40)
    balanced, plain = (
        evaluate(train(rare, budget=20_000, balance=balance), strangers).confusion["up"]["up"]
        for balance in (True, False)
    )
    assert balanced > plain


def test_validation_keeps_the_best_weights(heads, strangers):
    model = train(heads, "textbook", validate=strangers, epochs=30)
    best = min(epoch.validation_error for epoch in model.history)
    evaluation = evaluate(model, strangers)
    assert evaluation.accuracy == pytest.approx(1 - best)
    assert evaluation.people_seen


def test_stopping_keeps_the_weights_so_far(heads):
    stop = Event()
    model = train(heads, stop=stop, watch=lambda p: p.epoch.number == 3 and stop.set())
    assert len(model.history) == 3


def test_large_pictures_are_framed_on_the_face_and_the_lost_are_named():
    examples = [Example(way, way, None, looking(way)) for way in ("left", "right")]
    examples += [Example("wall", "left", None, room()), Example("torn", "left", None, b"x")]
    data = Dataset.of("mine", examples)
    model = train(data, epochs=30)
    assert [skip.name for skip in model.left_out] == ["wall", "torn"]
    assert model.predict(room((looking("right"), 200, 100)))[0].direction == "right"
    evaluation = evaluate(model, data)
    assert evaluation.confusion["left"] == {"left": 1, "right": 0, "no_face": 1}
    assert evaluation.trained_on == ["left", "right"]


def test_unnamed_people_are_not_claimed_to_be_strangers(small_model, strangers):
    unnamed = Dataset.of("x", (replace(e, person=None) for e in strangers.examples))
    assert evaluate(small_model, unnamed).people_seen is None


def test_crossvalidation_scores_everyone_as_a_stranger(heads):
    evaluation = facepose.crossvalidate(heads, folds=3, epochs=60)
    assert (evaluation.count, evaluation.people_seen) == (len(heads), False)
    assert evaluation.accuracy > 0.7


def test_refusals(heads):
    with pytest.raises(FaceposeError, match="only one class, left"):
        train(Dataset.of("x", heads.examples[:1]))
    with pytest.raises(FaceposeError, match="diverged"):
        train(heads, optimiser="descent", rate=1e20)


def test_the_weight_images_are_the_weights(small_model):
    images = facepose.weight_images(small_model)
    pixels = np.random.default_rng(0).normal(size=(30, 32)).astype(np.float32)
    hidden = np.maximum(
        (images.hidden * pixels).sum((1, 2)) + small_model.network.parameters[0][1], 0
    )
    outputs = images.outputs @ [1, *hidden]
    assert outputs == pytest.approx(small_model.network(pixels[None, ..., None])[0], abs=1e-4)


@pytest.mark.parametrize("hidden", [1, 200])
def test_any_number_of_units_fits_a_slide(heads, hidden):
    model = train(heads, hidden=hidden, epochs=1)
    assert all(200 < side < 1600 for side in facepose.draw_weights(model).size)
    assert model._repr_png_().startswith(b"\x89PNG")
