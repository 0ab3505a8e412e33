"""`classic` on strangers, beside its baselines: python -m scripts.classic_accuracy PUBLIC"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import facepose
from facepose.imaging.reading import Pixels
from facepose.inference.framed import frame_dataset
from scripts.classic import as_model, untrained
from scripts.strangers_accuracy import other_places


def shares_right(data: facepose.Dataset) -> dict[str, float]:
    """Of the faces that are found."""
    classic = facepose.load("classic")
    framed = frame_dataset(data, classic.framer)
    labels = np.array([classic.classes.index(shown.example.label) for shown in framed.usable])

    def right(model: facepose.Model, windows: Pixels = framed.windows) -> np.ndarray:
        return np.asarray(model.standings(windows).argmax(axis=1) == labels)

    hits = right(classic)
    return {
        "Found": len(labels) / len(data),
        "Right": float(hits.mean()),
        "Mean of the classes": float(np.mean([hits[labels == c].mean() for c in set(labels)])),
        "Blank picture": float(right(classic, np.full_like(framed.windows, 128)).mean()),
        "Untrained": float(right(as_model(untrained())).mean()),
    }


def places(public: Path) -> Iterator[tuple[str, facepose.Dataset]]:
    yield from ((data.name, data) for data in other_places(public))
    yield "CMU", facepose.load_dataset(public / "cmu" / "faces")


if __name__ == "__main__":
    for number, (name, data) in enumerate(places(Path(sys.argv[1]))):
        shares = shares_right(data)
        if number == 0:
            print("| Pictures |", " | ".join(shares), "|")
        cells = " | ".join(f"{100 * share:.1f} %" for share in shares.values())
        print(f"| {name} ({len(data):,}) | {cells} |", flush=True)
