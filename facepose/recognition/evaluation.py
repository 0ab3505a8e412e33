"""Scoring a model on labelled pictures."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from facepose.datasets import Dataset, Example, Skipped, class_key
from facepose.errors import FaceposeError
from facepose.imaging.reading import read_picture
from facepose.recognition.face import NO_FACE, Face
from facepose.recognition.model import Model
from facepose.recognition.parallel import in_order
from facepose.recognition.views import SHORTER_SIDE
from facepose.recognition.windows import fingerprint, unreadable


class Answer(NamedTuple):
    example: Example
    truth: str  # the label, spelt as the model spells it
    face: Face | None
    trained_on: bool = False  # this very picture

    @property
    def given(self) -> str:
        return self.face.direction if self.face else NO_FACE

    @property
    def right(self) -> bool:
        return self.given == self.truth


@dataclass(frozen=True, repr=False)
class Evaluation:
    """A picture in which no face is found counts as wrong; one that cannot be read is skipped.

    `people_seen` says whether anyone scored was in the training data; None if that is not known.
    """

    answers: tuple[Answer, ...]
    classes: tuple[str, ...]
    people_seen: bool | None
    skipped: tuple[Skipped, ...] = ()
    synthetic: bool = False

    @property
    def count(self) -> int:
        return len(self.answers)

    @property
    def accuracy(self) -> float:
        return sum(answer.right for answer in self.answers) / self.count

    @property
    def confusion(self) -> dict[str, dict[str, int]]:
        """`confusion[label][answer]` is a number of pictures."""
        counts = Counter((answer.truth, answer.given) for answer in self.answers)
        truths, given = ({pair[side] for pair in counts} for side in (0, 1))
        rows = [c for c in self.classes if c in truths] + sorted(truths.difference(self.classes))
        columns = [*self.classes, *sorted(given.difference(self.classes))]
        return {row: {column: counts[row, column] for column in columns} for row in rows}

    @property
    def trained_on(self) -> list[str]:
        """The names of the scored pictures that were also training pictures."""
        return [answer.example.name for answer in self.answers if answer.trained_on]

    @property
    def who(self) -> str:
        """A sentence on whether the people were seen in training."""
        who = "drawn (synthetic) heads" if self.synthetic else "people"
        if self.people_seen is None:
            return f"Whether these {who} were seen in training is not known: persons are not named."
        if self.people_seen:
            return f"Some or all of these {who} were seen in training; expect less on strangers."
        return f"None of these {who} was seen in training."

    def tally(self, key: Callable[[Answer], str | None]) -> dict[str, tuple[int, int]]:
        """(right, count) for each value that `key` gives."""
        counts = Counter(filter(None, map(key, self.answers)))
        right = Counter(key(answer) for answer in self.answers if answer.right)
        return {name: (right[name], count) for name, count in counts.items()}

    def as_json(self) -> dict[str, Any]:
        return {
            "accuracy": self.accuracy,
            "count": self.count,
            "confusion": self.confusion,
            "people_seen_in_training": self.people_seen,
            "pictures_seen_in_training": len(self.trained_on),
            "skipped": len(self.skipped),
            "synthetic": self.synthetic,
        }

    def __repr__(self) -> str:
        return f"<Evaluation: {self.accuracy:.1%} of {self.count}. {self.who}>"


def evaluate(model: Model, *datasets: Dataset, progress: bool = False) -> Evaluation:
    """Score the largest face in each picture of the data sets."""
    spelling = {class_key(name): name for name in model.classes}
    for dataset in datasets:
        if not any(class_key(label) in spelling for label in dataset.classes):
            raise FaceposeError(
                f"{dataset.name}: none of its classes ({', '.join(dataset.classes):.200}) is "
                f"one of the model's ({', '.join(model.classes):.200})"
            )

    def answer(example: Example) -> Answer:
        picture = read_picture(example.source, shorter_side=SHORTER_SIDE)
        faces = model.predict(picture)
        known = model.provenance.fingerprints
        trained_on = bool(known) and fingerprint(example, picture) in known
        truth = spelling.get(class_key(example.label), example.label)
        return Answer(example, truth, faces[0] if faces else None, trained_on)

    examples = [example for dataset in datasets for example in dataset.examples]
    answers, skipped = [], [skip for dataset in datasets for skip in dataset.skipped]
    results = in_order(answer, examples, "scoring" if progress else None)
    for example, result in zip(examples, results, strict=True):
        if isinstance(result, FaceposeError):
            skipped.append(unreadable(example, result))
        else:
            answers.append(result)
    if not answers:
        cause = f": {skipped[-1].name}: {skipped[-1].reason}" if skipped else ""
        raise FaceposeError(
            f"{', '.join(d.name for d in datasets)}: no picture could be read{cause}"
        )
    synthetic = all(dataset.synthetic for dataset in datasets)
    seen = any(answer.trained_on for answer in answers) or model.provenance.has_seen(examples)
    return Evaluation(tuple(answers), model.classes, seen, tuple(skipped), synthetic)
