"""The classes and examples that one tab has gathered."""

from collections import deque
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from itertools import chain, count
from typing import Any, NamedTuple

from facepose.datasets import Dataset, Example, Skipped, class_key
from facepose.datasets.saving import SAVED
from facepose.errors import FaceposeError
from facepose.imaging.preparation import Preparation
from facepose.imaging.reading import read_picture
from facepose.inference.fingerprints import fingerprint
from facepose.inference.framed import Framed, frame_dataset
from facepose.inference.framing import SHORTER_SIDE, Framer
from facepose.inference.loading import shipped_detector
from facepose.training.lesson import USUAL_CLASSES, class_names, is_reserved

MAX_EXAMPLES, MAX_CLASSES = 50_000, 100
_MOST_UNDONE = 100
NO_FACE = "no face found, so only the recipe textbook can use it"
_numbers = count(1)  # Nothing else ever gets the number of a class, an example or a revision.


class Kept(NamedTuple):
    group: int  # the number of its class, whose name may change
    example: Example
    fingerprint: int


class Added(NamedTuple):
    """Counts of an archive's files. Only a recipe that takes pictures whole uses the `faceless`."""

    added: int
    faceless: int
    copies: int
    left_out: int


class Removal(NamedTuple):
    words: str
    group: int
    name: str
    place: int
    kept: dict[int, Kept]


def identify(example: Example) -> int:
    """A number that is the same for copies of its picture."""
    return fingerprint(example, read_picture(example.picture, shorter_side=SHORTER_SIDE))


def inspected(data: Dataset) -> Framed:
    """Its pictures read, and searched for a face."""
    return frame_dataset(data, Framer(Preparation("face"), shipped_detector()))


class Examples:
    """`revision` changes whenever the classes or examples do."""

    def __init__(self) -> None:
        self.names = {next(_numbers): name for name in USUAL_CLASSES}
        self.kept: dict[int, Kept] = {}
        self.left_out: dict[str, str] = {}  # why, by the name of each file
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

    def new_take(self) -> int:
        return 1 + max((item.example.take for item in self.kept.values()), default=0)

    def add_dataset(self, framed: Framed) -> Added:
        """Add each picture that can be read and is not here yet."""
        data, known, fresh = framed.dataset, self._fingerprints(), []
        for shown in framed.shown:
            if shown.fingerprint not in known:
                known.add(shown.fingerprint)
                fresh.append(shown)
        self.check_room(len(fresh))
        is_untouched = not self.kept and tuple(self.names.values()) == USUAL_CLASSES
        if is_untouched and data.labelled_by == SAVED:  # Its classes are all that were wanted.
            self.names = {}
        groups, take = self._join_classes(data.classes), self.new_take()
        for shown in fresh:
            self.left_out.pop(shown.example.name, None)
        lost = (*data.skipped, *framed.unreadable)
        faceless = [Skipped(s.example.name, NO_FACE) for s in fresh if not s.detection]
        self.left_out |= {skip.name: skip.reason for skip in (*lost, *faceless)}
        if fresh:
            self._synthetic = data.synthetic and (self._synthetic or not self.kept)
            examples = (
                (replace(s.example, take=take + s.example.take), s.fingerprint) for s in fresh
            )
            self._keep({next(_numbers): Kept(groups[e.label], e, mark) for e, mark in examples})
        return Added(
            len(fresh) - len(faceless), len(faceless), len(framed.shown) - len(fresh), len(lost)
        )

    def clear_left_out(self) -> None:
        self.left_out = {}

    def note_use(self, framed: Framed) -> None:
        """After a run: the list names what that could not use, and nothing that it did."""
        for shown in framed.usable:
            self.left_out.pop(shown.example.name, None)
        self.left_out |= {s.example.name: NO_FACE for s in framed.shown if not s.detection}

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
        """Put back what was last removed, unless it is here again. It joins no other class."""
        if not self.removals:
            return
        _, group, name, place, removed = self.removals[-1]
        known = self._fingerprints()
        kept = {n: item for n, item in removed.items() if item.fingerprint not in known}
        self.check_room(len(kept))
        if group not in self.names and (kept or not (removed or self._number_of(name))):
            names = chain([name], (f"{name[:50]} ({number})" for number in count(2)))
            free, classes = next(n for n in names if not self._number_of(n)), [*self.names.items()]
            self._set_classes([*classes[:place], (group, free), *classes[place:]])
        self._keep(kept)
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

    def _fingerprints(self) -> set[int]:
        return {item.fingerprint for item in self.kept.values()}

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
