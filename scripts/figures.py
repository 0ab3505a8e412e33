"""Redraw the pictures of the README and the docs: python -m scripts.figures"""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

import facepose
from facepose.datasets import draw_head
from facepose.lab import EXPERIMENTS, experiment
from scripts.browser import chromium, running_studio, write_camera_clip

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"


def keep(image: Image.Image, name: str) -> None:
    image.convert("RGB").quantize(255).save(FOLDER / f"{name}.png", optimize=True)


def studio_screenshot() -> Image.Image:
    with TemporaryDirectory() as folder, running_studio() as address:
        clip = write_camera_clip(Path(folder, "a.y4m"), [draw_head(-38, 0, 7, (640, 480))] * 2, 30)
        with chromium(clip) as browser:
            page = browser.new_context(permissions=["camera"]).new_page()
            page.goto(address)
            page.wait_for_timeout(4000)
            page.evaluate("camera.options[0].text = 'A drawn (synthetic) head'")
            return Image.open(io.BytesIO(page.screenshot()))


if __name__ == "__main__":
    keep(facepose.draw_weights(facepose.load("textbook")), "weights")
    studio_screenshot().save(FOLDER / "studio.png", optimize=True)
    for name in EXPERIMENTS:
        drawn = io.BytesIO()
        experiment(name).run().figure.savefig(drawn, dpi=80)
        keep(Image.open(drawn), name)
