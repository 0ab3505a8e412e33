"""What a model was trained on, so that an evaluation can say what it had seen."""

from dataclasses import dataclass

SKETCH_BYTES = 32


@dataclass(frozen=True)
class Marks:
    """Enough to know some pictures again, and not enough to show them.

    A fingerprint is the same for exact copies. A sketch is nearly the same for near copies.
    """

    fingerprints: frozenset[int] = frozenset()
    sketches: frozenset[bytes] = frozenset()

    def __or__(self, other: "Marks") -> "Marks":
        return Marks(self.fingerprints | other.fingerprints, self.sketches | other.sketches)


@dataclass(frozen=True)
class Provenance:
    """`people` includes "" if some examples named nobody, and `sources` tie each to the data set
    that named them. `validated` marks the pictures that chose the weights. `target` is the label
    that was read from the data. A `cmu_only` model has seen nothing but whole CMU pictures."""

    people: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    trained: Marks = Marks()
    validated: Marks = Marks()
    synthetic: bool = False
    target: str | None = None
    cmu_only: bool = False
