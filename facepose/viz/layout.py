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


def text(words: str, size: int = 18, colour: Colour = INK, paper: Colour = PAPER) -> Image.Image:
    words = " ".join(words.split())
    words, font = legible(words if len(words) <= 120 else words[:119] + "…", size)
    image = Image.new("RGB", (round(font.getlength(words)) + 2, round(size * 1.3)), paper)
    ImageDraw.Draw(image).text((1, 0), words, colour, font)
    return image


def enlarged(pixels: np.ndarray, factor: int) -> Image.Image:
    """Grey or RGB bytes with each pixel as a sharp square."""
    image = Image.fromarray(pixels).convert("RGB")
    return image.resize((image.width * factor, image.height * factor), Image.Resampling.NEAREST)


def row(parts: Sequence[Image.Image], gap: int = 16, align: float = 0.0) -> Image.Image:
    """Left to right. `align` is 0 for the top, 0.5 for the middle and 1 for the bottom."""
    return _lined_up(parts, gap, align, axis=0)


def column(parts: Sequence[Image.Image], gap: int = 8, align: float = 0.0) -> Image.Image:
    """Top to bottom. `align` is 0 for the left, 0.5 for the middle and 1 for the right."""
    return _lined_up(parts, gap, align, axis=1)


def grid(parts: Sequence[Image.Image], across: int, gap: int = 16) -> Image.Image:
    return column([row(parts[i : i + across], gap) for i in range(0, len(parts), across)], gap)


def headed(heading: str, part: Image.Image) -> Image.Image:
    return column([text(heading, 17, FAINT), part], 6)


def page(title: str, parts: Sequence[Image.Image]) -> Image.Image:
    content = column([text(title, 26), *parts], 22)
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
