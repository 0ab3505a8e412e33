"""Redraw the pictures of the README and the docs: python -m scripts.figures [NAME...]

The CMU faces come from the folder FACEPOSE_DATA, or else are downloaded.
"""

import io
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageOps
from scipy.interpolate import PchipInterpolator

import facepose
from facepose.cli import main
from facepose.datasets import draw_head
from facepose.imaging.reading import read_picture
from facepose.lab import EXPERIMENTS, experiment
from facepose.viz.examples import degrees
from facepose.viz.layout import ACCENT, FAINT, LINE, PAPER, column, enlarged, row, text
from facepose.viz.overlay import annotated
from scripts.browser import chromium, running_studio, write_camera_clip

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"

_PERSON = 7
# Yaw, pitch and roll: left, right, up, down, a lean, and back to the start.
_TOUR = [(0, 0, 0), (-50, 0, 0), (50, 0, 0), (0, 34, 0), (0, -38, 0), (0, 0, 24), (0, 0, 0)]
_FRAMES, _MILLISECONDS = 72, 100


def reading() -> list[Image.Image]:
    """`webcam` reads a drawn head as it turns. Every figure in it is the model's own answer."""
    model, frames = facepose.load(), []
    poses = PchipInterpolator(np.linspace(0, _FRAMES, len(_TOUR)), _TOUR)(range(_FRAMES))
    for yaw, pitch, roll in poses:
        picture = read_picture(_lit(draw_head(yaw, pitch, _PERSON, (960, 780), roll=roll)))
        [face] = model.predict(picture)
        photo = Image.fromarray(annotated(picture, [face], 320))
        frames.append(ImageOps.expand(row([photo, _readout(face)], 20), 12, PAPER))
    return frames


def _lit(head: np.ndarray) -> np.ndarray:
    return np.asarray(255 * (head / 255) ** 0.7, np.uint8)


def _readout(face: facepose.Face) -> Image.Image:
    def line(name: str, value: Image.Image) -> Image.Image:
        whole = Image.new("RGB", (200, 22), PAPER)
        whole.paste(text(name, 15, FAINT))
        whole.paste(value, (whole.width - value.width, (20 - value.height) // 2))
        return whole

    def bar(score: float) -> Image.Image:
        whole = Image.new("RGB", (128, 10), LINE)
        whole.paste(ACCENT, (0, 0, round(whole.width * score), whole.height))
        return whole

    angles = zip(facepose.Pose._fields, face.pose or (), strict=True)
    seen = row([text("30×32 input", 15, FAINT), enlarged(face.window, 2)], 42, 0.5)
    parts = (
        [line(name, bar(score)) for name, score in face.scores.items()],
        [line(name, text(degrees([angle or 0]), 15)) for name, angle in angles],
    )
    return column([seen, *(column(lines, 0) for lines in parts)], 13)


def studio() -> Image.Image:
    with TemporaryDirectory() as folder, running_studio() as address:
        head = _lit(draw_head(-38, 0, _PERSON, (640, 480)))
        with chromium(write_camera_clip(Path(folder, "a.y4m"), [head] * 2, 30)) as browser:
            page = browser.new_context(permissions=["camera"]).new_page()
            page.goto(address)
            page.select_option("#model", label="classic")
            page.wait_for_selector("#lit canvas")
            page.wait_for_timeout(4000)
            page.evaluate("camera.options[0].text = 'A drawn (synthetic) head'")
            return Image.open(io.BytesIO(page.screenshot()))


def weights(model: str) -> Image.Image:
    return facepose.draw_weights(facepose.load(model))


def trained() -> Image.Image:
    public = os.environ.get("FACEPOSE_DATA")
    return facepose.draw_weights(facepose.train(Path(public, "cmu/faces") if public else "cmu"))


def track_report() -> Image.Image:
    """Two drawn heads turn to each other. One nods, and the other shakes."""

    def frame(time: float) -> np.ndarray:
        turn = float(np.interp(time, [1.5, 2, 7, 7.5], [0, 62, 62, 0]))
        nod, shake = (np.sin(10 * (time - t)) * (t < time < t + 1.9) for t in (3, 8.5))
        first = draw_head(-turn, 10 * nod - 4, _PERSON, (240, 180))
        return np.hstack([first, draw_head(turn + 14 * shake, -4, 2, (240, 180))])

    with TemporaryDirectory() as folder:
        clip = write_camera_clip(Path(folder, "talk.y4m"), [frame(n / 25) for n in range(290)], 25)
        main(["track", str(clip), "--summary", "--report", f"{folder}/report.html"])
        with chromium(clip) as browser:
            page = browser.new_page(viewport={"width": 1000, "height": 400})
            page.goto(Path(folder, "report.html").as_uri())
            return Image.open(io.BytesIO(page.screenshot(full_page=True)))


def explanation() -> Image.Image:
    head = _lit(draw_head(-45, 0, _PERSON, (400, 375)))
    return facepose.explain(facepose.load(), head).draw()


def lab(name: str) -> Image.Image:
    drawn = io.BytesIO()
    experiment(name).run().figure.savefig(drawn, dpi=80)
    return Image.open(drawn)


STILLS: dict[str, Callable[[], Image.Image]] = {
    "weights": partial(weights, "textbook"),
    "trained": trained,
    "track-report": track_report,
    "classic": partial(weights, "classic"),
    "portraits": partial(weights, "webcam"),
    "explain": explanation,
    "studio": studio,
    **{name: partial(lab, name) for name in EXPERIMENTS},
}


def save_reading(path: Path) -> None:
    frames = reading()
    palette = column(frames[::12]).quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=4)
    first, *rest = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in frames)
    first.save(path, save_all=True, append_images=rest, duration=_MILLISECONDS, loop=0)


if __name__ == "__main__":
    for name in sys.argv[1:] or ["reading", *STILLS]:
        if name == "reading":
            save_reading(FOLDER / "reading.gif")
        else:
            still = STILLS[name]().convert("RGB")
            small = still.quantize(255) if name in EXPERIMENTS else still
            small.save(FOLDER / f"{name}.png", optimize=True)
