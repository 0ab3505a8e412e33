"""What a user does on the page, and the files that they bring."""

import base64
import io
import zipfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from facepose.viz.files import data_url, encoded
from tests.scenes import POSES, head, looking, room

CAMERA = Path(__file__).with_name("camera.js")
DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) {
        const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt());
        dataTransfer.items.add(new File([bytes], name));
    }
    dispatchEvent(Object.assign(new Event("drop"), {dataTransfer}));
}"""
PATIENCE = 60  # seconds; nothing waits this long unless it fails

expect.set_options(timeout=1000 * PATIENCE)


def scene(direction):
    """None stands for an empty room."""
    return looking(direction) if direction else room(size=(240, 180))


def scene_address(direction):
    return data_url(Image.fromarray(scene(direction)))


def png(pixels):
    return encoded(Image.fromarray(pixels))


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()


def photos(people=range(5), **ways):
    """Files for a zip: `photos(door="left")` is a folder of people who look left."""
    return {
        f"{label}/{person}.png": png(head(*POSES[way], person))
        for label, way in ways.items()
        for person in people
    }


def look(page, direction, answer=None):
    """Turn in front of the scripted camera, and wait until the page has seen it."""
    page.evaluate("address => scripted.show(address)", scene_address(direction))
    expect(page.locator("#direction")).to_have_text(answer or direction or "no face")


def as_text(files):
    return [[name, base64.b64encode(content).decode()] for name, content in files.items()]


def drop(page, files):
    page.evaluate(DROP, as_text(files))


def load(page, files, name="mine.zip"):
    page.click("#tab-teach")
    drop(page, {name: zipped(files)})
    expect(page.locator("#message")).to_contain_text(f"{name}: added")


def choose(page, button, path):
    with page.expect_file_chooser() as chooser:
        page.click(button)
    chooser.value.set_files(path)


def download(page, button, path):
    with page.expect_download() as started:
        page.click(button)
    started.value.save_as(path)
    return path


def record(page, name):
    page.get_by_label(f"Record {name}", exact=True).click()
    expect(page.locator("#recorded")).to_contain_text(f"of {name}.")


def train(page, recipe="", apart="poses"):
    page.check(f"#apart [value={apart}]")
    models = page.locator("#model option")
    count = models.count()
    page.select_option("#recipe", recipe)
    page.click("#train")
    expect(models).to_have_count(count + 1)
    return page.inner_text("#outcome")


def counts(page):
    """The number of examples that the page shows for each class."""
    rows = page.locator("#classes li").evaluate_all(
        "rows => rows.map((row) => [row.querySelector('input').value, row.textContent])"
    )
    return {name: int(words.split()[0]) for name, words in rows}


def hold_back(page, path):
    """Keep the next request to `path` waiting. Gives a function that waits until it is made."""
    held = []
    page.route(f"**/{path}?*", lambda route: held.append(route), times=1)

    def made():
        while not held:
            page.evaluate("new Promise(requestAnimationFrame)")
        return held[0]

    return made
