"""Teach on one series of a sitter, and score the other.

    python -m scripts.teaching_accuracy PUBLIC

The sitters are Pointing'04's persons 13 to 15. No class has a name that `webcam` knows, because
for those its own answers are the starting point, and they score well with no teaching at all.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from threading import Event

import facepose
from facepose.datasets import plain_direction
from facepose.inference.framed import frame_dataset
from facepose.training.fitting import fit
from facepose.training.teaching import prepare
from scripts.webcam import sources

Labeller = Callable[[sources.Photo], str | None]
_NAMES = {"left": "door", "straight": "screen", "right": "window", "up": "clock", "down": "desk"}


def renamed(photo: sources.Photo) -> str | None:
    """The five directions, where anyone would call them the same, under other names."""
    return _NAMES.get(plain_direction(photo.pose))


def between(photo: sources.Photo) -> str | None:
    """The four diagonals and a slight turn each way, by where the sitter was asked to look."""
    pan, tilt = sources.named_pose(photo.name)
    side = "A" if pan > 0 else "B"
    if 30 <= abs(pan) <= 60 and 30 <= abs(tilt) <= 60:
        return f"{'high' if tilt > 0 else 'low'} on side {side}"
    return f"slightly to side {side}" if 15 <= abs(pan) <= 30 and abs(tilt) <= 15 else None


def second_series(photos: list[sources.Photo], label_of: Labeller) -> Counter[str]:
    """How many `pictures` were scored, and how many were right with each way of answering."""
    series: dict[tuple[str, str], list[facepose.Example]] = defaultdict(list)
    for photo in photos:
        if label := label_of(photo):
            sitting = sources.sitting(photo.name)
            series[sitting].append(facepose.Example(photo.name, label, sitting[0], photo.pixels))
    totals: Counter[str] = Counter()
    for person in {person for person, _ in series}:
        first, second = (facepose.Dataset.of(person, series[person, n]) for n in "12")
        totals.update(_right(first, second), pictures=len(second))
    return totals


def _right(first: facepose.Dataset, second: facepose.Dataset) -> dict[str, int]:
    framed, plan = prepare(first)
    (at_once := Event()).set()
    models = {"taught": fit(framed, plan), "untrained": fit(framed, plan, stop=at_once)}
    right = {
        name: sum(answer.right for answer in facepose.evaluate(model, second).answers)
        for name, model in models.items()
    }
    # The most that could be had by giving each of webcam's five answers a new name.
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for direction, label in _webcam_says(first):
        labels[direction][label] += 1
    usual = {direction: counts.most_common(1)[0][0] for direction, counts in labels.items()}
    return right | {"webcam renamed": sum(usual.get(d) == c for d, c in _webcam_says(second))}


def _webcam_says(data: facepose.Dataset) -> list[tuple[str, str]]:
    webcam = facepose.load()
    shown = frame_dataset(data, webcam.framer).usable
    faces = webcam.classify([one.detection for one in shown if one.detection])
    return [(face.direction, one.example.label) for face, one in zip(faces, shown, strict=True)]


if __name__ == "__main__":
    sitters = sources.pointing(Path(sys.argv[1]), "test")
    for task in (renamed, between):
        scores = second_series(sitters, task)
        count = scores.pop("pictures")
        shares = (f"{name} {right / count:.1%}" for name, right in scores.items())
        print(f"{task.__name__}, {count} pictures: {', '.join(shares)}")
