"""Data that comes divided into training, validation and test parts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from facepose.datasets.dataset import Example, Skipped
from facepose.errors import FaceposeError

# What to take for each request, best first. People say "eval" for either held-out part.
CHOICES = {
    "train": ("train",),
    "validation": ("validation", "evaluation"),
    "test": ("test", "evaluation", "validation"),
}
PART_NAMES = "train, val, dev, test, eval or holdout"

_PART = re.compile(
    r"(?:.*[ _-])?(?:(?P<train>train(?:ing)?)|(?P<test>test(?:ing)?|h[eo]ld[ _-]?out)"
    r"|(?P<validation>val|valid|validate|validation|dev|development)"
    r"|(?P<evaluation>eval|evaluation))"
    r"(?:[ _-]?(?:set|data|images|labels|split))?(?:[ _-]?\d+)?"
)


class Entry(NamedTuple):
    """What a reader made of one file or row, and the part that it belongs to, if any."""

    item: Example | Skipped
    part: str | None = None


@lru_cache(maxsize=1024)
def part_named(name: str) -> str | None:
    """The part that a name like `Train`, `dev` or `test_set` stands for."""
    match = _PART.fullmatch(name.strip().lower())
    return match.lastgroup if match else None


def part_among(folders: Iterable[str]) -> str | None:
    """The part that the first of `folders` to name one stands for."""
    return next(filter(None, map(part_named, folders)), None)


def choose_part(entries: Sequence[Entry], wanted: str | None, data: str) -> str | None:
    """The part that serves for `wanted`; None, for everything, where the data is not divided."""
    present = {entry.part for entry in entries if entry.part}
    if wanted is None or not present:
        return None
    if len(present) == 1 and all(part or isinstance(item, Skipped) for item, part in entries):
        return present.pop()
    for part in CHOICES[wanted]:
        if part in present:
            return part
    raise FaceposeError(f"{data}: has no {wanted} part, only {' and '.join(sorted(present))}")


def items_in(entries: Iterable[Entry], part: str | None) -> Iterator[Example | Skipped]:
    for item, own_part in entries:
        if part is None or own_part == part:
            yield item
        elif own_part is None and isinstance(item, Example):
            yield Skipped(item.name, "is in neither the training nor the test part")
        elif own_part is None:
            yield item
