"""The studio in real Chromium, with a clip of drawn heads as its camera."""

import re
import shutil

import pytest
from playwright.sync_api import expect

import facepose
from scripts.browser import chromium, write_camera_clip
from tests.scenes import json_lines, looking, save

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium on the PATH")
expect.set_options(timeout=60_000)


@pytest.fixture
def open_page(address, tmp_path):
    """Its camera looks left for 10 s, then up for 10 s, and so on."""
    frames = [looking(way) for way in ("left", "up") for _ in range(10 * 15)]
    problems = []
    with chromium(write_camera_clip(tmp_path / "camera.y4m", frames, 15)) as browser:

        def open_page(permissions=("camera",)):
            page = browser.new_context(permissions=permissions).new_page()
            page.on("pageerror", lambda error: problems.append(error))
            page.on("request", lambda r: r.url.startswith((address, "data:")) or problems.append(r))
            page.on("dialog", lambda dialog: dialog.accept())
            page.goto(address)
            expect(page.locator("#model option")).to_have_count(2)
            return page

        yield open_page
    assert not problems


def choose(page, button, path):
    with page.expect_file_chooser() as chooser:
        page.click(button)
    chooser.value.set_files(path)


def download(page, link, path):
    with page.expect_download() as started:
        page.click(link)
    started.value.save_as(path)
    return path


def test_live_teach_train_download_predict(open_page, command, tmp_path):
    page = open_page()
    direction = page.locator("#direction")
    expect(direction).to_have_text("left")
    expect(page.locator("#input canvas")).to_be_visible()
    page.click("#tab-teach")
    for name in ("straight", "right"):
        page.get_by_label(f"Delete {name}").click()
        expect(page.get_by_label(f"Delete {name}")).to_have_count(0)
    for name in ("up", "left"):
        expect(direction).not_to_have_text(name)  # so that the whole pose lies ahead
        expect(direction).to_have_text(name)
        page.get_by_label(f"Record {name}").click()
        expect(page.get_by_label(f"of {name}").last).to_be_enabled()
    page.get_by_label("Name of up").fill("<script>")
    page.keyboard.press("Enter")
    page.get_by_label(re.compile("Review .* <script>")).click()
    page.get_by_label("Remove example 1", exact=True).click()
    expect(page.get_by_label("Remove example 1", exact=True)).to_have_count(0)

    counts = page.get_by_label("Review").all_inner_texts()
    page.reload()
    expect(page.get_by_label("Review")).to_have_text(counts)
    page.click("#train")
    expect(page.locator("#outcome")).to_contain_text("Done. Right on 100%")
    expect(page.locator("#forming canvas").first).to_be_visible()
    examples = download(page, "#download-examples", tmp_path / "examples.zip")
    page.click("#tab-live")
    expect(direction).to_have_text("<script>")

    model = download(page, "#download-model", tmp_path / "model.npz")
    pictures = [save(looking(way), tmp_path / f"{way}.png") for way in ("left", "up")]
    lines = json_lines(command("predict", *pictures, "-m", model, "--json").stdout)
    assert [line["faces"][0]["direction"] for line in lines] == ["left", "<script>"]
    assert len(facepose.load_dataset(examples)) == sum(int(text.split()[0]) for text in counts)


def test_without_a_camera(open_page, folder, tmp_path):
    page = open_page(permissions=())
    expect(page.locator("#camera-advice")).to_contain_text("drop a picture")
    picture = save(looking("right"), tmp_path / "right.png")
    page.evaluate(
        """bytes => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], "right.png"));
            dispatchEvent(new DragEvent("drop", {dataTransfer}));
        }""",
        list(picture.read_bytes()),
    )
    expect(page.locator("#direction")).to_have_text("right")

    page.focus("#tab-live")
    page.keyboard.press("ArrowRight")
    choose(page, "#open-examples", shutil.make_archive(tmp_path / "faces", "zip", folder))
    expect(page.get_by_label("Review")).to_have_text(["10 examples"] * 4)
    page.select_option("#recipe", "textbook")
    page.click("#train")
    expect(page.locator("#outcome")).to_contain_text("Done.")
    expect(page.locator("#model option:checked")).to_have_text("textbook #2")

    page.click("#tab-inside")
    expect(page.locator("#layers button")).to_have_count(3)
    page.locator("#epoch").fill("0")
    expect(page.locator("#epoch-words")).to_have_text("after epoch 1")
    page.get_by_label("Layer 1, unit 2").click()
    expect(page.locator("#unit h2")).to_have_text("Layer 1, unit 2")
    expect(page.locator("#unit canvas")).to_have_count(8)
    choose(page, "#open-why", picture)
    expect(page.locator("#why")).to_contain_text("Green speaks for")

    page.set_viewport_size({"width": 380, "height": 700})
    for tab in ("live", "teach", "inside"):
        page.click(f"#tab-{tab}")
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
