"""The perceptron rule compared with the delta rule.

If a line can separate the two classes, the perceptron rule finds one and stops. If no line can, it
never settles. The delta rule reaches the least squared error in both cases, though that does not
always give the fewest mistakes. Its error surface is a bowl with one minimum. Gradient descent on
the whole set goes smoothly down it. Stochastic gradient descent, which updates after each example,
wanders a little and ends in nearly the same place.
"""

from typing import Annotated

import numpy as np

from facepose import nn
from facepose.lab.bench import Result, Setting, panels


def two_classes(separable: bool, rng: np.random.Generator) -> nn.FixedExamples:
    points = rng.normal(size=(200, 2)) * [1.4, 0.7]
    side = points @ [0.6, 0.8]
    if separable:
        points, side = points[abs(side) > 0.1], side[abs(side) > 0.1]
    else:
        side += rng.normal(0, 0.8, len(side))
    # Each point has an opposite, so the best bias is zero and the bowl can be drawn in two weights.
    points, labels = points[:30], np.sign(side[:30, None])
    return nn.FixedExamples([*points, *-points], [*labels, *-labels])


def paths(data: nn.FixedExamples, epochs: int, rate: float, seed: int) -> dict[str, nn.Array]:
    """Each rule's (w1, w2, bias) at the start and after every epoch."""
    seen: dict[str, list[nn.Array]] = {}

    def record(rule: str) -> nn.single_units.Watch:
        seen[rule] = [np.zeros(3, np.float32)]
        return lambda unit: seen[rule].append(unit.weights.copy())

    nn.perceptron_rule(data, epochs, rate, seed, record("perceptron"))
    nn.delta_rule(data, epochs, rate, None, seed, record("delta_whole"))
    nn.delta_rule(data, epochs, rate / 20, 1, seed, record("delta_by_example"))
    return {rule: np.array(path) for rule, path in seen.items()}


def run(
    seed: int = 0,
    epochs: Annotated[int, Setting("passes over the examples", 1, 2000)] = 80,
    rate: Annotated[float, Setting("the learning rate", 0.001, 0.5)] = 0.2,
) -> Result:
    rng, measured = np.random.default_rng(seed), {}
    figure, axes = panels("The perceptron rule against the delta rule", 2, 3)
    for kind, (plane, curve, bowl) in (("separable", axes[:3]), ("inseparable", axes[3:])):
        data = two_classes(kind == "separable", rng)
        x, t = np.c_[data.inputs, np.ones(len(data))], data.targets
        least_squares = np.linalg.lstsq(x, t)[0].ravel()
        converged = nn.perceptron_rule(data, epochs, rate, seed).converged
        figures: dict[str, float] = {"perceptron_converged": converged}
        measured[kind] = figures

        plane.scatter(*data.inputs.T, c=t, cmap="coolwarm", s=18)
        plane.set(title=f"{kind.capitalize()} data", xlabel="$x_1$", ylabel="$x_2$")
        plane.set(xlim=(-3.5, 3.5), ylim=(-2.5, 2.5))
        w = np.stack([*np.meshgrid(*[np.linspace(-0.3, 1.1, 40)] * 2), np.zeros((40, 40))], -1)
        bowl.contour(w[..., 0], w[..., 1], ((w @ x.T - t.T) ** 2).mean(-1), 20, colors="0.8")
        bowl.plot(*least_squares[:2], "k+", markersize=14, label="least squares")
        for i, (rule, path) in enumerate(paths(data, epochs, rate, seed).items()):
            mistakes = ((x @ path.T > 0) != (t > 0)).sum(axis=0)
            figures[f"{rule}_mistakes"] = int(mistakes[-1])
            style = {"color": f"C{i}", "label": rule.replace("_", " ")}
            ends = np.array([-4, 4])
            plane.plot(ends, -(path[-1, 0] * ends + path[-1, 2]) / (path[-1, 1] or 1e-9), **style)
            curve.plot(mistakes, **style)
            if rule != "perceptron":
                bowl.plot(*path[:, :2].T, ".-", markersize=4, linewidth=1, **style)
                figures[f"{rule}_from_minimum"] = float(np.linalg.norm(path[-1] - least_squares))
        curve.set(title="Mistakes", xlabel="epoch", ylabel=f"wrong, of {len(data)}")
        bowl.set(title="The error surface", xlabel="$w_1$", ylabel="$w_2$", aspect="equal")
        curve.legend()
        bowl.legend(fontsize=8)
    return Result(figure, measured)
