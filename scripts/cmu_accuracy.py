"""The recipes' accuracy on the CMU faces, over three seeds: python -m scripts.cmu_accuracy DATA"""

import sys
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from time import process_time

import facepose

SEEDS = (0, 1, 2)


def rows(cmu: Path) -> dict[str, Callable[[int], facepose.Evaluation]]:
    everyone = facepose.load_dataset(cmu / "faces")
    train, test1, test2 = (
        facepose.load_dataset(cmu / "trainset" / f"all_{name}.list")
        for name in ("train", "test1", "test2")
    )

    def on_the_lists(recipe: str, seed: int) -> facepose.Evaluation:
        model = facepose.train(train, recipe, framing="picture", seed=seed)
        return facepose.evaluate(model, test1, test2)

    return {
        "textbook, lists": lambda seed: facepose.evaluate(
            facepose.train(train, "textbook", validate=test1, seed=seed), test2
        ),
        "standard, lists": lambda seed: on_the_lists("standard", seed),
        "convolutional, lists": lambda seed: on_the_lists("convolutional", seed),
        "textbook, folds": lambda seed: facepose.crossvalidate(everyone, "textbook", seed=seed),
        "convolutional, folds": lambda seed: facepose.crossvalidate(
            everyone, "convolutional", framing="picture", seed=seed
        ),
        "standard on the face, folds": lambda seed: facepose.crossvalidate(
            everyone, "standard", seed=seed
        ),
        "from webcam, folds": lambda seed: facepose.crossvalidate(
            everyone, start="webcam", seed=seed
        ),
    }


if __name__ == "__main__":
    for name, score in rows(Path(sys.argv[1], "cmu")).items():
        if sys.argv[2:] and not any(word in name for word in sys.argv[2:]):
            continue
        start, runs = process_time(), [score(seed) for seed in SEEDS]
        seconds = (process_time() - start) / len(runs)
        each = ", ".join(f"{run.accuracy:.1%}" for run in runs)
        mean = fmean(run.accuracy for run in runs)
        print(f"{name}: {mean:.2%} ({each}), {seconds:.1f} s each. {runs[0].who}", flush=True)
