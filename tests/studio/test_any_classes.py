"""What the page says of classes, archives, scores and units is so."""

import base64
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import facepose
from facepose.viz.files import data_url
from facepose.viz.weight_sheet import Scale
from facepose.viz.weights import unit_marks
from tests.scenes import POSES, head, looking
from tests.studio.visiting import counts, drop, load, look, photos, png, train, zipped


def test_two_people_who_sit_at_different_angles_are_told_apart_at_any_angle(page):
    seats = {"ann": (1, 0), "ben": (2, 20)}
    files = {
        f"{name}/{n}.png": png(head(yaw + 3 * (n % 3 - 1), 4 * (n // 3) - 9, person))
        for name, (person, yaw) in seats.items()
        for n in range(9)
    }
    load(page, files)
    page.click("#train")
    expect(page.locator("#message")).to_contain_text("what tells the classes apart")
    train(page, apart="looks")
    expect(page.locator("#forming-words")).to_contain_text("weight from each pixel")
    for yaw in (-20, 0, 20):
        for name, (person, _) in seats.items():
            shown = data_url(Image.fromarray(head(yaw, -5, person)))
            page.evaluate("address => scripted.show(address)", shown)
            expect(page.locator("#direction")).to_have_text(name)


def cmu(folders):
    return {
        f"{folder}/{name}_{way}_happy_open.png": png(head(*POSES[way], person, (128, 120)))
        for person, (folder, name) in enumerate(zip(folders, ("an2i", "at33"), strict=True))
        for way in ("left", "right")
    }


PAIR = photos(range(2), alice="left", bob="right")


@pytest.mark.parametrize(
    ("files", "offered"),
    [
        (cmu(["an2i", "at33"]), ["left, right (4", "an2i, at33 (4"]),
        (cmu(["alice", "bob"]), ["alice, bob (4", "left, right (4"]),
        (PAIR | photos([3], **{"alice/Edited": "left", "bob/Edited": "right"}), ["alice, bob (6"]),
        (PAIR | photos([3], test="up"), ["alice, bob, test (5"]),
    ],
    ids=["CMU", "renamed", "edited", "stray test"],
)
def test_an_archive_that_can_be_read_in_two_ways_is_offered_in_each(page, files, offered):
    drop(page, {"mine.zip": zipped(files)})
    expect(page.locator("#readings button")).to_contain_text([*offered, "Leave it out"])
    assert not any(counts(page).values())
    page.get_by_role("button", name=offered[-1]).click()
    expect(page.locator("#message")).to_contain_text(f"added {len(files)} examples")
    assert [name for name, n in counts(page).items() if n] == offered[-1][:-3].split(", ")


def test_undo_merges_no_classes_and_doubles_no_pictures(page):
    load(page, photos(door="left") | photos(range(3), desk="right"))
    page.get_by_label("Delete door").click()
    page.get_by_label("Name of desk").fill("door")
    page.keyboard.press("Enter")
    page.click("#undo")
    expect(page.get_by_label("Review 5 of door (2)")).to_be_visible()
    assert counts(page)["door"] == 3

    page.get_by_label("Delete door (2)").click()
    load(page, photos(window="left"), "again.zip")
    page.click("#undo")
    expect(page.locator("#removed")).to_be_hidden()
    assert sum(counts(page).values()) == 8


def test_one_more_take_adds_its_own_fifth_to_what_is_scored(page):
    load(page, photos(range(20), door="left", desk="straight"))
    assert re.search("100% of 8 .* the last fifth of every recording", train(page))
    load(page, photos(range(5), door="up"), "more.zip")
    assert "100% of 9 " in train(page)


def test_the_brightest_unit_speaks_for_the_answer_and_lamps_match_their_tiles(page):
    page.click("#see-classic")
    expect(page.locator("#lit canvas").first).to_be_visible()
    lit = "all => all.map((u) => [parseFloat(u.style.getPropertyValue('--share')), u.textContent])"
    two_more_frames = """lit => new Promise((done) => {
        let seen = 0;
        const observer = new MutationObserver(() => ++seen == 2 && done());
        observer.observe(lit, { attributes: true, subtree: true });
    })"""
    for way in ("left", "straight", "right", "up"):
        look(page, way)
        page.locator("#lit").evaluate(two_more_frames)  # The head jumped, so its box must settle.
        assert max(page.locator("#lit > div").evaluate_all(lit))[1] == way
    page.click("#tab-inside")
    drop(page, {"me.png": png(looking("left"))})
    lamps = page.locator("#why .units span")
    expect(lamps).to_have_count(24)
    expect(lamps).to_have_text(page.locator("#units small").all_text_contents())
    assert max(lamps.evaluate_all(lit))[1].endswith("left")


def test_an_early_epoch_is_drawn_and_labelled_as_the_command_does(page):
    textbook = facepose.load("textbook")
    page.select_option("#model", label="textbook")
    page.click("#tab-inside")
    with page.expect_response(lambda response: "epoch=1&" in response.url) as sent:
        page.locator("#epoch").fill("0")
    layer, marks = sent.value.json(), unit_marks(textbook, 0)
    assert [(u["number"], u["speaks_for"]) for u in layer["units"]] == [m[:2] for m in marks]
    early = facepose.weight_images(textbook, 1).hidden
    expected = Scale.fitting(early).shades(early)[[mark.unit for mark in marks]]
    shades = np.frombuffer(base64.b64decode(layer["weights"]["tiles"]["bytes"]), np.uint8)
    np.testing.assert_array_equal(shades, expected.ravel())
    assert facepose.draw_weights(textbook, [textbook.epoch])  # which the slider offers too


def test_a_picture_is_not_said_to_be_calibrated(page):
    look(page, "left")
    page.click("#calibrate")
    expect(page.locator("#calibration")).to_have_text("Calibrated")
    drop(page, {"me.png": png(looking("left"))})
    expect(page.locator("#direction")).to_have_text("left")
    expect(page.locator("#calibration")).to_contain_text("not for this picture")


def test_borrowed_units_say_so_and_webcams_outputs_are_explained(page):
    page.click("#tab-inside")
    expect(page.locator("#no-epochs")).to_be_visible()
    expect(page.locator("#outputs-words")).to_contain_text("crown")
    load(page, photos(door="left", desk="right"))
    train(page, "webcam")
    page.click("#tab-inside")
    expect(page.locator("#whose")).to_contain_text("from webcam, not learned here")
