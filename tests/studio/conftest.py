import shutil

import pytest

from scripts.browser import chromium, running_studio, write_camera_clip
from tests.scenes import looking
from tests.studio.visiting import CAMERA, PATIENCE


@pytest.fixture(scope="package")
def address():
    """One server for all: each tab has a session of its own."""
    with running_studio() as address:
        yield address


@pytest.fixture(scope="package")
def browser(tmp_path_factory):
    """Its own camera shows a head that looks left."""
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium on the PATH")
    clip = write_camera_clip(tmp_path_factory.mktemp("clip") / "a.y4m", [looking("left")] * 2, 15)
    with chromium(clip) as browser:
        yield browser


@pytest.fixture
def open_page(browser, address):
    """Opens tabs in one new profile. A `camera` is "scripted", "real" or "refused"."""
    context, problems = browser.new_context(viewport={"width": 1280, "height": 800}), []
    context.set_default_timeout(1000 * PATIENCE)

    def open_page(camera="scripted", at=address):
        page, ours = context.new_page(), (at, "data:", f"blob:{at}")
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda asked: asked.url.startswith(ours) or problems.append(asked))
        page.on("dialog", lambda dialog: dialog.accept())
        if camera == "scripted":
            page.add_init_script(path=CAMERA)
        elif camera == "real":
            context.grant_permissions(["camera"])
        page.goto(at)
        page.wait_for_selector("#model option", state="attached")
        return page

    yield open_page
    context.close()
    assert not problems


@pytest.fixture
def page(open_page):
    """Its camera gives no more than one black frame until `look` is called."""
    return open_page()
