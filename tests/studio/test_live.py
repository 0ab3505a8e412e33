"""The Live view shows only what is so now."""

import re
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from facepose.datasets import draw_head
from scripts.browser import running_studio
from tests.scenes import looking
from tests.studio.visiting import drop, hold_back, load, look, photos, png

MIRROR = "matrix(-1, 0, 0, 1, 0, 0)"


def test_calibration_waits_lasts_and_resets(page):
    status = page.locator("#calibration")
    look(page, None)
    expect(status).to_have_text("Not calibrated")
    page.click("#calibrate")
    expect(status).to_have_text("Waiting for a face…")
    page.click("#cancel-calibration")
    expect(status).to_have_text("Not calibrated")
    page.click("#calibrate")
    look(page, "left", "straight")
    expect(status).to_have_text("Calibrated")

    page.select_option("#model", label="classic")
    expect(status).to_contain_text("Your calibration is kept")
    look(page, "left")
    page.select_option("#model", label="webcam")
    expect(status).to_have_text("Calibrated")
    look(page, "left", "straight")
    page.click("#reset-calibration")
    expect(status).to_have_text("Not calibrated")
    look(page, "left")


def test_a_stopped_server_is_shown_until_it_is_back(open_page):
    with running_studio() as address:
        page = open_page(at=address)
        look(page, "left")
    expect(page.locator("#offline")).to_be_visible()
    page.click("#hold button[value='1']")
    expect(page.locator("#message")).to_contain_text("the studio is not running")
    expect(page.locator("#offline")).to_be_visible()
    expect(page.locator("#direction")).to_have_text("no answer")
    expect(page.locator("#box")).to_be_hidden()
    with running_studio(urlsplit(address).port):
        look(page, "right")
        expect(page.locator("#offline")).to_be_hidden()
        expect(page.locator("#message")).to_contain_text("was started again")


@pytest.mark.parametrize("fault", ["scripted.unplug()", "scripted.frozen = true"])
def test_the_answer_goes_when_the_camera_stops(page, fault):
    look(page, "left")
    page.evaluate(fault)
    expect(page.locator("#direction")).to_have_text("no answer")
    expect(page.locator("#input canvas")).to_have_count(0)
    expect(page.locator("#yaw b")).to_have_text("–")


@pytest.mark.parametrize("width", [800, 390])
def test_the_answer_and_stop_are_above_the_fold(page, width):
    page.set_viewport_size({"width": width, "height": 700})
    expect(page.locator("#direction")).to_be_in_viewport(ratio=1)
    load(page, photos(left="left", right="right"))
    page.select_option("#recipe", "convolutional")
    for start, stop in (("#record-all", "#stop-recording"), ("#train", "#stop-training")):
        page.click(start)
        expect(page.locator(stop)).to_be_in_viewport(ratio=1)
        page.click(stop)


def test_the_input_faces_as_the_picture_beside_it(page):
    look(page, "left")
    for shown in ("#video", "#input canvas"):
        expect(page.locator(shown)).to_have_css("transform", MIRROR)
    expect(page.get_by_text("Left and right are the person's own")).to_be_visible()
    drop(page, {"me.png": png(looking("right"))})
    expect(page.locator("#direction")).to_have_text("right")
    expect(page.locator("#input canvas")).to_have_css("transform", "none")


def test_the_three_angles(page):
    look(page, "left")
    expect(page.locator("#yaw")).to_have_text(re.compile(r"−\d\d°left"))
    look(page, "up")
    expect(page.locator("#pitch")).to_have_text(re.compile(r"^\d\d°up"))
    drop(page, {"leaning.png": png(draw_head(0, 0, 1, (240, 180), roll=25))})
    expect(page.locator("#roll")).to_have_text(re.compile(r"^\d\d°to the left"))


def test_classics_units_light_up_beside_their_weights(page):
    page.click("#see-classic")
    expect(page.locator("#lit canvas").first).to_be_visible()
    expect(page.locator("#angles")).to_be_hidden()
    speaks_for, light = np.array(page.locator("#lit small").all_text_contents()), {}
    for way in ("left", "right"):
        look(page, way)
        shares = "units => units.map((unit) => parseFloat(unit.style.getPropertyValue('--share')))"
        light[way] = np.array(page.locator("#lit > div").evaluate_all(shares))
    gain = light["left"] - light["right"]
    assert gain[speaks_for == "left"].mean() > 3
    assert gain[speaks_for == "right"].mean() < -3


def test_textbook_says_why_it_is_not_for_a_camera(page):
    look(page, "left")
    page.select_option("#model", label="textbook")
    expect(page.locator("#one-office")).to_contain_text("textbook is not for a camera")
    expect(page.locator("#direction")).to_have_text("no answer")
    page.click("#try-anyway")
    expect(page.locator("#direction")).to_have_text(re.compile("left|straight|right|up|unsure"))
    expect(page.locator("#guessing")).to_be_visible()


def test_a_late_answer_for_a_picture_is_not_shown(page):
    made = hold_back(page, "predict")
    drop(page, {"first.png": png(looking("left"))})
    late = made()
    drop(page, {"second.png": png(looking("right"))})
    expect(page.locator("#direction")).to_have_text("right")
    late.fulfill(json={"direction": "left", "face": None})
    page.click("#hold button[value='1']")
    expect(page.locator("#hold [aria-pressed='true']")).to_have_text("1 s")
    expect(page.locator("#direction")).to_have_text("right")


def test_errors_name_the_file_and_go_after_a_success(page):
    message = page.locator("#message-words")
    for name, content, words in (
        ("me.jpg", b"", "me.jpg: is empty"),
        ("m.npz", b"text", "m.npz: is not a usable model. Choose a whole .npz or .net file."),
        ("a.zip", b"text", "a.zip: is not a zip or tar archive, or is damaged"),
    ):
        drop(page, {name: content})
        expect(message).to_have_text(words)
    drop(page, {"wall.png": png(looking("left") * 0)})
    expect(page.locator("#direction")).to_have_text("no face")
    expect(message).to_be_hidden()
    page.route("**/do/*", lambda route: route.abort())
    page.click("#hold button[value='1']")
    expect(message).to_contain_text("That was not done")
