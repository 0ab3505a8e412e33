"""The learning curve."""

import io
from collections.abc import Sequence

from PIL import Image

from facepose.nn import Epoch

_BLOCKS = "▁▂▃▄▅▆▇█"


def sparkline(values: Sequence[float], width: int = 40) -> str:
    """A curve in one line of text."""
    count = min(width, len(values))
    shown = [values[i * (len(values) - 1) // max(count - 1, 1)] for i in range(count)]
    top = max(shown) or 1
    return "".join(_BLOCKS[round(value / top * (len(_BLOCKS) - 1))] for value in shown)


def learning_curve(history: Sequence[Epoch]) -> Image.Image:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    epochs = [epoch.number for epoch in history]
    axes.plot(epochs, [epoch.error for epoch in history], label="training error")
    if checked := [e.validation_error for e in history if e.validation_error is not None]:
        axes.plot(epochs, checked, label="share of validation pictures wrong")
    axes.set(xlabel="epoch", ylim=(0, None), title="Learning curve")
    axes.legend()
    drawn = io.BytesIO()
    figure.savefig(drawn, format="png", dpi=130)
    return Image.open(drawn).convert("RGB")
