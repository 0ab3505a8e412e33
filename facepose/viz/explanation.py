"""The sheet that shows why a picture got its answer."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from facepose.errors import FaceposeError
from facepose.evaluation.evidence import evidence_for, hidden_units, network_input
from facepose.imaging.reading import PictureSource, Pixels, read_picture
from facepose.inference.framing import SHORTER_SIDE
from facepose.inference.model import Model
from facepose.nn import Array
from facepose.results import Face
from facepose.viz.layout import ACCENT, LINE, WARNING, column, enlarged, headed, page, row, text
from facepose.viz.overlay import annotated

_ZOOM = 10
_MOST_BARS = 12
_DECIDING_ANGLES = {"left": "yaw", "right": "yaw", "up": "pitch", "down": "pitch"}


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
        photo = ImageOps.contain(Image.fromarray(self.picture), (480, 300))
        evidence = Image.fromarray(evidence_map(face.window, self.evidence, _ZOOM))
        top = [
            headed("Picture", photo),
            headed("The 30×32 input", enlarged(stretched(self.inputs), _ZOOM)),
            headed("Evidence: green for, red against", evidence),
        ]
        bottom = [
            headed("Hidden units: lighter is more active", _lamps(self.hidden)),
            headed("Outputs", _bars(face)),
        ]
        return page(f"Why “{face.direction}”?", [row(top, 24), row(bottom, 48)], _question(face))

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


def evidence_map(window: Pixels, evidence: Array, zoom: int = 1) -> Pixels:
    """The window tinted green where it speaks for the answer, and red where against."""
    shown = ImageOps.autocontrast(enlarged(window, zoom, smooth=True))
    spread = Image.fromarray(evidence.astype(np.float32)).resize(shown.size)
    strength = np.asarray(spread)[..., None] / (np.percentile(np.abs(evidence), 99) or 1)
    faded = 50 + 0.78 * np.asarray(shown)
    tint = np.where(strength > 0, ACCENT, WARNING) + 0.7 * (faded - 150)  # The face shows through.
    mixed = faded + np.minimum(np.abs(strength), 1) * (tint - faded)
    return np.asarray(np.rint(mixed).clip(0, 255), np.uint8)


def _question(face: Face) -> str:
    if face.pose and (angle := _DECIDING_ANGLES.get(face.direction)):
        degrees = f"{getattr(face.pose, angle):+.0f}°".replace("-", "−")
        return f"A {angle} of {degrees} decides it. The evidence shows where that angle comes from."
    return "The evidence shows what puts this answer ahead of its nearest rival."


def _lamps(hidden: Array) -> Image.Image:
    across = min(len(hidden), max(16, math.ceil(math.sqrt(3 * len(hidden)))))
    side = 3 * min(max(520 // across, 3), 72)  # drawn large and reduced, for smooth edges
    lamps = Image.new("RGB", (across * side, math.ceil(len(hidden) / across) * side), "white")
    draw = ImageDraw.Draw(lamps)
    for i, level in enumerate(lamp_levels(hidden)):
        x, y = i % across * side, i // across * side
        draw.ellipse((x, y, x + side * 0.88, y + side * 0.88), (round(255 * level),) * 3, "grey", 3)
    return lamps.reduce(3)


def _bars(face: Face) -> Image.Image:
    highest = sorted(face.scores, key=lambda name: -face.scores[name])[:_MOST_BARS]
    lines = []
    for name, score in face.scores.items():
        if name in highest:
            bar = Image.new("RGB", (300, 22), LINE)
            ink = ACCENT if name == face.direction else (150, 156, 166)
            bar.paste(ink, (0, 0, round(bar.width * score), bar.height))
            lines.append(row([text(name, width=300), bar, text(f"{score:.2f}", 16)], 10, 0.5))
    return column(lines, 6, 1)
