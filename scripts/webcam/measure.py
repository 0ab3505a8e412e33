"""Measure `webcam`: the figures of docs/model-card.md.

python -m scripts.webcam.measure DATA                 the data that is only reported on
python -m scripts.webcam.measure DATA --part tune     the slice for choosing thresholds
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

import facepose
from facepose.imaging.reading import read_picture
from facepose.parallel import in_order
from facepose.results import NO_FACE
from facepose.viz.overlay import annotated, prediction_sheet
from scripts.webcam import cases, sources
from scripts.webcam.cases import Case

Result = tuple[Case, facepose.Face | None]

_THUMBNAILS = "cmu/trainset/all_train.list"


def answered(model: facepose.Model, asked: Iterable[Case]) -> list[Result]:
    listed = list(asked)
    found = in_order(lambda case: model.predict(case.pixels), listed)
    return [
        (case, faces[0] if isinstance(faces, list) and faces else None)
        for case, faces in zip(listed, found, strict=True)
    ]


def given(face: facepose.Face | None) -> str:
    return face.direction if face else NO_FACE


def directions(title: str, results: list[Result], sheets: Path | None) -> None:
    right: dict[str, list[bool]] = defaultdict(list)
    wrong = []
    for case, face in results:
        if case.direction:
            for name in ("all", case.direction):
                right[name].append(given(face) == case.direction)
            if given(face) != case.direction:
                marked = annotated(read_picture(case.pixels), [face] if face else [], 200)
                wrong.append((marked, given(face), case.direction))
    shares = (f"{name} {np.mean(hits):.1%} of {len(hits)}" for name, hits in sorted(right.items()))
    print(f"{title}: {', '.join(shares)}")
    if sheets and wrong:
        prediction_sheet(title, wrong[:48]).save(sheets / f"{title}.png")


def angles(title: str, results: list[Result]) -> None:
    errors = [(f.yaw - c.yaw, f.pitch - c.pitch) for c, f in results if f and f.yaw and f.pitch]
    yaw, pitch = np.abs(errors).mean(axis=0)
    plain = np.mean([given(face) == case.direction for case, face in results if case.direction])
    print(
        f"{title}: found {len(errors) / len(results):.1%} of {len(results)}, "
        f"plain cases {plain:.1%}, yaw {yaw:.1f}°, pitch {pitch:.1f}°"
    )


def groups(data: Path, results: list[Result]) -> None:
    with (data / "fairface" / "groups.csv").open(newline="") as file:
        labels = {row["file"]: (row["gender"], row["race"]) for row in csv.DictReader(file)}
    for group in sorted({name for names in labels.values() for name in names}):
        angles(f"  {group}", [r for r in results if group in labels[r[0].name]])


def stretches(model: facepose.Model, data: Path) -> Iterator[tuple[str, float]]:
    """Each labelled stretch of the clips, and the share of its frames that are right."""
    with (data / "videos" / "timeline.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    for name in dict.fromkeys(row["file"] for row in rows):
        tracker = facepose.Tracker(model)
        with facepose.open_frames(data / "videos" / name) as frames:
            states = [(time, tracker.update(pixels, time)) for pixels, time in frames]
        for row in (row for row in rows if row["file"] == name):
            start, end = float(row["start"]), float(row["end"])
            hits = [s.direction == row["direction"] for time, s in states if start <= time <= end]
            yield f"{name} {start}–{end} s, {row['direction']}", float(np.mean(hits))


def thresholds(model: facepose.Model, faces: list[Case], empty: list[Case]) -> None:
    def best_evidence(case: Case) -> float:
        return max((face.evidence for face in model.locator.find(case.pixels, -2)), default=-9)

    on_faces, on_empty = (np.array(list(in_order(best_evidence, some))) for some in (faces, empty))
    for least in model.locator.thresholds.find + np.arange(-3, 4):
        found, clean = np.mean(on_faces > least), np.mean(on_empty <= least)
        print(f"least evidence {least:.1f}: faces found {found:.1%}, empty stays empty {clean:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that data/README.md describes")
    parser.add_argument("--part", choices=("test", "tune"), default="test")
    parser.add_argument("--model", default="webcam")
    parser.add_argument("--sheets", type=Path, help="a folder for sheets of the failures")
    args = parser.parse_args()
    model, data, sheets = facepose.load(args.model), args.data, args.sheets
    backgrounds = sources.backgrounds(data, args.part)
    pasted = list(cases.in_the_wild(sources.fairface(data, args.part), backgrounds))
    empty = [Case("", pixels, NO_FACE) for pixels in backgrounds]
    wild = answered(model, pasted)
    angles("FairFace on backgrounds", wild)
    angles("  30 to 60 pixels high", [r for r in wild if r[0].height < 60])
    angles("  60 to 130 pixels high", [r for r in wild if r[0].height >= 60])
    directions("FairFace, plain cases", wild, sheets)
    directions("Nobody", answered(model, empty), sheets)
    if args.part == "tune":
        return thresholds(model, pasted, list(cases.empty_four_ways(backgrounds)))
    groups(data, wild)
    sitters = sources.pointing(data, "test")
    seated = answered(model, map(cases.as_it_is, sitters))
    angles("Pointing'04", seated)
    directions("Pointing'04, plain cases", seated, sheets)
    directions("Portraits", answered(model, cases.portraits(sitters)), sheets)
    directions("Tight crops", answered(model, cases.tight_crops(sitters)), sheets)
    examples = facepose.load_dataset(data / "cmu" / "faces").examples
    cmu = (Case(e.name, read_picture(e.source).pixels, e.label) for e in examples)
    directions("CMU", answered(model, cmu), sheets)
    print("CMU at 32×30:", facepose.evaluate(model, facepose.load_dataset(data / _THUMBNAILS)))
    for name, share in stretches(model, data):
        print(f"{name}: {share:.1%}")
    return None


if __name__ == "__main__":
    main()
