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


@pytest.fixture(scope="package")
def tab(browser):
    """Tests take turns in one tab, because opening a window costs more than most of them."""
    context = browser.new_context(viewport={"width": 800, "height": 700})
    context.set_default_timeout(1000 * PATIENCE)
    context.on("dialog", lambda dialog: dialog.accept())
    tab = context.new_page()
    tab.add_init_script(path=CAMERA)
    return tab


@pytest.fixture
def open_page(tab, address):
    """Opens the studio, each time in another tab. A `camera` is "scripted", "real" or "refused"."""
    context, pages, ours, problems = tab.context, [], [], []

    def check(asked):
        if not asked.url.removeprefix("blob:").startswith((*ours, "data:")):
            problems.append(asked)

    def open_page(camera="scripted", at=address, shared=True):
        shared = shared and camera == "scripted" and not pages
        pages.append(page := tab if shared else context.new_page())
        if camera == "real":
            context.grant_permissions(["camera"])
        elif camera == "scripted" and not shared:
            page.add_init_script(path=CAMERA)
        ours.append(at)
        page.goto(at)
        page.wait_for_selector("#model option", state="attached")
        return page

    def fail(error):
        problems.append(error.error)

    context.on("request", check)
    context.on("weberror", fail)
    yield open_page
    context.remove_listener("request", check)
    context.remove_listener("weberror", fail)
    for page in set(pages) - {tab}:
        page.close()
    context.clear_permissions()
    tab.unroute_all(behavior="ignoreErrors")
    tab.set_viewport_size({"width": 800, "height": 700})
    tab.goto(f"{address}/icon.svg")
    tab.evaluate("sessionStorage.clear(), localStorage.clear()")
    assert not problems


@pytest.fixture
def page(open_page):
    """Its camera gives no more than one black frame until `look` is called."""
    return open_page()
