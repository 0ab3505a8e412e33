"""What every experiment uses: its settings, its result, and something to draw on."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from facepose import nn

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Setting(NamedTuple):
    """Marks a parameter of `run` as an option of the command."""

    help: str
    least: float | None = None
    most: float | None = None


class Result(NamedTuple):
    figure: "Figure"
    measured: dict[str, Any]  # plain values, or dictionaries of them


def accuracy(network: nn.Network, examples: nn.FixedExamples) -> float:
    """The share of examples whose highest output is their highest target."""
    return float(np.mean(network(examples.inputs).argmax(1) == examples.targets.argmax(1)))


def squared_error(network: nn.Network, examples: nn.FixedExamples) -> float:
    return nn.squared_error(network(examples.inputs), examples.targets)[0]


def panels(title: str, rows: int, columns: int, width: float = 4.0) -> tuple["Figure", Any]:
    """A figure and its axes in reading order, each `width` inches wide."""
    from matplotlib.figure import Figure

    figure = Figure((width * columns, 3.3 * rows + 0.4), layout="constrained")
    figure.suptitle(title, fontsize=14)
    return figure, figure.subplots(rows, columns, squeeze=False).ravel()


def bars(axes: Any, values: dict[str, float], title: str, label: str, form: str = "{:.3g}") -> None:
    colours = [f"C{i}" for i in range(len(values))]
    drawn = axes.barh([name.replace("_", " ") for name in values], values.values(), color=colours)
    axes.bar_label(drawn, fmt=form, padding=3)
    axes.invert_yaxis()
    axes.margins(x=0.25)
    axes.locator_params(axis="x", nbins=5)
    axes.set(title=title, xlabel=label)


def regions(
    axes: Any, answer: Callable[[nn.Array], ArrayLike], reach: float, **style: object
) -> None:
    """Colour the square from −`reach` to `reach` by the `answer` for each point (n, 2) in it."""
    line = np.linspace(-reach, reach, 200)
    points = np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2)
    answers = np.reshape(answer(points), (200, 200))
    style = {"cmap": "coolwarm", "alpha": 0.3, "interpolation": "nearest", **style}
    axes.imshow(answers, origin="lower", extent=(-reach, reach) * 2, **style)
