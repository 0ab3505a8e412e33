"""The sheet that shows why a picture got its answer."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from facepose.errors import FaceposeError
from facepose.evaluation.evidence import evidence_for, hidden_units, network_input
from facepose.imaging.reading import PictureSource, Pixels, read_picture
from facepose.inference.framing import SHORTER_SIDE
from facepose.inference.model import Model
from facepose.nn import Array
from facepose.results import Face
from facepose.viz.layout import ACCENT, WARNING, column, enlarged, headed, page, row, text
from facepose.viz.overlay import annotated


@dataclass(frozen=True, eq=False)
class Explanation:
    """`evidence` (30, 32) is positive where a pixel speaks for the answer, negative against."""

    face: Face
    picture: Pixels  # annotated, RGB
    inputs: Array
    evidence: Array
    hidden: Array

    def draw(self) -> Image.Image:
        face = self.face
        return explanation_sheet(
            self.picture, face.window, self.inputs, self.evidence, self.hidden, face.scores
        )

    def _repr_png_(self) -> bytes | None:
        return self.draw()._repr_png_()


def explain(
    model: Model, picture: PictureSource, *, mirrored: bool = False, anyway: bool = False
) -> Explanation:
    """Explain the answer for the largest face."""
    read = read_picture(picture, shorter_side=SHORTER_SIDE)
    faces = model.predict(read, mirrored=mirrored, anyway=anyway)
    if not faces:
        raise NoFaceError("no face found, so there is nothing to explain")
    face = faces[0]
    shown = annotated(read, [face], longest_side=480, mirrored=mirrored)
    evidence = evidence_for(model, face.window, model.classes.index(face.direction))
    return Explanation(face, shown, network_input(model, face), evidence, hidden_units(model, face))


class NoFaceError(FaceposeError):
    pass


def stretched(values: Array) -> Pixels:
    """Values from 0 to 1 as they are, and signed ones around mid-grey."""
    if values.min() < 0:
        values = 0.5 + values / 5
    return np.rint(255 * np.clip(values, 0, 1)).astype(np.uint8)


def lamp_levels(hidden: Array) -> Array:
    """Hidden outputs as brightnesses from 0 to 1."""
    return np.asarray(np.clip(hidden / max(hidden.max(), 1), 0, 1), float)


def evidence_map(window: Pixels, evidence: Array) -> Pixels:
    """The window tinted green where it speaks for the answer, and red where against."""
    strength = (evidence / (np.abs(evidence).max() or 1))[..., None]
    tint = np.where(strength > 0, ACCENT, WARNING)
    faded = 70 + 0.7 * window[..., None]
    mixed: Pixels = np.rint(faded + np.abs(strength) ** 0.7 * (tint - faded)).astype(np.uint8)
    return mixed


def explanation_sheet(
    picture: Pixels,
    window: Pixels,
    inputs: Array,
    evidence: Array,
    hidden: Array,
    scores: dict[str, float],
) -> Image.Image:
    answer = max(scores, key=scores.__getitem__)
    photo = Image.fromarray(picture)
    photo.thumbnail((480, 300))
    top = [
        headed("Picture", photo),
        headed("The 30×32 input", enlarged(stretched(inputs), 10)),
        headed("Evidence: green for, red against", enlarged(evidence_map(window, evidence), 10)),
    ]
    bars = [
        row([text(name[:40]), _bar(score, name == answer)], 10, 0.5)
        for name, score in scores.items()
    ]
    bottom = [
        headed("Hidden units: lighter is more active", _lamps(hidden)),
        headed("Outputs", column(bars, 6, 1)),
    ]
    return page(f"Why “{answer}”?", [row(top, 24), row(bottom, 48)])


def _lamps(hidden: Array) -> Image.Image:
    across = min(len(hidden), max(16, math.ceil(math.sqrt(3 * len(hidden)))))
    side = min(max(520 // across, 3), 72)
    lamps = Image.new("RGB", (across * side, math.ceil(len(hidden) / across) * side), "white")
    draw = ImageDraw.Draw(lamps)
    for i, level in enumerate(lamp_levels(hidden)):
        x, y = i % across * side, i // across * side
        draw.ellipse((x, y, x + side * 0.88, y + side * 0.88), (round(255 * level),) * 3, "grey")
    return lamps


def _bar(score: float, chosen: bool) -> Image.Image:
    bar = Image.new("RGB", (300, 22), (232, 234, 238))
    bar.paste(ACCENT if chosen else (150, 156, 166), (0, 0, round(300 * score), 22))
    return row([bar, text(f"{score:.2f}", 16)], 8, 0.5)
