"""Train on the CMU faces, then score other people in other places.

python -m scripts.strangers_accuracy PUBLIC
"""

import argparse
import csv
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

import facepose
from facepose import Dataset, Example, Model
from facepose.evaluation.scoring import score
from facepose.inference.framed import Framed, frame_dataset
from scripts.webcam import cases, sources

_RENAMED = {"left": "door", "straight": "screen", "right": "window", "up": "clock"}
_MERGED = {"left": "aside", "straight": "straight", "right": "aside", "up": "up"}
# How each model is made from the CMU faces, and what its classes are called.
MODELS: dict[str, tuple[Callable[[Dataset], Model], dict[str, str]]] = {
    "No options": (facepose.train, {}),
    "Classes renamed, `--poses`": (partial(facepose.train, poses=True), _RENAMED),
    "Left and right merged, `--poses`": (partial(facepose.train, poses=True), _MERGED),
    "Labels shuffled": (lambda data: facepose.train(_shuffled(data)), {}),
    "`--from webcam`": (partial(facepose.train, start="webcam"), {}),
    "`--recipe standard`": (partial(facepose.train, recipe="standard"), {}),
    "`--recipe textbook`": (partial(facepose.train, recipe="textbook"), {}),
    "The shipped `classic`": (lambda _: facepose.load("classic"), {}),
}
_CMU_CLASSES = ("left", "straight", "right", "up")


def webcam_frames(public: Path) -> Iterator[cases.Case]:
    """Every third frame of the clips' labelled stretches."""
    with (public / "videos/timeline.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    for name in dict.fromkeys(row["file"] for row in rows):
        own = [(float(r["start"]), float(r["end"]), r) for r in rows if r["file"] == name]
        with facepose.open_frames(public / "videos" / name, grey=True) as frames:
            for number, (pixels, time) in enumerate(frames):
                for start, end, row in own:
                    if start <= time <= end and number % 3 == 0:
                        yield cases.Case(name, pixels.copy(), row["direction"])


def other_places(public: Path, part: sources.Part = "test") -> list[Dataset]:
    heads = sources.heads(public, part)
    wild = cases.in_the_wild(sources.fairface(public, part), sources.backgrounds(public, part))
    portraits = [cases.as_it_is(head) for head in heads if head.name.startswith("london")]
    outside = [cases.as_it_is(head) for head in heads if not head.name.startswith("london")]
    places = [_dataset("FairFace", wild), _dataset("Street and everyday", outside)]
    if part == "tune":
        return [*places, _dataset("Portraits", portraits)]
    portraits += cases.portraits(sources.pointing(public, part))
    return [
        _dataset("Webcam frames", webcam_frames(public)),
        *places,
        _dataset("Portraits", portraits),
    ]


def _dataset(name: str, listed: Iterable[cases.Case]) -> Dataset:
    """The plain cases of the directions that CMU has."""
    plain = (case for case in listed if case.direction in _CMU_CLASSES)
    return Dataset.of(name, (Example(c.name, c.direction or "", None, c.pixels) for c in plain))


def _shuffled(data: Dataset) -> Dataset:
    labels = random.Random(0).sample([example.label for example in data.examples], len(data))
    pairs = zip(data.examples, labels, strict=True)
    return Dataset.of(data.name, (replace(example, label=label) for example, label in pairs))


def _renamed(data: Dataset, names: dict[str, str]) -> Dataset:
    examples = (replace(e, label=names.get(e.label, e.label)) for e in data.examples)
    return Dataset.of(data.name, examples)


def _score(model: Model, framed: Framed, names: dict[str, str]) -> facepose.Evaluation:
    scored = score(model, [framed])
    answers = (a._replace(truth=names.get(a.truth, a.truth)) for a in scored.answers)
    return replace(scored, answers=tuple(answers))


def _shares(evaluation: facepose.Evaluation) -> str:
    """The share right, and in brackets the mean of each class's share."""
    by_class = evaluation.tally(lambda answer: answer.truth).values()
    mean = fmean(right / count for right, count in by_class)
    return f"{100 * evaluation.accuracy:.1f} % ({100 * mean:.0f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("public", type=Path, help="the folder that data/README.md describes")
    public = parser.parse_args().public
    cmu, places = facepose.load_dataset(public / "cmu/faces"), other_places(public)
    print("| Trained on CMU |", " | ".join(f"{d.name} ({len(d):,})" for d in places), "|")
    framed: dict[object, list[Framed]] = {}
    for name, (trained, names) in MODELS.items():
        model = trained(_renamed(cmu, names))
        framing = replace(model.preparation, contrast=False)
        if framing not in framed:
            framed[framing] = [frame_dataset(data, model.framer) for data in places]
        scores = [_score(model, one, names) for one in framed[framing]]
        print(f"| {name} |", " | ".join(map(_shares, scores)), "|", flush=True)
    print(
        "| Always the commonest class |",
        " | ".join(f"{100 * s.baseline:.1f} %" for s in scores),
        "|",
    )
    print("| Faces found |", " | ".join(f"{100 * s.found:.1f} %" for s in scores), "|")


if __name__ == "__main__":
    main()
