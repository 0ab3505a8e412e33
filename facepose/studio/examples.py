"""The classes and examples that one tab has gathered."""

from collections import deque
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from facepose.datasets import Dataset, Example, Skipped, class_key
from facepose.errors import FaceposeError
from facepose.imaging.reading import read_picture
from facepose.inference.fingerprints import fingerprint
from facepose.parallel import in_order
from facepose.training.lesson import USUAL_CLASSES, class_names, is_reserved

MAX_EXAMPLES, MAX_CLASSES = 50_000, 100
_MOST_UNDONE = 100
_SMALL = 120  # pixels; a picture read at this size is enough to know it again
_numbers = count(1)  # Nothing else ever gets the number of a class, an example or a revision.


class Kept(NamedTuple):
    group: int  # the number of its class, whose name may change
    example: Example
    fingerprint: int


class Removal(NamedTuple):
    words: str
    group: int
    name: str
    place: int
    kept: dict[int, Kept]


def identify(example: Example) -> int:
    """A number that is the same for copies of its picture."""
    return fingerprint(example, read_picture(example.picture, shorter_side=_SMALL))


def identify_all(data: Dataset) -> list[int | FaceposeError]:
    return list(in_order(identify, data.examples))


class Examples:
    """`revision` changes whenever the classes or examples do."""

    def __init__(self) -> None:
        self.names = {next(_numbers): name for name in USUAL_CLASSES}
        self.kept: dict[int, Kept] = {}
        self.left_out: dict[Skipped, None] = {}  # by the archives, in order and once each
        self.removals: deque[Removal] = deque(maxlen=_MOST_UNDONE)
        self.revision = next(_numbers)
        self._synthetic = False

    def twin(self) -> "Examples":
        twin = copy(self)
        vars(twin).update({name: copy(part) for name, part in vars(self).items()})
        return twin

    def check_room(self, more: int) -> None:
        if len(self.kept) + more > MAX_EXAMPLES:
            raise FaceposeError(f"the studio holds at most {MAX_EXAMPLES:,} examples")

    def add_frame(self, group: int, example: Example) -> None:
        self._synthetic = False
        self._keep({next(_numbers): Kept(group, example, identify(example))})

    def add_dataset(self, data: Dataset, fingerprints: list[int | FaceposeError]) -> int:
        """Add each picture that can be read and is not here yet, and say how many that was."""
        labels = {item.fingerprint: self.names[item.group] for item in self.kept.values()}
        fresh, left_out = [], list(data.skipped)
        for example, mark in zip(data.examples, fingerprints, strict=True):
            if isinstance(mark, FaceposeError):
                left_out.append(Skipped(example.name, str(mark).removeprefix(f"{example.name}: ")))
            elif mark in labels:
                left_out.append(Skipped(example.name, f"is a copy of an example of {labels[mark]}"))
            else:
                labels[mark] = example.label
                fresh.append((example, mark))
        self.check_room(len(fresh))
        groups = self._join_classes(data.classes)
        self.left_out |= dict.fromkeys(left_out)
        if fresh:
            self._synthetic = data.synthetic and (self._synthetic or not self.kept)
            self._keep({next(_numbers): Kept(groups[e.label], e, mark) for e, mark in fresh})
        return len(fresh)

    def add_class(self, name: str) -> None:
        self._set_classes([*self.names.items(), (next(_numbers), name)])

    def rename_class(self, number: int, name: str) -> None:
        if number in self.names:
            self._set_classes((self.names | {number: name}).items())

    def remove_class(self, number: int) -> None:
        if number in self.names:
            self._remove(f"the class “{self.names[number]}”", number, self._members(number))
            self._set_classes(item for item in self.names.items() if item[0] != number)

    def empty_class(self, number: int) -> None:
        if members := self._members(number):
            self._remove(f"every example of “{self.names[number]}”", number, members)

    def remove_example(self, number: int) -> None:
        if item := self.kept.get(number):
            self._remove(f"an example of “{self.names[item.group]}”", item.group, [number])

    def undo(self) -> None:
        """Put back what was last removed. Whatever has been added since stays."""
        if not self.removals:
            return
        _, group, name, place, kept = self.removals[-1]
        self.check_room(len(kept))
        group = group if group in self.names else self._number_of(name) or group
        if group not in self.names:
            classes = list(self.names.items())
            self._set_classes([*classes[:place], (group, name), *classes[place:]])
        self._keep({number: item._replace(group=group) for number, item in kept.items()})
        self.kept = dict(sorted(self.kept.items()))
        self.removals.pop()

    def dataset(self, with_empty_classes: bool = False) -> Dataset:
        kept = self.kept.values()
        examples = tuple(replace(item.example, label=self.names[item.group]) for item in kept)
        used = self.names if with_empty_classes else {item.group for item in kept}
        classes = tuple(name for number, name in self.names.items() if number in used)
        return Dataset("Your set of examples", examples, classes, synthetic=self._synthetic)

    def as_json(self) -> list[dict[str, Any]]:
        members: dict[int, list[int]] = {number: [] for number in self.names}
        for number, item in self.kept.items():
            members[item.group].append(number)
        return [{"number": n, "name": self.names[n], "examples": own} for n, own in members.items()]

    def _members(self, group: int) -> list[int]:
        return [number for number, item in self.kept.items() if item.group == group]

    def _number_of(self, name: str) -> int | None:
        return next((n for n, own in self.names.items() if class_key(own) == class_key(name)), None)

    def _join_classes(self, labels: Iterable[str]) -> dict[str, int]:
        """The number of each label's class, which is made if it is new."""
        groups, theirs = {}, {}
        for label in labels:
            name = f"{label} (class)" if is_reserved(label) else label
            groups[label] = number = self._number_of(name) or next(_numbers)
            theirs[number] = self.names.get(number, name)
        # The classes' order is that of the outputs, so a saved set must get its own order back.
        self._set_classes((self.names | theirs if self.kept else theirs | self.names).items())
        return groups

    def _set_classes(self, classes: Iterable[tuple[int, str]]) -> None:
        names = dict(classes)
        if len(names) > MAX_CLASSES:
            raise FaceposeError(f"the studio takes at most {MAX_CLASSES} classes")
        names = dict(zip(names, class_names(list(names.values())), strict=True))
        if list(names.items()) != list(self.names.items()):
            self.names, self.revision = names, next(_numbers)

    def _keep(self, kept: dict[int, Kept]) -> None:
        self.kept |= kept
        self.revision = next(_numbers)

    def _remove(self, words: str, group: int, numbers: list[int]) -> None:
        kept = {number: self.kept.pop(number) for number in numbers}
        place = list(self.names).index(group)
        self.removals.append(Removal(words, group, self.names[group], place, kept))
        self.revision = next(_numbers)
