"""The learning curve."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing
from facepose.inference.model import Model
from facepose.viz.files import SUFFIXES, save_picture

_BLOCKS = "▁▂▃▄▅▆▇█"


def sparkline(values: Sequence[float], width: int = 40) -> str:
    """A curve in one line of text."""
    count = min(width, len(values))
    shown = [values[i * (len(values) - 1) // max(count - 1, 1)] for i in range(count)]
    top = max(shown) or 1
    return "".join(_BLOCKS[round(value / top * (len(_BLOCKS) - 1))] for value in shown)


def save_curve(model: Model, path: PathLike) -> None:
    """Draw how training went or, for a name that ends in .csv, write it as a table."""
    if Path(path).suffix.lower() != ".csv":
        return save_picture(learning_curve(model), path)
    scores = _scores(model)
    rows = zip(model.history, *scores.values(), strict=True)
    with (
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        table = csv.writer(file, lineterminator="\n")
        # The unit comes first, so that no name can start a spreadsheet's formula.
        table.writerow(["epoch", "training error", *(f"{_unit(model)}: {name}" for name in scores)])
        table.writerows(
            [epoch.number, *(f"{value:.6g}" for value in (epoch.error, *values))]
            for epoch, *values in rows
        )
    return None


def check_curve_name(path: PathLike) -> None:
    if Path(path).suffix.lower() not in (*SUFFIXES, ".csv"):
        raise FaceposeError(f"{path}: a curve's name must end in .csv or {' '.join(SUFFIXES)}")


def learning_curve(model: Model) -> Image.Image:
    """The training error by epoch, above the score of each data set that was watched."""
    from matplotlib.figure import Figure

    scores, epochs = _scores(model), [epoch.number for epoch in model.history]
    figure = Figure(figsize=(7, 6 if scores else 4), layout="constrained")
    top, *below = figure.subplots(1 + bool(scores), sharex=True, squeeze=False)[:, 0]
    top.plot(epochs, [epoch.error for epoch in model.history], color="0.3")
    top.set(ylabel="training error", ylim=(0, None), title="Learning curve")
    for axes in below:
        lines = [axes.plot(epochs, values)[0] for values in scores.values()]
        names = [Path(name).name.replace("$", r"\$") or name for name in scores]
        axes.legend(lines, names if len(set(names)) == len(names) else list(scores))
        axes.set(ylabel=_unit(model))
        axes.grid(alpha=0.3)
    figure.axes[-1].set(xlabel="epoch")
    drawn = io.BytesIO()
    figure.savefig(drawn, format="png", dpi=130)
    return Image.open(drawn).convert("RGB")


def _scores(model: Model) -> dict[str, list[float]]:
    """For the validation data and each watched set, by epoch, in `_unit`s."""
    validation = [e.validation_error for e in model.history if e.validation_error is not None]
    shortfalls = ({"validation": validation} if validation else {}) | model.watched
    return {
        name: [value if model.head.boundaries else 1 - value for value in values]
        for name, values in shortfalls.items()
    }


def _unit(model: Model) -> str:
    return "error in degrees" if model.head.boundaries else "accuracy"
