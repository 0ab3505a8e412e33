"""The studio from start to finish, in real browsers."""

import re
import shutil

import pytest
from marionette_driver import By, Wait
from playwright.sync_api import expect

import facepose
from scripts.browser import FIREFOX, firefox
from tests.scenes import json_lines, looking, save
from tests.studio.visiting import (
    CAMERA,
    DROP,
    PATIENCE,
    as_text,
    choose,
    counts,
    download,
    drop,
    look,
    png,
    record,
    scene_address,
    train,
)


def test_the_browsers_own_camera_is_read(open_page):
    page = open_page("real")
    expect(page.locator("#direction")).to_have_text("left")
    expect(page.locator("#input canvas")).to_be_visible()
    expect(page.locator("#box")).to_be_visible()


def test_live_teach_train_download_predict(page, command, tmp_path):
    page.click("#tab-teach")
    for name in ("straight", "right"):
        page.get_by_label(f"Delete {name}").click()
        expect(page.get_by_label(f"Delete {name}")).to_have_count(0)
    for name in ("up", "left"):
        look(page, name)
        record(page, name)
    page.get_by_label("Name of up").fill("<script>")
    page.keyboard.press("Enter")
    page.get_by_label(re.compile("Review .* <script>")).click()
    page.get_by_label("Remove example 1", exact=True).click()
    expect(page.get_by_label("Review")).to_have_text(["14 examples", "13 examples"])

    page.reload()
    expect(page.get_by_label("Review")).to_have_text(["14 examples", "13 examples"])
    outcome = train(page)
    assert "Done. Right on 100%" in outcome
    page.reload()
    expect(page.locator("#outcome")).to_have_text(outcome)
    expect(page.locator("#curve polyline")).to_be_visible()
    expect(page.locator("#forming canvas").first).to_be_visible()
    examples = download(page, "#download-examples", tmp_path / "examples.zip")
    look(page, "up", "<script>")

    model = download(page, "#download-model", tmp_path / "model.npz")
    pictures = [save(looking(way), tmp_path / f"{way}.png") for way in ("left", "up")]
    lines = json_lines(command("predict", *pictures, "-m", model, "--json").stdout)
    assert [line["faces"][0]["direction"] for line in lines] == ["left", "<script>"]
    assert len(facepose.load_dataset(examples)) == sum(counts(page).values())


def test_without_a_camera(open_page, folder, tmp_path):
    page = open_page("refused")
    expect(page.locator("#camera-advice")).to_contain_text("drop a picture")
    drop(page, {"right.png": png(looking("right"))})
    expect(page.locator("#direction")).to_have_text("right")

    page.focus("#tab-live")
    page.keyboard.press("ArrowRight")
    choose(page, "#open-examples", shutil.make_archive(tmp_path / "faces", "zip", folder))
    expect(page.get_by_label("Review")).to_have_text(["10 examples"] * 4)
    assert "Done." in train(page, "textbook")
    expect(page.locator("#model option:checked")).to_have_text("textbook #2")

    page.click("#tab-inside")
    expect(page.locator("#units button")).to_have_count(3)
    page.locator("#epoch").fill("0")
    expect(page.locator("#epoch-words")).to_have_text("after epoch 1")
    page.check("#own")
    expect(page.locator("#how")).to_contain_text("of your examples")
    page.get_by_label("Layer 1, unit 2").click()
    expect(page.locator("#unit h2")).to_have_text("Layer 1, unit 2")
    expect(page.locator("#unit-more canvas")).to_have_count(8)
    choose(page, "#open-why", save(looking("up"), tmp_path / "up.png"))
    expect(page.locator("#why")).to_contain_text(re.compile("up.png.*Green speaks for"))

    page.set_viewport_size({"width": 380, "height": 700})
    for tab in ("live", "teach", "inside"):
        page.click(f"#tab-{tab}")
        assert page.evaluate("document.documentElement.scrollWidth") <= 380


@pytest.mark.skipif(not FIREFOX, reason="needs firefox or firefox-esr on the PATH")
def test_the_main_journey_in_firefox(address, tmp_path):
    with firefox(tmp_path) as browser:
        browser.timeout.implicit = PATIENCE
        wait = Wait(browser, timeout=PATIENCE, interval=0.05)

        def find(selector):
            return browser.find_element(By.CSS_SELECTOR, selector)

        def read(selector, words):
            wait.until(lambda _: words in find(selector).get_property("textContent"), message=words)

        def run(script, *values):
            browser.execute_script(script, values, sandbox=None)

        def turn(direction, answer):
            run("scripted.show(arguments[0])", scene_address(direction))
            read("#direction", answer)

        browser.navigate(address)
        read("#direction", "no face")  # in Firefox's own camera
        run(f"{CAMERA.read_text()} document.getElementById('camera').onchange()")
        turn("right", "right")

        find("#tab-teach").click()
        find("[aria-label='Name of up']").send_keys("wards")
        for direction, name in (("up", "upwards"), ("left", "left")):
            turn(direction, direction)
            find(f"[aria-label='Record {direction}']").click()
            read("#recorded", f"of {name}.")
        find("#apart [value=poses]").click()
        find("#train").click()
        read("#outcome", "Done. Right on 100%")
        turn("up", "upwards")

        for button, name in (("model", "taught.npz"), ("examples", "examples.zip")):
            find(f"#download-{button}").click()
            file = tmp_path / name
            wait.until(lambda _, file=file: file.exists() and file.stat().st_size, message=name)
        assert (
            facepose.load(tmp_path / "taught.npz").predict(looking("left"))[0].direction == "left"
        )
        assert len(facepose.load_dataset(tmp_path / "examples.zip")) == 28

        find("#tab-inside").click()
        read("#how", "weight from each pixel")
        find("#units canvas")
        run(f"({DROP})(arguments[0])", as_text({"up.png": png(looking("up"))}))
        read("#why", "Green speaks for “upwards”")
