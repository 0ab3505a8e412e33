"""scikit-learn's MLP, in float32."""

import pickle
import sys
import warnings
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from scripts.benchmark import tasks
from scripts.benchmark.tasks import Frames, Timing, timed


def _train(hidden: int, batch: int) -> Timing:
    (x, y), epochs = tasks.examples(1024), tasks.epochs_for(batch)
    network = MLPClassifier(
        (hidden,),
        "logistic",
        solver="sgd",
        alpha=0,
        batch_size=batch,
        learning_rate_init=tasks.RATE,
        momentum=tasks.MOMENTUM,
        nesterovs_momentum=False,
        max_iter=epochs,
        n_iter_no_change=epochs,
    )
    with threadpool_limits(tasks.THREADS):
        return timed(lambda: network.fit(x, y), epochs * len(x))


def dense() -> dict[str, Timing]:
    return {
        f"{hidden} units, batch {batch}": _train(hidden, batch) for hidden, batch in tasks.DENSE
    }


def read_list(listing: Path) -> tuple[Frames, list[str]]:
    names = [Path(line).name for line in listing.read_text().split()]
    paths = [listing.parents[1] / "faces" / name.split("_")[0] / name for name in names]
    pixels = np.array([np.asarray(Image.open(path)).ravel() for path in paths], np.float32)
    return pixels / 255 - 0.5, [name.split("_")[1] for name in names]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1] == "train":
        model = MLPClassifier((30,), batch_size=32, max_iter=40, random_state=0)
        Path(sys.argv[3]).write_bytes(pickle.dumps(model.fit(*read_list(Path(sys.argv[2])))))
    else:
        tasks.answer(dense=dense)
