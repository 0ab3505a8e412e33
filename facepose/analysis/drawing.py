"""A frame with each person's box, number and direction."""

from collections.abc import Sequence

from facepose.analysis.rows import Row
from facepose.imaging.reading import Pixels
from facepose.viz.layout import Colour
from facepose.viz.overlay import draw_face, draw_words, lean, nose

_COLOURS: tuple[Colour, ...] = (
    *((0, 130, 120), (200, 85, 0), (0, 114, 178)),
    *((176, 70, 140), (130, 110, 0), (100, 80, 190)),
)


def drawn(bgr: Pixels, rows: Sequence[Row], mirrored: bool) -> Pixels:
    canvas, size = bgr.copy(), max(round(max(bgr.shape) / 45), 12)
    for row in rows:
        face, colour = row.face, _COLOURS[(row.person - 1) % len(_COLOURS)][::-1]
        bounds = draw_face(canvas, face.box, nose(face, mirrored), lean(face, mirrored), colour)
        words = f"{row.person}: {row.steady}"
        draw_words(canvas, words, round(face.box.x), round(bounds.y - 1.3 * size), size, colour)
    return canvas
