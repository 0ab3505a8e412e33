"""No work is lost, and nothing is left lying about."""

from playwright.sync_api import expect

from tests.scenes import looking
from tests.studio.test_teach import warns_before_leaving
from tests.studio.visiting import counts, download, drop, load, photos, png, scene, train


def test_closed_tabs_are_listed_with_the_unsaved_first(open_page, tmp_path):
    unsaved = open_page(shared=False)
    load(unsaved, photos(door="left"))
    saved = open_page(shared=False)
    load(saved, photos(desk="right"))
    download(saved, "#download-examples", tmp_path / "a.zip")
    saved.click("#arrived")
    expect(saved.locator("#unsaved")).to_be_empty()
    saved.close()
    unsaved.close()

    page = open_page()
    expect(page.get_by_label("Name of door")).to_be_attached()
    expect(page.locator("#closed-tabs li")).to_have_text(["Open Saved: 5 examples of desk"])
    page.click("#closed-tabs button")
    expect(page.get_by_label("Name of desk")).to_be_attached()
    expect(page.locator("#closed-tabs li")).to_have_text(["Open Not saved: 5 examples of door"])


def test_a_download_that_did_not_arrive_is_not_saved(page):
    load(page, photos(door="left"))
    with page.expect_download() as started:
        page.click("#download-examples")
    started.value.cancel()
    page.click("#not-arrived")
    expect(page.locator("#downloads")).to_be_hidden()
    assert warns_before_leaving(page)


def test_the_saved_zip_trains_and_brings_back_only_its_own_classes(open_page, command, tmp_path):
    page = open_page()
    load(page, photos(left="left", right="right"))
    page.get_by_label("Delete straight").click()
    expect(page.get_by_label("Delete straight")).to_have_count(0)
    archive = download(page, "#download-examples", tmp_path / "mine.zip")
    assert command("train", archive, "-o", "m.npz", "--epochs", 1).returncode == 0

    other = open_page()
    drop(other, {"mine.zip": archive.read_bytes()})
    expect(other.locator("#message")).to_contain_text("added 10")
    assert counts(other) == {"left": 5, "right": 5, "up": 0}


def test_a_faceless_photo_is_reported_at_once_and_leaves_the_list_when_used(page):
    load(
        page, photos(door="left", desk="right") | {"door/wall.png": png(scene(None)), "a.txt": "x"}
    )
    expect(page.locator("#message")).to_contain_text("added 10 examples; 1 showed no face")
    listed = page.locator("#left-out li")
    expect(listed).to_contain_text(["a.txt", "wall.png"])
    train(page, "textbook")
    expect(listed).to_have_count(1)
    page.click("#left-out summary")
    page.click("#clear-left-out")
    expect(page.locator("#left-out")).to_be_hidden()


def test_models_download_under_their_own_names_and_can_be_discarded(page):
    load(page, photos(door="left", desk="right"))
    for name in ("taught.npz", "taught-2.npz"):
        train(page, "webcam")
        with page.expect_download() as started:
            page.click("#download-model")
        assert started.value.suggested_filename == name
    for name in ("taught", "taught #2"):
        page.select_option("#model", label=name)
        page.click("#discard-model")
        expect(page.locator("#model option:checked")).to_have_text("webcam")
    expect(page.locator("#discard-model")).to_be_hidden()
    expect(page.locator("#unsaved")).to_have_text("Not saved yet: your examples.")


def test_a_reload_keeps_the_recipe_and_insides_picture_and_unit(page):
    page.click("#tab-teach")
    page.select_option("#recipe", "textbook")
    page.click("#tab-inside")
    with page.expect_response("**/picture?*"):
        drop(page, {"me.png": png(looking("left"))})
    page.locator("#units button").nth(3).click()
    unit = page.inner_text("#unit-name")
    page.reload()
    expect(page.locator("#why")).to_contain_text("me.png, read by webcam")
    expect(page.locator("#unit-name")).to_have_text(unit)
    expect(page.locator("#recipe")).to_have_value("textbook")


WATCH_MESSAGES = """told = [];
new MutationObserver(() => told.push(1)).observe(window["message-words"], {childList: true})"""


def test_a_double_click_on_add_adds_once_without_complaint(page):
    page.click("#tab-teach")
    page.get_by_label("New class").fill("wink")
    page.get_by_role("button", name="Add", exact=True).dblclick()
    page.get_by_label("New class").fill("grin")
    page.evaluate(WATCH_MESSAGES)
    page.evaluate("[1, 2].forEach(() => document.querySelector('#add-class button').click())")
    expect(page.get_by_label("Name of grin")).to_be_visible()
    page.wait_for_load_state("networkidle")
    assert (list(counts(page))[4:], page.evaluate("told")) == (["wink", "grin"], [])
