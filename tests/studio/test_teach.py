"""The Teach view loses nothing, and says what became of everything."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

import facepose
from tests.scenes import POSES, head, looking
from tests.studio.visiting import (
    counts,
    download,
    drop,
    load,
    look,
    photos,
    png,
    record,
    scene,
    train,
    zipped,
)

USUAL = {"left": 0, "straight": 0, "right": 0, "up": 0}


def warns_before_leaving(page):
    return page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_a_correction_is_learned(page):
    load(page, photos(range(12), door="left") | photos(desk="straight"))
    load(page, photos(range(3), door="right"), "correction.zip")
    assert "of 3 examples" in train(page)  # too few of the correction to keep any back
    look(page, "right", "door")
    look(page, "straight", "desk")


def test_a_closed_tabs_work_comes_back(open_page, tmp_path):
    page = open_page(shared=False)
    assert not warns_before_leaving(page)
    load(page, photos(left="left"))
    expect(page.locator("#unsaved")).to_have_text("Not saved yet: your examples.")
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"

    page = open_page()
    expect(page.locator("#message")).to_contain_text("is back")
    assert counts(page) == USUAL | {"left": 5}
    assert warns_before_leaving(page)
    page.click("#tab-teach")
    download(page, "#download-examples", tmp_path / "examples.zip")
    page.click("#arrived")
    expect(page.locator("#unsaved")).to_be_empty()
    assert not warns_before_leaving(page)


def test_stop_keeps_the_model_that_was_live(page, tmp_path):
    load(page, photos(door="left", desk="right"))
    outcome = train(page)
    page.select_option("#recipe", "convolutional")
    page.click("#train")
    page.click("#stop-training")
    expect(page.locator("#setback")).to_contain_text("Stopped")
    expect(page.locator("#outcome")).to_contain_text(outcome)
    look(page, "left", "door")
    look(page, "right", "desk")
    model = facepose.load(download(page, "#download-model", tmp_path / "model.npz"))
    assert model.predict(looking("right"))[0].scores["desk"] > 0.9
    expect(page.locator("#model option").last).to_have_text("taught")


def test_record_takes_a_name_that_was_only_typed(page):
    look(page, "left")
    page.click("#tab-teach")
    page.get_by_label("Name of left").fill("door")
    page.get_by_label("Record left").click(delay=150)
    expect(page.locator("#recorded")).to_have_text("Kept 14 of door.")

    page.get_by_label("Name of up").fill("No face")
    page.get_by_label("Record up").click()
    expect(page.locator("#message")).to_contain_text("no face: is what facepose says")
    expect(page.locator("#cue")).to_be_hidden()
    page.get_by_label("Name of up").press("Escape")
    assert counts(page) == {"door": 14, "straight": 0, "right": 0, "up": 0}


def test_a_recording_that_keeps_nothing_says_why(page):
    page.click("#tab-teach")
    recorded = page.locator("#recorded")
    page.get_by_label("Record up").click()
    page.click("#stop-recording")
    expect(recorded).to_have_text("Kept nothing. The recording ended before it captured up.")
    page.get_by_label("Record up").click()
    expect(page.locator("#cue")).to_contain_text("Waiting for the camera")
    look(page, None)
    expect(recorded).to_have_text("Kept nothing. No face was seen while asking for up.")
    page.click("#record-all")
    expect(page.locator("#cue")).to_be_visible()
    page.evaluate("scripted.unplug()")
    expect(recorded).to_contain_text("The camera stopped. Kept nothing.")


def test_copies_are_added_once(page):
    files = photos(left="left", right="right")
    load(page, files)
    load(page, files | photos([7], left="left"), "again.zip")
    expect(page.locator("#message")).to_contain_text("added 1 example; 10 had been added already")
    expect(page.locator("#left-out")).to_be_hidden()
    assert counts(page) == USUAL | {"left": 6, "right": 5}


def test_one_list_names_all_that_was_left_out(page):
    Image.fromarray(looking("left")).save(jpeg := io.BytesIO(), "JPEG")
    strays = {
        "left/cut.jpg": jpeg.getvalue()[:900],
        "left/notes.txt": "mine",
        "right/wall.png": png(scene(None)),
    }
    load(page, photos(left="left", right="right") | strays)
    left_out = page.locator("#left-out li")
    expect(left_out).to_contain_text(["left/notes.txt", "left/cut.jpg"])
    assert "Right on 100% of 2" in train(page)
    page.reload()
    expect(left_out).to_contain_text(["notes.txt", "cut.jpg", "mine.zip/right/wall.png: no face"])

    load(page, {"wall/1.png": png(scene(None) // 2)}, "wall.zip")
    page.click("#train")
    expect(page.locator("#setback")).to_contain_text("No face was found in any example of “wall”")
    assert "--" not in page.inner_text("#teach")


def test_a_double_click_removes_one_and_undo_puts_it_back(page):
    load(page, photos(left="left", right="right"))
    before = counts(page)
    page.get_by_label("Review 5 of right").click()
    page.get_by_label("Remove example 1").dblclick(delay=80)
    page.get_by_label("Delete left").dblclick(delay=80)
    load(page, photos([7], right="right"), "more.zip")
    expect(page.get_by_label("Review")).to_have_text(["5 examples", "0 examples", "0 examples"])
    for words in ("the class “left”", "an example of “right”"):
        expect(page.locator("#removed")).to_contain_text(words)
        page.click("#undo")
    expect(page.locator("#removed")).to_be_hidden()
    assert list(counts(page).items()) == list((before | {"right": 6}).items())


def test_two_zips_join_the_users_empty_classes(page):
    page.click("#tab-teach")
    page.get_by_label("New class").fill("wink")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Name of wink")).to_be_visible()
    drop(page, {"a.zip": zipped(photos(door="left")), "b.zip": zipped(photos(Up="up"))})
    expect(page.locator("#message")).to_contain_text("b.zip: added 5")
    expect(page.get_by_label("Review 5")).to_have_count(2)
    assert counts(page) == USUAL | {"wink": 0, "door": 5, "up": 5}


def test_cmu_examples_train_the_same_model_after_saving(open_page, tmp_path):
    cmu = {
        f"faces/{name}/{name}_{way}_happy_open.png": png(head(*POSES[way], person, (128, 120)))
        for person, name in enumerate(["an2i", "at33", "boland", "bpm", "ch4f"])
        for way in ("left", "right")
    }
    archive, models = zipped(cmu), []
    for page in open_page(), open_page():
        drop(page, {"cmu.zip": archive})
        if not models:
            page.get_by_role("button", name="left, right").click()
        expect(page.get_by_label("Review 5")).to_have_count(2)
        train(page, "textbook")
        archive = download(page, "#download-examples", tmp_path / "saved.zip").read_bytes()
        models.append(facepose.load(download(page, "#download-model", tmp_path / "model.npz")))
    assert [model.provenance.cmu_only for model in models] == [True, True]
    np.testing.assert_array_equal(*(model.network.weights for model in models))


def test_a_class_may_be_called_proto(page):
    load(page, photos(**{"__proto__": "left", "constructor": "right"}))
    train(page)
    look(page, "left", "__proto__")
    record(page, "__proto__")
    expect(page.locator("#outcome")).to_contain_text("The examples have changed since.")
    expect(page.locator("#scores span")).to_have_text(["__proto__", "constructor"])
