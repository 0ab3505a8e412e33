"""Labelled pictures, whatever they were read from."""

import math
import os
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations
from pathlib import Path
from typing import Any, cast

from facepose.datasets.angles import plain_direction
from facepose.datasets.cmu import cmu_name
from facepose.errors import FaceposeError
from facepose.imaging.folders import natural_order
from facepose.imaging.reading import PictureSource
from facepose.labels import class_key, direction_of
from facepose.notebook import Drawn
from facepose.results import DIRECTIONS, Box, Pose

TARGETS = ("direction", "expression", "eyes", "person", "angles")
_OPPOSITES = {"yaw": ("left", "right"), "pitch": ("up", "down"), "roll": ()}


@dataclass(frozen=True, slots=True)
class Example:
    """One labelled picture. `name` is for showing, and `picture` is for `read_picture`.

    `box` is where the labelled face is, in fractions of the upright picture, if the data says.
    `angles` holds NaN for an angle that is not labelled. An example with angles has their plain
    direction as its `label`, or "" if the pose lies between two directions. `take` tells apart
    the recordings of one class.
    """

    name: str
    label: str
    person: str | None
    picture: PictureSource = field(repr=False, compare=False)
    box: Box | None = None
    angles: Pose | None = None
    take: int = 0


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something that did not become an example.

    It is `harmless` if it was never meant to be one, like a README or a CMU camera glitch.
    """

    name: str
    reason: str
    harmless: bool = False


@dataclass(frozen=True, repr=False)
class Dataset(Drawn):
    """Examples that are labelled with `classes`, or with `angles`.

    `part` names the part that was taken from data divided into training and test parts.
    `origins` are the archives, tables and lists that the examples were read through.
    `target` is the label that was read: one of `TARGETS`, a column's heading, or None for the
    data's own classes. `flip` names the angles whose labels were reversed, if the user has said.
    `pitch_first` says that the files gave angles in the order of `Pose.from_pitch_first`. The
    examples' angles are in the order of `Pose` all the same.
    `labelled_by` says in a few words where the labels came from.
    """

    name: str
    examples: tuple[Example, ...]
    classes: tuple[str, ...]
    skipped: tuple[Skipped, ...] = ()
    synthetic: bool = False
    part: str | None = None
    origins: tuple[Path, ...] = ()
    target: str | None = None
    pitch_first: bool = False
    labelled_by: str = ""
    flip: tuple[str, ...] | None = None

    @classmethod
    def of(cls, name: str, examples: Iterable[Example]) -> "Dataset":
        """Gather examples, merging labels and persons that differ only in case or spaces.

        Directions come first, in the order of `DIRECTIONS`, then other classes by name.
        """
        examples = tuple(map(_with_whole_pose, examples))
        labels = {
            label: key if (key := class_key(label)) in DIRECTIONS else usual
            for label, usual in _usual_spellings(e.label for e in examples).items()
        }
        persons = _usual_spellings(e.person for e in examples if e.person)
        merged = []
        for example in examples:
            label, person = labels[example.label], persons.get(example.person or "") or None
            same = (label, person) == (example.label, example.person)
            merged.append(example if same else replace(example, label=label, person=person))
        classes = sorted(set(labels.values()) - {""}, key=_class_order)
        target = "angles" if any(example.angles for example in merged) else None
        return cls(name, tuple(merged), tuple(classes), target=target)

    def __len__(self) -> int:
        return len(self.examples)

    def __repr__(self) -> str:
        labels = ", ".join(self.angles or self.classes)
        return f"<Dataset {self.name}: {len(self)} examples of {labels}>"

    def subset(self, indices: Iterable[int]) -> "Dataset":
        """The examples at `indices`, with all the classes of the whole and nothing skipped."""
        return replace(self, examples=tuple(self.examples[i] for i in indices), skipped=())

    def without_empty_classes(self) -> "Dataset":
        """Saved examples keep the classes that have not been recorded yet."""
        used = {example.label for example in self.examples}
        return replace(self, classes=tuple(name for name in self.classes if name in used))

    @cached_property
    def angles(self) -> tuple[str, ...]:
        """The names of the labelled angles; empty for a data set of classes."""
        poses = [example.angles for example in self.examples if example.angles]
        return tuple(
            name for name in Pose._fields if any(_is_known(getattr(pose, name)) for pose in poses)
        )

    @cached_property
    def collection(self) -> str | None:
        """The public collection that all the pictures are named after: "cmu", or None."""
        return "cmu" if self.examples and all(cmu_name(e.name) for e in self.examples) else None

    @property
    def people(self) -> tuple[str, ...]:
        """The persons who are named, in order; empty where the data names none."""
        return tuple(sorted({e.person for e in self.examples if e.person}, key=natural_order))

    @property
    def persons_are_classes(self) -> bool:
        """Then no person can be kept out of training."""
        return (
            len({(e.person, e.label) for e in self.examples})
            == len(self.classes)
            == len(self.people)
        )

    def flipped(self, angles: Iterable[str]) -> "Dataset":
        """With the labels of these angles reversed: `yaw` also swaps `left` and `right`."""
        flip = tuple(angles)
        if unknown := set(flip).difference(Pose._fields):
            raise FaceposeError(f"flip {min(unknown)}: must be yaw, pitch or roll")
        signs = [-1 if angle in flip else 1 for angle in Pose._fields]
        swaps = {a: b for angle in flip for a, b in permutations(_OPPOSITES[angle], 2)}

        def turned(e: Example) -> Example:
            pose = e.angles and Pose(
                *(sign * a for sign, a in zip(signs, cast(Any, e.angles), strict=True))
            )
            return replace(e, label=swaps.get(e.label, e.label), angles=pose)

        classes = sorted((swaps.get(name, name) for name in self.classes), key=_class_order)
        examples = tuple(map(turned, self.examples))
        return replace(self, examples=examples, classes=tuple(classes), flip=flip)

    @property
    def unusable(self) -> tuple[Skipped, ...]:
        """What was meant to be an example but could not be used."""
        return tuple(skipped for skipped in self.skipped if not skipped.harmless)

    @property
    def files(self) -> tuple[str | os.PathLike[str], ...]:
        """Every path on disk that this is read from."""
        sources = (example.picture for example in self.examples)
        return (*self.origins, *(s for s in sources if isinstance(s, str | os.PathLike)))


def _is_known(angle: float | None) -> bool:
    return angle is not None and not math.isnan(angle)


def _with_whole_pose(example: Example) -> Example:
    """Make angles that were given as any sequence a `Pose` of three, and name their direction."""
    if example.angles is None:
        return example
    pose = Pose(*(math.nan if angle is None else float(angle) for angle in Pose(*example.angles)))
    label = plain_direction(pose)
    return replace(example, label=label, angles=pose)


def _class_order(label: str) -> tuple[int, tuple[str, str]]:
    return (*DIRECTIONS, None).index(direction_of(label)), natural_order(label)


def _usual_spellings(names: Iterable[str]) -> dict[str, str]:
    """Map each name to the most common spelling of it."""
    counts = Counter(names)
    usual: dict[str, str] = {}
    for name, _ in counts.most_common():
        usual.setdefault(class_key(name), " ".join(unicodedata.normalize("NFC", name).split()))
    return {name: usual[class_key(name)] for name in counts}
