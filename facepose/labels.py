"""The names of classes: how they are compared, and which of them are directions."""

import unicodedata

from facepose.results import DIRECTIONS

_MEANINGS = {
    **{direction: direction for direction in DIRECTIONS},
    **dict.fromkeys(("center", "centre", "front", "frontal", "forward"), "straight"),
}
_OPPOSITE = {"left": "right", "right": "left"}


def class_key(label: str) -> str:
    """What two spellings of one class have in common: `Left`, `LEFT` and `left ` give `left`."""
    return " ".join(unicodedata.normalize("NFC", label.casefold()).split())


def direction_of(label: str) -> str | None:
    """The direction that a class's name means, if it is one: `Center` gives `straight`."""
    return _MEANINGS.get(class_key(label))


def spelt_as(classes: tuple[str, ...], label: str) -> str | None:
    """The one of `classes` that `label` means."""
    if label in classes:
        return label
    for meaning in (class_key, direction_of):
        for name in classes:
            if meaning(name) == meaning(label) is not None:
                return name
    return None


def mirror_twins(classes: tuple[str, ...]) -> list[int] | None:
    """The place of the class that each becomes in a mirror, or None unless that is known of all."""
    meanings = [direction_of(name) or "" for name in classes]
    twins = [_OPPOSITE.get(meaning, meaning) for meaning in meanings]
    known = all(meanings) and len(set(meanings)) == len(classes) and set(twins) == set(meanings)
    return [meanings.index(twin) for twin in twins] if known else None
