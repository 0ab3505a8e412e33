"""Nods and shakes in the real clips, against their labels: python -m scripts.gestures PUBLIC"""

import csv
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import facepose
from facepose import Interval
from facepose.results import GESTURES


class Label(NamedTuple):
    """In a stretch whose `event` is "either", the head sways with speech and any answer will do."""

    start: float
    end: float
    event: str
    cycles: int


class Clip(NamedTuple):
    name: str
    seconds: float
    labels: list[Label]
    found: list[Interval]

    @property
    def false(self) -> list[Interval]:
        """Single nods count too."""
        return [
            one
            for one in self.found
            if not any(_shared(one, x) and x.event in (one.event, "either") for x in self.labels)
        ]

    def caught(self, label: Label) -> tuple[float, int]:
        """The share of a true gesture that is covered, and the cycles that were counted in it."""
        own = [one for one in self.found if one.event == label.event and _shared(one, label)]
        covered = sum(_shared(one, label) for one in own) / (label.end - label.start)
        return covered, sum(one.cycles or 0 for one in own)


def _shared(interval: Interval, label: Label) -> float:
    return max(min(interval.end, label.end) - max(interval.start, label.start), 0)


def clips(public: Path) -> Iterator[Clip]:
    with (public / "talking/gestures.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    for path in sorted([*public.glob("talking/*.mp4"), *public.glob("videos/*.[mg]*")]):
        labels = [
            Label(float(row["start"]), float(row["end"]), row["event"], int(row["cycles"] or 0))
            for row in rows
            if row["file"] == path.name
        ]
        listed = facepose.intervals(facepose.track(path))
        seconds = sum(
            one.end - one.start for one in listed if one.event not in (*GESTURES, "facing")
        )
        yield Clip(path.name, seconds, labels, [one for one in listed if one.event in GESTURES])


if __name__ == "__main__":
    measured = list(clips(Path(sys.argv[1])))
    for clip in measured:
        for label in (label for label in clip.labels if label.event in GESTURES):
            covered, cycles = clip.caught(label)
            print(
                f"{clip.name}, {label.event}: covered {covered:.0%}, cycles {cycles}/{label.cycles}"
            )
        for one in clip.false:
            print(f"{clip.name}: false", one.as_json())
    false, minutes = (
        sum(each) for each in zip(*((len(c.false), c.seconds / 60) for c in measured), strict=True)
    )
    print(f"{false} false in {minutes:.1f} minutes of faces in view")
