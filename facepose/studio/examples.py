"""The classes and examples that one tab has gathered."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from facepose.datasets import Dataset, Example, class_key
from facepose.errors import FaceposeError
from facepose.live.lesson import USUAL_CLASSES, class_names

MAX_EXAMPLES, MAX_CLASSES = 50_000, 100


class Examples:
    def __init__(self) -> None:
        self.classes: tuple[str, ...] = USUAL_CLASSES
        self.by_number: dict[int, Example] = {}
        self.last_number = 0
        self._synthetic = False

    def add(self, example: Example) -> None:
        if example.label in self.classes and len(self.by_number) < MAX_EXAMPLES:
            self.last_number += 1
            self.by_number[self.last_number] = example

    def add_dataset(self, data: Dataset) -> None:
        """Its classes join those here, or replace them if these have no examples yet."""
        if len(self.by_number) + len(data) > MAX_EXAMPLES:
            raise FaceposeError(f"{data.name}: would pass the limit of {MAX_EXAMPLES:,} examples")
        kept = self.classes if self.by_number else ()
        self._set_classes(
            {class_key(name): name for name in (*kept, *data.classes, *kept)}.values()
        )
        self._synthetic = data.synthetic and (self._synthetic or not self.by_number)
        spelling = {class_key(name): name for name in self.classes}
        for example in data.examples:
            self.add(replace(example, label=spelling[class_key(example.label)]))

    def add_class(self, name: str) -> None:
        self._set_classes([*self.classes, name])

    def rename_class(self, old: str, new: str) -> None:
        place = self.classes.index(old)
        self._set_classes(new if name == old else name for name in self.classes)
        self.by_number = {
            number: replace(example, label=self.classes[place]) if example.label == old else example
            for number, example in self.by_number.items()
        }

    def remove_class(self, name: str) -> None:
        self._set_classes(other for other in self.classes if other != name)
        self.by_number = {n: e for n, e in self.by_number.items() if e.label != name}

    def dataset(self) -> Dataset:
        examples = tuple(self.by_number.values())
        return Dataset("Your set of examples", examples, self.classes, synthetic=self._synthetic)

    def as_json(self) -> list[dict[str, Any]]:
        numbers: dict[str, list[int]] = {name: [] for name in self.classes}
        for number, example in self.by_number.items():
            numbers[example.label].append(number)
        return [{"name": name, "examples": own} for name, own in numbers.items()]

    def _set_classes(self, names: Iterable[str]) -> None:
        listed = list(names)
        if len(listed) > MAX_CLASSES:
            raise FaceposeError(f"the studio takes at most {MAX_CLASSES} classes")
        self.classes = class_names(listed)
