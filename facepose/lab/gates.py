"""Logic gates: what one perceptron can represent, and what needs a hidden layer.

A perceptron divides its inputs with one straight line. That is enough for AND, OR and NOT. No line
separates the true cases of XOR from the false ones, so the perceptron rule never converges on it,
but a network with a hidden layer learns it. Any Boolean function can also be built without
training: each hidden unit recognises one true row of the truth table, and the output unit is their
OR. A single unit can represent only 104 of the 256 functions of three inputs.
"""

from itertools import product
from typing import Annotated

import numpy as np

from facepose import nn
from facepose.errors import FaceposeError
from facepose.lab.bench import Result, Setting, panels, regions

GATES = {"AND": "0001", "OR": "0111", "NOT": "1100", "XOR": "0110"}


def signs(table: str) -> nn.Array:
    """True is +1 and false is −1."""
    return np.array([[1.0 if digit == "1" else -1.0] for digit in table])


def truth(table: str) -> nn.FixedExamples:
    rows = product([-1, 1], repeat=len(table).bit_length() - 1)
    return nn.FixedExamples(list(rows), signs(table))


def built_from(table: str) -> nn.Network:
    examples = truth(table)
    true_rows = examples.inputs[examples.targets[:, 0] > 0]
    count, inputs = true_rows.shape
    network = nn.Network((inputs,), [nn.Threshold(max(count, 1)), nn.Threshold(1)])
    (w, bias), (w_out, bias_out) = network.parameters
    w[:, :count], bias[:] = true_rows.T, 1 - inputs  # on only if every input matches its row
    w_out[:count], bias_out[:] = 1, count - 1  # on if any hidden unit is
    return network


def right(network: nn.Network, table: str) -> float:
    return float(np.mean(np.sign(network(truth(table).inputs)) == signs(table)))


def run(
    seed: int = 0,
    table: Annotated[str, Setting("the output column of a truth table to build")] = "01101001",
) -> Result:
    if set(table) - {"0", "1"} or len(table) not in (2, 4, 8, 16, 32):
        raise FaceposeError(f"the table must be 2, 4, 8, 16 or 32 zeros and ones, not {table!r}")
    units = {name: nn.perceptron_rule(truth(gate), seed=seed) for name, gate in GATES.items()}

    xor = nn.Network.initialised((2,), [nn.Dense(6, "tanh"), nn.Dense(1, "tanh")], seed)
    training = nn.Training(400, None, optimiser=nn.GradientDescent(0.3, momentum=0.9))
    nn.Trainer(xor, training).fit(truth(GATES["XOR"]))

    # A layer of 256 perceptrons, each with a function of its own to learn.
    every = [f"{number:08b}" for number in range(256)]
    everything = nn.FixedExamples(truth(every[0]).inputs, np.hstack([signs(t) for t in every]))
    learned = nn.perceptron_rule(everything, seed=seed).network(everything.inputs)

    figure, axes = panels("Logic gates: red is true, blue is false", 2, 3, width=3.5)
    shown = [(f"{name}: one unit", unit.network, GATES[name]) for name, unit in units.items()]
    for ax, (title, network, gate) in zip(
        axes, [*shown, ("XOR: a hidden layer", xor, GATES["XOR"])], strict=False
    ):
        regions(ax, lambda points, n=network: n(points) > 0, 2, vmin=0, vmax=1)  # type: ignore[misc]
        ax.scatter(*truth(gate).inputs.T, c=signs(gate), cmap="coolwarm", s=140, edgecolors="k")
        ax.set(title=f"{title}, {right(network, gate):.0%} right", xlabel="$x_1$", ylabel="$x_2$")
    built = built_from(table)
    activity = np.hstack(built.forward(truth(table).inputs)[0])
    axes[5].imshow(activity, cmap="coolwarm", vmin=-1, vmax=1, alpha=0.7, aspect="auto")
    axes[5].axvline(activity.shape[1] - 1.5, color="white", linewidth=4)
    axes[5].set(title="Built from its table", ylabel="row of the table", xticks=[])
    axes[5].set_xlabel("each hidden unit, then the output")

    return Result(
        figure,
        {
            "converged": {name: unit.converged for name, unit in units.items()},
            "one_unit_accuracy": {name: right(units[name].network, GATES[name]) for name in GATES},
            "xor_network_accuracy": right(xor, GATES["XOR"]),
            "built_table_accuracy": right(built, table),
            "functions_of_three_inputs": {
                "learned_by_one_unit": int((learned == everything.targets).all(axis=0).sum()),
                "built_as_networks": sum(right(built_from(t), t) == 1 for t in every),
            },
        },
    )
