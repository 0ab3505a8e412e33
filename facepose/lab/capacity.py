"""What more units and more layers can represent, and what they cost.

One hidden layer can fit any smooth curve, but it needs about one more unit for each bend. A deeper
network with about as many weights often fits as well or better, and takes longer to train. On
faces, the book found that 30 hidden units gain only a point or two of accuracy over 3, with ten
times the weights. Here the gain depends on the seed and is sometimes a loss, because there are too
few faces to train the extra units well.
"""

from time import process_time
from typing import Annotated

import numpy as np

from facepose import nn
from facepose.lab.bench import Result, Setting, accuracy, bars, panels, squared_error
from facepose.lab.heads import Data, Faces

SHAPES = ((1,), (3,), (30,), (7, 7), (5, 5, 5))


def timed(network: nn.Network, training: nn.Training, examples: nn.Examples) -> dict[str, float]:
    start = process_time()
    nn.Trainer(network, training).fit(examples)
    return {"weights": network.weights.size, "seconds": process_time() - start}


def run(
    seed: int = 0,
    bends: Annotated[int, Setting("the peaks and troughs of the curve", 1, 20)] = 8,
    data: Data = None,
) -> Result:
    faces = Faces(data, seed)
    figure, axes = panels(f"More units and more layers\n({faces.words})", 2, 2, 5.2)
    x = np.linspace(-3, 3, 200)[:, None]
    curve = nn.FixedExamples(x, np.sin(x * bends * np.pi / 6))
    axes[0].plot(x, curve.targets, "0.8", linewidth=6, label="target")
    on_curve = {}
    for shape in SHAPES:
        hidden = [nn.Dense(units, "tanh") for units in shape]
        network = nn.Network.initialised((1,), [*hidden, nn.Dense(1, "linear")], seed)
        training = nn.Training(4000, None, optimiser=nn.Adam(0.04), schedule=nn.one_cycle)
        name = ",".join(map(str, shape))
        on_curve[name] = timed(network, training, curve) | {"error": squared_error(network, curve)}
        axes[0].plot(x, network(x), linewidth=1, label=name)
    axes[0].set(title="A curve, by hidden units in each layer", xlabel="x", ylim=(-1.3, 2.1))
    axes[0].legend(ncols=3)

    on_faces = {}
    for units in (3, 30):
        layers = [nn.Dense(units, initial_range=0), nn.Dense(len(faces.classes))]
        network = nn.Network.initialised((30, 32, 1), layers, seed)
        cost = timed(network, nn.Training(optimiser=nn.GradientDescent(0.3, 0.3)), faces.train)
        on_faces[f"{units} units"] = cost | {"test_accuracy": accuracy(network, faces.test)}

    errors = {f"{name} ({v['weights']} weights)": v["error"] for name, v in on_curve.items()}
    bars(axes[1], errors, "Error on the curve", "squared error", "{:.4f}")
    for ax, key, title in ((axes[2], "test_accuracy", "Faces"), (axes[3], "seconds", "Training")):
        bars(ax, {name: v[key] for name, v in on_faces.items()}, title, key.replace("_", " "))
    return Result(figure, {"curve": on_curve, "faces": on_faces, "data": faces.words})
