"""Teach on one series of a sitter, and score the other: python -m scripts.teaching_accuracy DATA"""

import sys
from pathlib import Path

import facepose
from scripts.webcam import cases, sources


def second_series(data: Path) -> dict[str, facepose.Evaluation]:
    """For each of Pointing'04's persons 13 to 15, on the plain cases."""
    series: dict[str, list[facepose.Example]] = {}
    for case in map(cases.as_it_is, sources.pointing(data, "test")):
        if case.direction:
            person, number = sources.sitting(case.name)
            example = facepose.Example(case.name, case.direction, person, case.pixels)
            series.setdefault(person + number, []).append(example)
    sets = {name: facepose.Dataset.of(name, examples) for name, examples in series.items()}
    return {
        person: facepose.evaluate(facepose.teach(sets[f"{person}1"]).model, sets[f"{person}2"])
        for person in sorted({name[:-1] for name in sets})
    }


if __name__ == "__main__":
    for name, evaluation in second_series(Path(sys.argv[1])).items():
        print(name, evaluation, [a.example.name for a in evaluation.answers if not a.right])
