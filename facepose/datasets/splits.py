"""Dividing a data set so that what is scored was not trained on."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from facepose.datasets.dataset import Dataset
from facepose.errors import FaceposeError


def folds_by_person(dataset: Dataset, count: int, seed: int) -> list[tuple[Dataset, Dataset]]:
    """Make `count` (training, test) pairs, in which each example is tested once.

    Nobody is on both sides of a pair. Where persons are not named, or are the classes,
    each class is dealt evenly over the folds instead.
    """
    if count < 2:
        raise FaceposeError(f"cross-validation needs at least 2 folds, not {count}")
    if dataset.people and not dataset.persons_are_classes:
        unit, groups = "people", _by_person(dataset, seed)
    else:
        unit, groups = "examples", [[i] for members in _by_class(dataset, seed) for i in members]
    if len(groups) < count:
        raise FaceposeError(
            f"{dataset.name}: {count} folds need at least {count} {unit}, but it has {len(groups)}"
        )
    return [
        _split(dataset, (i for group in groups[fold::count] for i in group))
        for fold in range(count)
    ]


def last_stretch(dataset: Dataset, share: float) -> tuple[Dataset, Dataset]:
    """Set aside the last `share` of each take of each class, rounded down: (rest, held)."""
    takes = defaultdict(list)
    for index, example in enumerate(dataset.examples):
        takes[example.label, example.take].append(index)
    ends = (members[len(members) - int(share * len(members)) :] for members in takes.values())
    return _split(dataset, (index for end in ends for index in end))


def _by_person(dataset: Dataset, seed: int) -> list[list[int]]:
    groups = defaultdict(list)
    for index, example in enumerate(dataset.examples):
        if not example.person:
            raise FaceposeError(
                f"{dataset.name}: cannot be split by person: {example.name} names no person, "
                "though other examples do"
            )
        groups[example.person].append(index)
    people = dataset.people
    return [groups[people[i]] for i in np.random.default_rng(seed).permutation(len(people))]


def _by_class(dataset: Dataset, seed: int) -> list[list[int]]:
    groups: dict[str, list[int]] = {label: [] for label in (*dataset.classes, "")}
    for index in np.random.default_rng(seed).permutation(len(dataset)).tolist():
        groups[dataset.examples[index].label].append(index)
    return [members for members in groups.values() if members]


def _split(dataset: Dataset, held: Iterable[int]) -> tuple[Dataset, Dataset]:
    chosen = set(held)
    rest = (index for index in range(len(dataset)) if index not in chosen)
    return dataset.subset(rest), dataset.subset(sorted(chosen))
