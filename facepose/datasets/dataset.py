"""Labelled pictures, whatever they were read from."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from facepose.imaging.folders import natural_order
from facepose.imaging.reading import PictureSource

DIRECTIONS = ("left", "straight", "right", "up", "down")


def class_key(label: str) -> str:
    """What two spellings of one class have in common: `Left`, `LEFT` and `left ` give `left`."""
    return " ".join(unicodedata.normalize("NFC", label.casefold()).split())


@dataclass(frozen=True, slots=True)
class Example:
    """One labelled picture. `name` is for showing; `source` is for `read_picture`."""

    name: str
    label: str
    person: str | None
    source: PictureSource = field(repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something that did not become an example.

    It is `harmless` if it was never meant to be one, like a README or a CMU camera glitch.
    """

    name: str
    reason: str
    harmless: bool = False


@dataclass(frozen=True, repr=False)
class Dataset:
    """Examples whose labels are all in `classes`.

    `part` names the folder that was taken from data divided into `train/` and `test/`.
    `origins` are the archives, tables and lists that the examples were read through.
    """

    name: str
    examples: tuple[Example, ...]
    classes: tuple[str, ...]
    skipped: tuple[Skipped, ...] = ()
    synthetic: bool = False
    part: str | None = None
    origins: tuple[Path, ...] = ()

    @classmethod
    def of(cls, name: str, examples: Iterable[Example]) -> "Dataset":
        """Gather examples, merging labels and persons that differ only in case or spaces.

        Directions come first, in the order of `DIRECTIONS`, then other classes by name.
        """
        examples = tuple(examples)
        labels = {
            label: key if (key := class_key(label)) in DIRECTIONS else usual
            for label, usual in _usual_spellings(e.label for e in examples).items()
        }
        persons = _usual_spellings(e.person for e in examples if e.person)
        merged = []
        for example in examples:
            label, person = labels[example.label], persons.get(example.person or "") or None
            same = (label, person) == (example.label, example.person)
            merged.append(example if same else Example(example.name, label, person, example.source))
        found = set(labels.values())
        directions = [direction for direction in DIRECTIONS if direction in found]
        others = sorted(found.difference(DIRECTIONS), key=natural_order)
        return cls(name, tuple(merged), (*directions, *others))

    def __len__(self) -> int:
        return len(self.examples)

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self)} examples of {', '.join(self.classes)}>"

    def subset(self, indices: Iterable[int]) -> "Dataset":
        """The examples at `indices`, with all the classes of the whole and nothing skipped."""
        return replace(self, examples=tuple(self.examples[i] for i in indices), skipped=())

    @property
    def people(self) -> tuple[str, ...]:
        """The persons who are named, in order; empty where the data names none."""
        return tuple(sorted({e.person for e in self.examples if e.person}, key=natural_order))

    @property
    def unusable(self) -> tuple[Skipped, ...]:
        """What was meant to be an example but could not be used."""
        return tuple(skipped for skipped in self.skipped if not skipped.harmless)

    @property
    def files(self) -> tuple[str | os.PathLike[str], ...]:
        """Every path on disk that this is read from."""
        sources = (example.source for example in self.examples)
        return (*self.origins, *(s for s in sources if isinstance(s, str | os.PathLike)))


def _usual_spellings(names: Iterable[str]) -> dict[str, str]:
    """Map each name to the most common spelling of it."""
    counts = Counter(names)
    usual: dict[str, str] = {}
    for name, _ in counts.most_common():
        usual.setdefault(class_key(name), " ".join(unicodedata.normalize("NFC", name).split()))
    return {name: usual[class_key(name)] for name in counts}
