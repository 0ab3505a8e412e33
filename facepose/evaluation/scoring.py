"""Scoring a model on labelled pictures."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from facepose.datasets import Dataset, Skipped, as_dataset
from facepose.datasets.cmu import target_of
from facepose.errors import FaceposeError
from facepose.evaluation.answers import Answer, answers
from facepose.evaluation.seen import people_seen
from facepose.evaluation.signs import check_signs
from facepose.files import PathLike
from facepose.inference.fingerprints import known
from facepose.inference.framed import Framed, frame_dataset
from facepose.inference.model import Model
from facepose.labels import spelt_as
from facepose.notebook import Drawn


@dataclass(frozen=True, repr=False)
class Evaluation(Drawn):
    """A picture in which no face is found counts as wrong; one that cannot be read is skipped.

    `people_seen` says whether anyone scored was in the training data; None if that is not known.
    `pictures_known` is False for a model that has no record of some pictures that it learned from.
    """

    answers: tuple[Answer, ...]
    classes: tuple[str, ...]
    people_seen: bool | None = None
    skipped: tuple[Skipped, ...] = ()
    synthetic: bool = False
    pictures_known: bool = True

    @property
    def count(self) -> int:
        return len(self.answers)

    @property
    def labelled(self) -> list[Answer]:
        """The answers that are right or wrong: all but the poses between the directions."""
        return [answer for answer in self.answers if answer.truth]

    @property
    def wrong(self) -> list[Answer]:
        return [answer for answer in self.labelled if not answer.right]

    @property
    def accuracy(self) -> float:
        """The share of `labelled` that is right; NaN if there is none."""
        return fmean([answer.right for answer in self.labelled] or [math.nan])

    @property
    def baseline(self) -> float:
        """The `accuracy` of always giving the commonest class."""
        counts = Counter(answer.truth for answer in self.labelled)
        return max(counts.values()) / counts.total() if counts else math.nan

    @property
    def found(self) -> float:
        """The share of pictures in which the face was found."""
        return fmean(answer.face is not None for answer in self.answers)

    @property
    def errors(self) -> dict[str, float]:
        """Mean degrees of error on the faces found, for each labelled angle and for `rotation`."""
        errors = defaultdict(list)
        for answer in self.answers:
            for name, degrees in answer.errors.items():
                errors[name].append(degrees)
        return {name: fmean(degrees) for name, degrees in errors.items()}

    @property
    def confusion(self) -> dict[str, dict[str, int]]:
        """`confusion[label][answer]` is a number of pictures."""
        counts = Counter((answer.truth, answer.given) for answer in self.labelled)
        truths, given = ({pair[side] for pair in counts} for side in (0, 1))
        rows = [c for c in self.classes if c in truths] + sorted(truths.difference(self.classes))
        columns = [*self.classes, *sorted(given.difference(self.classes))]
        return {row: {column: counts[row, column] for column in columns} for row in rows}

    @property
    def unknown_classes(self) -> dict[str, int]:
        """The number of pictures of each class that the model lacks. They count as wrong."""
        return Counter(a.truth for a in self.labelled if a.truth not in self.classes)

    @property
    def by_person(self) -> dict[str, tuple[int, int]]:
        """(right, count) for each person who is named."""
        return self.tally(lambda answer: answer.example.person)

    @property
    def trained_on(self) -> list[str]:
        """The names of the scored pictures that were also training pictures, or near copies."""
        return [answer.example.name for answer in self.answers if answer.trained_on]

    @property
    def chose_weights(self) -> list[str]:
        """The names of the scored pictures that were validation pictures, or near copies."""
        return [answer.example.name for answer in self.answers if answer.chose_weights]

    @property
    def who(self) -> str:
        """A sentence on whether the people were seen in training."""
        who = "drawn (synthetic) heads" if self.synthetic else "people"
        if self.people_seen is None:
            return (
                f"Whether these {who} were seen in training is not known: "
                "persons are not named, or only numbered."
            )
        if self.people_seen:
            return f"Some or all of these {who} were seen in training; expect less on strangers."
        return f"None of these {who} was seen in training."

    def tally(self, key: Callable[[Answer], str | None]) -> dict[str, tuple[int, int]]:
        """(right, count) for each value that `key` gives."""
        counts = Counter(filter(None, map(key, self.labelled)))
        right = Counter(key(answer) for answer in self.labelled if answer.right)
        return {name: (right[name], count) for name, count in counts.items()}

    def as_json(self) -> dict[str, Any]:
        has_angles = any(answer.example.angles for answer in self.answers)
        angles = {"errors": self.errors, "plain_cases": len(self.labelled)} if has_angles else {}
        return {
            "accuracy": self.accuracy if self.labelled else None,
            "baseline": self.baseline if self.labelled else None,
            "count": self.count,
            "found": self.found,
            **angles,
            "confusion": self.confusion,
            "unknown_classes": self.unknown_classes,
            "people_seen_in_training": self.people_seen,
            "pictures_seen_in_training": len(self.trained_on)
            or (0 if self.pictures_known else None),
            "pictures_that_chose_the_weights": len(self.chose_weights),
            "skipped": len(self.skipped),
            "synthetic": self.synthetic,
            "by_person": {
                person: {"accuracy": right / count, "count": count}
                for person, (right, count) in self.by_person.items()
            },
            "wrong": [
                {"file": a.example.name, "label": a.truth, "answer": a.given} for a in self.wrong
            ],
        }

    def __repr__(self) -> str:
        figures = [f"{self.accuracy:.1%} of {len(self.labelled)}"] if self.labelled else []
        figures += [f"{name} error {degrees:.1f}°" for name, degrees in self.errors.items()]
        return f"<Evaluation: {', '.join(figures)}. {self.who}>"


def evaluate(
    model: Model, *data: Dataset | PathLike, progress: bool = False, anyway: bool = False
) -> Evaluation:
    """Score the labelled face, or else the largest, in each picture of the data sets."""
    datasets = [as_dataset(one, target=target_for(model), part="test") for one in data]
    for dataset in datasets:
        _check_classes(model, dataset)
    framed = [frame_dataset(dataset, model.framer, progress) for dataset in datasets]
    for size in () if anyway else {shown.size for one in framed for shown in one.shown}:
        model.check_suits(size)
    for one in framed:
        check_signs(one)
    return score(model, framed)


def target_for(model: Model) -> str | None:
    """The label to read from data that has several. None leaves a direction or angles."""
    # A model of format 1 does not say, but its classes may tell.
    target = model.provenance.target or target_of(model.classes, model.provenance.people)
    return None if target in ("direction", "angles") else target


def score(model: Model, framed: Sequence[Framed]) -> Evaluation:
    """`evaluate`, on pictures that have been framed already."""
    skipped = tuple(skip for one in framed for skip in (*one.dataset.skipped, *one.unreadable))
    shown = [shown for one in framed for shown in one.shown]
    if not shown:
        cause = f": {skipped[-1].name}: {skipped[-1].reason}" if skipped else ""
        names = ", ".join(one.dataset.name for one in framed)
        raise FaceposeError(f"{names}: no picture could be read{cause}")
    provenance = model.provenance
    # A collection's names say exactly which picture is which, so no likeness need be judged.
    hashes = [
        None if one.dataset.collection else s.perceptual_hash for one in framed for s in one.shown
    ]
    identities = [s.fingerprint for s in shown], hashes
    trained, chose = (known(m, *identities) for m in (provenance.trained, provenance.validated))
    given = (answer for one in framed for answer in answers(model, one))
    marked = tuple(
        answer._replace(trained_on=was_trained, chose_weights=did_choose)
        for answer, was_trained, did_choose in zip(given, trained, chose, strict=True)
    )
    seen = any(trained) or any(chose) or people_seen(provenance, framed)
    synthetic = all(one.dataset.synthetic for one in framed)
    on_record = bool(provenance.trained.exact) and not provenance.borrowed
    return Evaluation(marked, model.classes, seen, skipped, synthetic, on_record or seen is False)


def _check_classes(model: Model, dataset: Dataset) -> None:
    if dataset.angles and model.head.boundaries:
        return
    if not any(spelt_as(model.classes, label) for label in dataset.classes):
        nameless = model.classes[0] == "output 1"
        raise FaceposeError(
            f"{dataset.name}: none of its classes ({', '.join(dataset.classes):.200}) is "
            f"one of the model's ({', '.join(model.classes):.200})"
            + "; a .net file stores no names, so give them in order with --classes"
            * nameless
        )
