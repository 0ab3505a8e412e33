"""Putting pictures and words side by side."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from facepose.viz.lettering import legible

Colour = tuple[int, int, int]

PAPER: Colour = (255, 255, 255)
INK: Colour = (28, 32, 40)
FAINT: Colour = (105, 112, 124)
ACCENT: Colour = (0, 150, 136)
WARNING: Colour = (214, 80, 50)
LINE: Colour = (232, 234, 238)
# Distinct to colour-blind eyes, and dark enough for words. Left, straight, right, up, down first.
_CLASS_COLOURS = ((0, 114, 178), (70, 78, 92), (213, 94, 0), (0, 140, 100), (176, 70, 140))


def class_colour(name: str, classes: Sequence[str]) -> Colour:
    if name not in classes:
        return FAINT
    return _CLASS_COLOURS[classes.index(name) % len(_CLASS_COLOURS)]


def text(
    words: str, size: int = 18, colour: Colour = INK, paper: Colour = PAPER, width: int = 1400
) -> Image.Image:
    """One line, cut short if it would be over `width` pixels wide."""
    words, font = legible(" ".join(words.split())[:200], size)
    while len(words) > 1 and font.getlength(words) + 2 > width:
        words = words[:-2] + "…"
    image = Image.new("RGB", (round(font.getlength(words)) + 2, round(size * 1.3)), paper)
    ImageDraw.Draw(image).text((1, 0), words, colour, font)
    return image


def enlarged(pixels: np.ndarray, factor: int, smooth: bool = False) -> Image.Image:
    """Grey or RGB bytes with each pixel as a sharp square, or else `smooth` like a photograph."""
    image = Image.fromarray(pixels)
    way = Image.Resampling.LANCZOS if smooth else Image.Resampling.NEAREST
    return image.resize((image.width * factor, image.height * factor), way).convert("RGB")


def row(parts: Sequence[Image.Image], gap: int = 16, align: float = 0.0) -> Image.Image:
    """Left to right. `align` is 0 for the top, 0.5 for the middle and 1 for the bottom."""
    return _lined_up(parts, gap, align, axis=0)


def column(parts: Sequence[Image.Image], gap: int = 8, align: float = 0.0) -> Image.Image:
    """Top to bottom. `align` is 0 for the left, 0.5 for the middle and 1 for the right."""
    return _lined_up(parts, gap, align, axis=1)


def grid(parts: Sequence[Image.Image], across: int, gap: int = 16) -> Image.Image:
    return column([row(parts[i : i + across], gap) for i in range(0, len(parts), across)], gap)


def headed(heading: str, part: Image.Image, *notes: str) -> Image.Image:
    lines = [text(heading, 18), *(text(note, 14, FAINT) for note in notes)]
    return column([column(lines, 2), part], 10)


def page(title: str, parts: Sequence[Image.Image], *notes: str) -> Image.Image:
    top = column([text(title, 26), *(text(note, 16, FAINT) for note in notes)], 4)
    content = column([top, *parts], 22)
    sheet = Image.new("RGB", (content.width + 56, content.height + 52), PAPER)
    sheet.paste(content, (28, 24))
    return sheet


def _lined_up(parts: Sequence[Image.Image], gap: int, align: float, axis: int) -> Image.Image:
    length = sum(part.size[axis] + gap for part in parts) - gap
    breadth = max(part.size[1 - axis] for part in parts)
    whole = Image.new("RGB", (breadth, length) if axis else (length, breadth), PAPER)
    along = 0
    for part in parts:
        aside = round((breadth - part.size[1 - axis]) * align)
        whole.paste(part, (aside, along) if axis else (along, aside))
        along += part.size[axis] + gap
    return whole
