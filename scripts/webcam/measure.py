"""Measure models that find faces and give angles: the tables of docs/accuracy.md.

python -m scripts.webcam.measure PUBLIC [MODEL...]

The last column is a baseline with no network, which sees one level face wherever it is asked.
"""

import argparse
import csv
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

import facepose
from facepose.imaging.reading import read_picture
from facepose.parallel import in_order
from facepose.results import INPUT_SHAPE, Box, Face, Pose
from facepose.viz.overlay import annotated, prediction_sheet
from scripts.webcam import cases, crowds, scores, sources
from scripts.webcam.cases import Case
from scripts.webcam.scores import Result, Score

# A title, its cases, and the figures that are made of them.
Trial = tuple[str, Iterable[Case], Mapping[str, Score]]

WILD = "FairFace on backgrounds"
_RIGHT = {"plain cases right": scores.right}
_NO_FACE = {"no face": scores.right}
_FOUND = {"found": scores.found}
_ANGLES = {"rotation error": scores.rotation, "yaw, pitch, roll": scores.angles}
_ALL = _FOUND | _RIGHT | _ANGLES
_LEVEL = Face("straight", 1, {}, Box(0, 0, 1, 1), Pose(0, 0, 0), np.zeros(INPUT_SHAPE, np.uint8))


def trials(public: Path, part: sources.Part, every: int = 1) -> Iterator[Trial]:
    backgrounds, heads = (
        sources.backgrounds(public, part, every),
        sources.heads(public, part, every),
    )
    wild = cases.in_the_wild(sources.fairface(public, part, every), backgrounds)
    straight = [head for head in heads if cases.as_it_is(head).direction == "straight"]
    profiles = [head for head in heads if abs(head.pose.yaw) > 55]
    tilted = (cases.tilted(head, side * 45) for head in straight for side in (-1, 1))
    hidden = cases.half_hidden(straight, backgrounds[::3])
    yield WILD, wild, _ALL | {"pitch slope": scores.pitch_slope}
    yield "Whole heads", map(cases.as_it_is, heads), _ALL
    yield "Their 64-pixel tight crops", map(cases.tight_crop, heads), _RIGHT
    yield "Profiles cut by the edge", map(cases.cut_by_the_edge, profiles), _FOUND
    yield "Half hidden", hidden, _FOUND | {"not read as a turn": scores.no_turn}
    yield "Tilted 45°", tilted, _FOUND | {"with roll within 10°": scores.roll_within_ten}
    yield "Lit from behind", map(cases.backlit, heads), _RIGHT
    yield "One side at a fifth of the light", map(cases.side_lit, heads), _RIGHT
    yield "Eyes covered", map(cases.eyes_covered, heads), _RIGHT
    yield "Upside down", map(cases.upside_down, heads), _NO_FACE
    yield "Cats, four ways each", cases.nobody_four_ways(sources.cats(public, part)), _NO_FACE
    yield "Empty scenes", map(cases.nobody, backgrounds), _NO_FACE
    yield "At 1920×1080", (cases.nobody(b, (1920, 1080)) for b in backgrounds[::2]), _NO_FACE
    yield "With twelve more hung on them", cases.cluttered(backgrounds), _NO_FACE
    if part == "test":
        sitters = sources.pointing(public, part, every)
        yield (
            "Dogs, a few with people",
            map(cases.nobody, sources.dog_photos(public, every)),
            _NO_FACE,
        )
        yield "Real masks", map(cases.in_the_middle, sources.masked(public)), _FOUND
        yield "Pointing'04", map(cases.as_it_is, sitters), _ALL
        yield (
            "Against its named angles",
            map(cases.as_named, sitters),
            {"yaw, pitch": scores.angles},
        )
        yield "Its level portraits", cases.portraits(sitters), _RIGHT
        yield "CMU", _labelled(public / "cmu/faces", every), _RIGHT
        yield "CMU at 32×30", _labelled(public / "cmu/trainset/all_train.list", every), _RIGHT


def answered(model: facepose.Model, asked: list[Case]) -> list[Result]:
    found = in_order(lambda case: scores.meant(case, model.predict(case.pixels)), asked)
    return [(c, f if isinstance(f, Face) else None) for c, f in zip(asked, found, strict=True)]


def groups(public: Path, results: list[Result]) -> Iterator[tuple[str, list[Result]]]:
    with (public / "fairface" / "groups.csv").open(newline="") as file:
        labels = {row["file"]: (row["gender"], row["race"]) for row in csv.DictReader(file)}
    for group in sorted({name for names in labels.values() for name in names}):
        yield group, [result for result in results if group in labels[result[0].name]]


def stretches(model: facepose.Model, public: Path, every: int = 1) -> Iterator[tuple[str, float]]:
    """Each labelled stretch of the clips, and the share of its frames that are right."""
    with (public / "videos" / "timeline.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))[::every]
    for name in dict.fromkeys(row["file"] for row in rows):
        tracker = facepose.Tracker(model)
        with facepose.open_frames(public / "videos" / name) as frames:
            states = [(time, tracker.update(pixels, time)) for pixels, time in frames]
        for row in (row for row in rows if row["file"] == name):
            start, end = float(row["start"]), float(row["end"])
            hits = [s.direction == row["direction"] for time, s in states if start <= time <= end]
            yield f"{name} {start}–{end} s, {row['direction']}", float(np.mean(hits))


def save_failures(title: str, results: list[Result], folder: Path) -> None:
    tiles = []
    for case, face in results:
        if scores.given(face) != case.direction if case.direction else not face:
            marked = annotated(read_picture(case.pixels), [face] if face else [], 160)
            tiles.append((marked, scores.given(face), case.direction or "a face"))
    if tiles:
        prediction_sheet(title, tiles[:48]).save(folder / f"{title}.png")


def _labelled(path: Path, every: int) -> Iterator[Case]:
    examples = facepose.load_dataset(path).examples[::every]
    return (Case(e.name, read_picture(e.picture).pixels, e.label) for e in examples)


def _row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def measure(
    models: list[facepose.Model], public: Path, every: int = 1, sheets: Path | None = None
) -> None:
    """Print the tables. `sheets` is a folder for pictures of the first model's failures."""
    _row("Pictures", "Count", "Figure", *(model.name for model in models), "No network")
    photos = sources.crowds(public, every)
    found = [crowds.finds(model.detector, photos) for model in models]
    hits, near = [np.isfinite(one.scores) for one in found], found[0].heights < 1.4
    _row("Faces in photos of groups", len(near), "found", *(scores.share(h) for h in hits), "–")
    _row(
        "Those under 1.4 times the smallest size",
        near.sum(),
        "found",
        *(scores.share(h[near]) for h in hits),
        "–",
    )
    false = (f"{100 * len(one.false) / len(photos):.1f}" for one in found)
    _row("Photos of groups", len(photos), "false finds in 100", *false, "–")
    for title, made, figures in trials(public, "test", every):
        asked = list(made)
        columns = [answered(model, asked) for model in models]
        columns.append([(case, _LEVEL) for case in asked])
        for figure, score in figures.items():
            _row(title, f"{len(asked):,}", figure, *map(score, columns))
        if title == WILD:
            by_group = dict(groups(public, columns[0]))
        if title == "Pointing'04":
            seconds = (sum(len(m.predict(c.pixels)) > 1 for c in asked) for m in models)
            _row(title, len(asked), "with a second face", *seconds, 0)
        if sheets:
            save_failures(title, columns[0], sheets)
    for clips in zip(*(stretches(model, public, every) for model in models), strict=True):
        _row(clips[0][0], "", "frames right", *(f"{100 * share:.1f} %" for _, share in clips))
    _row("Group", "Faces", *_ALL)
    for group, results in by_group.items():
        _row(group, f"{len(results):,}", *(score(results) for score in _ALL.values()))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("public", type=Path, help="the folder that data/README.md describes")
    parser.add_argument("models", nargs="*", default=["webcam"])
    parser.add_argument("--sheets", type=Path, help="a folder for the first model's failures")
    args = parser.parse_args()
    measure([facepose.load(name) for name in args.models], args.public, sheets=args.sheets)


if __name__ == "__main__":
    main()
