"""Weights as grey pictures: dark is negative, light is positive, and mid-grey is zero."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from facepose.imaging.reading import Pixels
from facepose.nn import Array
from facepose.viz.layout import FAINT, LINE, Colour, column, enlarged, grid, headed, row, text
from facepose.viz.lettering import font

WIDTH = 1120
_NUMBERED = 36  # pixels; a narrower cell has no room for its number


class Mark(NamedTuple):
    """What stands under a unit's picture. `share`, from 0 to 1, is the length of its bar."""

    unit: int
    words: str
    colour: Colour
    share: float


class Scale(NamedTuple):
    """`limit` is drawn white. Weights well under `knee` are in proportion, larger ones squeezed."""

    limit: float
    knee: float

    @classmethod
    def fitting(cls, weights: Array) -> "Scale":
        limit = float(np.abs(weights).max()) or 1.0
        return cls(limit, max(float(np.percentile(np.abs(weights), 90)), limit / 200))

    def shades(self, weights: Array) -> Pixels:
        level = np.arcsinh(weights / self.knee) / math.asinh(self.limit / self.knee)
        return np.asarray(np.rint(127.5 + 127.5 * np.clip(level, -1, 1)), np.uint8)

    def weight(self, level: float) -> float:
        """The weight that is drawn at `level`, from -1 (black) to 1 (white)."""
        return self.knee * math.sinh(level * math.asinh(self.limit / self.knee))


def marked_tiles(images: Pixels, marks: Sequence[Mark], smooth: bool = False) -> Image.Image:
    """The images (units, rows, columns) of the units in `marks`, in that order."""
    count, columns = len(marks), images.shape[2]
    rows = math.ceil(count / max(8, math.sqrt(2 * count)))
    across = math.ceil(count / rows)
    factor = min(max(round(WIDTH / (across * (columns + 3))), 2), 256 // columns)
    tiles = [_marked(enlarged(images[mark.unit], factor, smooth), mark) for mark in marks]
    return grid(tiles, across, max(tiles[0].width // 10, 6))


def _marked(image: Image.Image, mark: Mark) -> Image.Image:
    size = min(max(image.width // 8, 11), 18)
    bar = Image.new("RGB", (image.width, size // 3), LINE)
    bar.paste(mark.colour, (0, 0, round(image.width * mark.share), bar.height))
    number = text(str(mark.unit + 1), size - 2, FAINT)
    words = text(mark.words, size, mark.colour, width=image.width - number.width)
    gap = image.width - words.width - number.width
    return column([image, bar, row([words, number], gap, 0.7)], 2)


def filter_tiles(filters: Array, scale: Scale) -> Image.Image:
    """(units, rows, columns), each too small or too thin to be a picture of a face."""
    factor = min(max(256 // filters.shape[2], 1), 12)
    tiles = [enlarged(shades, factor) for shades in scale.shades(filters)]
    return grid(tiles, max(WIDTH // (tiles[0].width + 8), 1), 8)


def filter_mosaic(number: int, filters: Array, scale: Scale) -> Image.Image:
    """One row of small filters for each input channel, one column for each unit."""
    spaced = np.pad(scale.shades(filters), ((0, 0), (0, 0), (0, 1), (0, 1)), constant_values=128)
    units, channels, size, _ = spaced.shape
    mosaic = spaced.transpose(1, 2, 0, 3).reshape(channels * size, units * size)
    return headed(f"Layer {number}: {channels} → {units}", enlarged(mosaic, 2 if units < 40 else 1))


def output_strips(strips: dict[str, Array], order: Sequence[int], scale: Scale) -> Image.Image:
    """Each output's bias, then its weights from the hidden units in `order`."""
    strips = {name: weights[[0, *np.add(order, 1)]] for name, weights in strips.items()}
    count = 1 + len(order)
    wide = min(max((WIDTH - 120) // count, 4), 54)
    high = min(max(wide, 24), 48)
    lines, digits = [], 1 + (scale.limit < 1)
    for name, weights in strips.items():
        shades = scale.shades(weights)
        cells = Image.fromarray(shades[None]).resize((wide * count, high), Image.Resampling.NEAREST)
        strip = cells.convert("RGB")
        draw = ImageDraw.Draw(strip)
        for i, (weight, shade) in enumerate(
            zip(weights, shades, strict=True) if wide > _NUMBERED else ()
        ):
            ink = "black" if shade > 127 else "white"
            draw.text(
                ((i + 0.5) * wide, high / 2),
                _signed(weight, digits),
                ink,
                font(wide // 4 + 1),
                "mm",
            )
        draw.line([(wide - 1, 0), (wide - 1, high)], "white", 2)
        draw.rectangle((0, 0, strip.width - 1, high - 1), outline=FAINT)
        lines.append(row([text(name[:40]), strip], 10, 0.5))
    if wide > 24:
        marks = Image.new("RGB", (wide * count, 22), "white")
        for i, mark in enumerate(["bias", *(str(unit + 1) for unit in order)]):
            ImageDraw.Draw(marks).text(((i + 0.5) * wide, 11), mark, FAINT, font(14), "mm")
        lines.append(marks)
    if wide <= _NUMBERED:
        lines.append(legend(scale))
    note = "The bias, then the weight from each unit."
    return headed("Outputs", column(lines, 4, 1), note)


def legend(scale: Scale) -> Image.Image:
    ramp = Image.new("RGB", (620, 42), "white")
    ramp.paste(Image.linear_gradient("L").rotate(90).resize((540, 16)), (30, 0))
    draw = ImageDraw.Draw(ramp)
    draw.rectangle((30, 0, 569, 15), outline=FAINT)
    for level in (-1, -0.5, 0, 0.5, 1):
        label = f"{scale.weight(level):+.2g}".replace("-", "−") if level else "0"
        draw.text((300 + 270 * level, 22), label, FAINT, font(14), "mt")
    return row([text("Weight", 15, FAINT), ramp], 0)


def _signed(weight: float, digits: int) -> str:
    return f"{weight:z.{digits}f}".replace("-", "−")
