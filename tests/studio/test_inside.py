"""The Inside view is about the model, the epoch and the picture that it names."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import facepose
from facepose.nn import Epoch
from tests.scenes import looking
from tests.studio.visiting import drop, hold_back, png, scene


@pytest.fixture(scope="module")
def whole_pictures(tmp_path_factory):
    """The file of a model that looks for no face, and whose validation chose epoch 4 of 10."""
    examples = [facepose.Example(way, way, None, looking(way)) for way in ("left", "right")]
    data = facepose.Dataset.of("two", examples)
    model = facepose.train(data, "textbook", epochs=10, rate=2, snapshots=[1, 5, 10])
    history = tuple(Epoch(number, 0.1, abs(number - 4)) for number in range(1, 11))
    replace(model, history=history).save(path := tmp_path_factory.mktemp("model") / "whole.npz")
    return {path.name: path.read_bytes()}


def test_it_opens_on_portraits_and_says_how_they_are_made(page):
    page.click("#tab-inside")
    expect(page.locator("#how")).to_contain_text("Each portrait is the mean of")
    expect(page.locator("#units canvas").first).to_have_attribute("width", "32")
    page.get_by_role("button", name="Weights").click()
    expect(page.locator("#how")).to_contain_text("one unit's filter")
    expect(page.locator("#unit-pictures figcaption")).to_have_text(["Portrait", "Weights"])


def test_why_follows_the_model(page, whole_pictures):
    why = page.locator("#why")
    drop(page, whole_pictures)
    page.click("#tab-inside")
    drop(page, {"wall.png": png(scene(None))})
    expect(why).to_contain_text("read by whole.npz")
    page.select_option("#model", label="webcam")
    expect(why).to_have_text("webcam finds no face in wall.png.")

    made = hold_back(page, "explain")
    page.select_option("#model", label="whole.npz")
    late = made()
    answer = late.fetch()
    expect(why).to_have_text("Working it out…")
    page.select_option("#model", label="textbook")
    expect(why).to_contain_text("textbook knows only the CMU pictures")
    late.fulfill(response=answer)
    expect(page.locator("#units button")).to_have_count(3)
    expect(why).to_contain_text("textbook knows only the CMU pictures")


def test_the_slider_is_in_order_and_why_follows_it(page, whole_pictures):
    drop(page, whole_pictures | {"me.png": png(looking("left"))})  # on Live
    expect(page.locator("#still")).to_be_visible()
    page.click("#tab-inside")
    expect(page.locator("#epoch")).to_have_value("1")
    scores = set()
    for place, words in enumerate(["1", "4, as saved", "5", "10"]):
        page.locator("#epoch").fill(str(place))
        expect(page.locator("#why")).to_contain_text(f"whole.npz after epoch {words}.")
        scores.add(page.inner_text("#why .bars"))
    assert len(scores) >= 3  # the weights that were saved are really those of epoch 10


def test_arrow_keys_follow_the_grid_and_keep_the_unit_in_view(page):
    page.set_viewport_size({"width": 390, "height": 700})
    page.click("#tab-inside")
    chosen = page.locator("#units [aria-pressed='true']")
    chosen.click()
    first = chosen.bounding_box()
    for _ in range(8):
        page.keyboard.press("ArrowDown")
    expect(chosen).to_be_focused()
    box, card = chosen.bounding_box(), page.locator("#unit").bounding_box()
    assert box["x"] == first["x"]
    assert 0 <= box["y"] <= card["y"] - box["height"]
    expect(page.locator("#unit-pictures canvas")).to_be_in_viewport(ratio=1)
    expect(page.locator("#unit-name")).to_have_text(chosen.get_attribute("aria-label"))
    expect(page.locator("#unit-role")).to_have_text(re.compile("Speaks for"))
