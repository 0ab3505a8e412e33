"""The page in a small window, and by the keyboard."""

import pytest
from playwright.sync_api import expect

import facepose
from tests.scenes import looking
from tests.studio.visiting import drop, load, look, photos, png


@pytest.fixture
def narrow(open_page):
    page = open_page("real")
    page.set_viewport_size({"width": 600, "height": 420})
    expect(page.locator("#direction")).to_have_text("left")
    return page


def test_the_camera_goes_on_while_it_is_off_screen(narrow):
    narrow.locator("#hold").scroll_into_view_if_needed()
    expect(narrow.locator("#video")).not_to_be_in_viewport()
    narrow.click("#calibrate")
    expect(narrow.locator("#calibration")).to_have_text("Calibrated")

    narrow.click("#tab-teach")
    narrow.get_by_label("Record up").click()
    expect(narrow.locator("#cue")).to_be_visible()
    narrow.locator("#hold").scroll_into_view_if_needed()
    expect(narrow.locator("#recorded")).to_contain_text("of up.")


def test_a_tried_photos_answer_and_insides_tiles_are_in_view(page):
    page.set_viewport_size({"width": 390, "height": 640})
    page.locator("#hold").scroll_into_view_if_needed()
    drop(page, {"me.png": png(looking("right"))})
    expect(page.locator("#direction")).to_have_text("right")
    expect(page.locator("#direction")).to_be_in_viewport(ratio=1)
    page.click("#tab-inside")
    expect(page.locator("#unit-name")).to_contain_text("unit")
    page.evaluate("scrollTo(0, 0)")
    tile, card = (page.locator(one).first.bounding_box() for one in ("#units button", "#unit"))
    assert tile["y"] + tile["height"] <= card["y"]


def test_the_weights_are_in_view_while_they_form(page):
    page.set_viewport_size({"width": 1366, "height": 650})
    load(page, photos(left="left", right="right"))
    page.click("#train")
    expect(page.locator("#forming canvas").last).to_be_in_viewport(ratio=1)


def test_the_focus_stays_on_a_control(page):
    def enter_on(button, then):
        page.focus(button)
        page.keyboard.press("Enter")
        expect(page.locator(then)).to_be_focused()

    look(page, None)
    enter_on("#calibrate", "#cancel-calibration")
    look(page, "left", "straight")
    enter_on("#reset-calibration", "#calibrate")
    drop(page, {"me.png": png(looking("right"))})
    expect(page.locator("#back-to-camera")).to_be_visible()
    enter_on("#back-to-camera", "#open-picture")
    page.select_option("#model", label="textbook")
    expect(page.locator("#try-anyway")).to_be_visible()
    enter_on("#try-anyway", "#use-classic")


def test_the_report_on_angles_says_what_each_count_is_and_can_be_read(browser, webcam, tmp_path):
    examples = [
        facepose.Example(way, "", None, looking(way), angles=(yaw, 0, 0))
        for way, yaw in (("left", -48), ("straight", 0), ("right", 25))
    ]
    evaluation = facepose.evaluate(webcam, facepose.Dataset.of("three", examples))
    facepose.write_report(evaluation, webcam, tmp_path / "r.html")
    page = browser.new_page(viewport={"width": 360, "height": 700})
    page.goto((tmp_path / "r.html").as_uri())
    expect(page.locator("body")).to_contain_text(
        "2 pictures are plain cases of a direction, and 100.0%"
    )
    sheet = page.get_by_alt_text("The hidden units")
    assert sheet.bounding_box()["width"] > 0.7 * sheet.evaluate("image => image.naturalWidth")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.close()
