"""What a data set was taken to hold, in a few lines."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from facepose.datasets.dataset import Dataset

_MOST_SHOWN = 24


def summary(data: Dataset) -> list[str]:
    """The number of examples, their classes or angles, and their persons."""
    part = f" in its {data.part} part" if data.part else ""
    source = f", labelled by {data.labelled_by}" if data.labelled_by else ""
    lines = [f"{data.name}: {len(data):,} examples{part}{source}"]
    if data.angles:
        ranges = [_range(data, angle) for angle in data.angles]
        order = " (converted from pitch-first order)" if data.pitch_first else ""
        lines.append(f"  Angles:  {', '.join(ranges)}{order}")
    else:
        counts = Counter(example.label for example in data.examples)
        lines.append(
            f"  Classes: {_listed([f'{name} ({counts[name]:,})' for name in data.classes])}"
        )
    people = f"{len(data.people):,} ({_listed(data.people, 5)})" if data.people else "not named"
    return [*lines, f"  Persons: {people}"]


def _range(data: Dataset, angle: str) -> str:
    degrees = np.array([getattr(e.angles, angle) for e in data.examples if e.angles], float)
    return f"{angle} {round(np.nanmin(degrees))}° to {round(np.nanmax(degrees))}°"


def _listed(names: Sequence[str], most: int = _MOST_SHOWN) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
