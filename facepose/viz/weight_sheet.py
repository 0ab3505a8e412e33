"""Weights as grey pictures: dark is negative, light is positive, and mid-grey is zero."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from facepose.imaging.reading import Pixels
from facepose.nn import Array
from facepose.viz.layout import FAINT, column, enlarged, grid, headed, page, row, text
from facepose.viz.lettering import font

_WIDTH = 1200


class Panel(NamedTuple):
    heading: str
    images: Array  # (units, rows, columns)
    deeper: Sequence[Array] = ()  # each (units, channels, size, size)
    strips: dict[str, Array] | None = None  # an output's bias, then its weights


class Scale(NamedTuple):
    """`limit` is drawn white. Weights well under `knee` are in proportion, larger ones squeezed."""

    limit: float
    knee: float

    @classmethod
    def fitting(cls, images: Array, others: Sequence[Array] = ()) -> "Scale":
        limit = max(float(np.abs(values).max()) for values in (images, *others)) or 1.0
        return cls(limit, max(float(np.percentile(np.abs(images), 70)), limit / 200))

    def shades(self, weights: Array) -> Pixels:
        level = np.arcsinh(weights / self.knee) / math.asinh(self.limit / self.knee)
        return np.asarray(np.rint(127.5 + 127.5 * np.clip(level, -1, 1)), np.uint8)

    def weight(self, level: float) -> float:
        """The weight that is drawn at `level`, from -1 (black) to 1 (white)."""
        return self.knee * math.sinh(level * math.asinh(self.limit / self.knee))


def common_scale(panels: Sequence[Panel]) -> Scale:
    others = [p.images for p in panels] + [s for p in panels for s in (p.strips or {}).values()]
    return Scale.fitting(panels[-1].images, others)


def weight_sheet(title: str, panels: Sequence[Panel], scale: Scale) -> Image.Image:
    return page(title, [*(_draw_panel(panel, scale) for panel in panels), _legend(scale)])


def _draw_panel(panel: Panel, scale: Scale) -> Image.Image:
    parts = [text(panel.heading, 21)] if panel.heading else []
    units = _units(panel.images, scale)
    strips = [_strips(panel.strips, scale)] if panel.strips else []
    if strips and units.width + strips[0].width < _WIDTH + 100:
        units, strips = row([units, *strips], 40), []
    parts.append(units)
    if panel.deeper:
        parts.append(row([_filters(n, f, scale) for n, f in enumerate(panel.deeper, 2)], 24))
    return column([*parts, *strips], 14)


def _units(images: Array, scale: Scale) -> Image.Image:
    count, rows, columns = images.shape
    if filters := max(rows, columns) < 16:
        across, factor = 16, 64 // columns
    else:
        across = count if count <= 6 else math.ceil(math.sqrt(2 * count))
        factor = min(max(_WIDTH // (across * (columns + 1)), 2), 8)
    tiles = [enlarged(shades, factor) for shades in scale.shades(images)]
    if not filters:
        size = 17 if factor > 4 else 12
        tiles = [column([t, text(str(n), size)], 1, 0.5) for n, t in enumerate(tiles, 1)]
    what = (
        "Layer 1: each filter's weights" if filters else "Hidden units: the weight from each pixel"
    )
    return headed(what, grid(tiles, across, 8 if filters else factor + 4))


def _filters(number: int, filters: Array, scale: Scale) -> Image.Image:
    """One row of small filters for each input channel, one column for each unit."""
    spaced = np.pad(scale.shades(filters), ((0, 0), (0, 0), (0, 1), (0, 1)), constant_values=128)
    units, channels, size, _ = spaced.shape
    mosaic = spaced.transpose(1, 2, 0, 3).reshape(channels * size, units * size)
    return headed(f"Layer {number}: {channels} → {units}", enlarged(mosaic, 2 if units < 40 else 1))


def _strips(strips: dict[str, Array], scale: Scale) -> Image.Image:
    count = len(next(iter(strips.values())))
    wide = min(max((_WIDTH - 120) // count, 4), 54)
    high = min(max(wide, 24), 48)
    lines = []
    for name, weights in strips.items():
        shades = scale.shades(weights)
        cells = Image.fromarray(shades[None]).resize((wide * count, high), Image.Resampling.NEAREST)
        strip = cells.convert("RGB")
        draw = ImageDraw.Draw(strip)
        for i, (weight, shade) in enumerate(zip(weights, shades, strict=True) if wide > 40 else ()):
            ink = "black" if shade > 127 else "white"
            draw.text(((i + 0.5) * wide, high / 2), f"{weight:z.1f}", ink, font(14), "mm")
        draw.line([(wide - 1, 0), (wide - 1, high)], "white", 2)
        draw.rectangle((0, 0, strip.width - 1, high - 1), outline=FAINT)
        lines.append(row([text(name[:40]), strip], 10, 0.5))
    if wide > 24:
        marks = Image.new("RGB", (wide * count, 22), "white")
        for i, mark in enumerate(["bias", *map(str, range(1, count))]):
            ImageDraw.Draw(marks).text(((i + 0.5) * wide, 11), mark, FAINT, font(14), "mm")
        lines.append(marks)
    return headed("Outputs: bias, then each hidden unit", column(lines, 8 if wide > 24 else 4, 1))


def _legend(scale: Scale) -> Image.Image:
    legend = Image.new("RGB", (620, 42), "white")
    legend.paste(Image.linear_gradient("L").rotate(90).resize((540, 16)), (30, 0))
    draw = ImageDraw.Draw(legend)
    draw.rectangle((30, 0, 569, 15), outline=FAINT)
    for level in (-1, -0.5, 0, 0.5, 1):
        label = f"{scale.weight(level):+.2g}".replace("-", "−") if level else "0"
        draw.text((300 + 270 * level, 22), label, FAINT, font(14), "mt")
    return row([text("Weight", 15, FAINT), legend], 0)
