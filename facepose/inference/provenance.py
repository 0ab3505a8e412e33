"""What a model was trained on, so that an evaluation can say what it had seen."""

from dataclasses import dataclass

import numpy as np

from facepose.formats.networks import require
from facepose.formats.upgrading import Parts

HASH_BYTES = 32


@dataclass(frozen=True)
class Fingerprints:
    """Enough to know some pictures again, and not enough to show them.

    An `exact` hash is the same for copies. A `perceptual` one is nearly the same for near copies.
    """

    exact: frozenset[int] = frozenset()
    perceptual: frozenset[bytes] = frozenset()

    def __or__(self, other: "Fingerprints") -> "Fingerprints":
        return Fingerprints(self.exact | other.exact, self.perceptual | other.perceptual)

    def saved(self, prefix: str) -> Parts:
        return {
            f"{prefix}fingerprints": np.array(sorted(self.exact), np.uint64),
            f"{prefix}sketches": np.array([list(h) for h in sorted(self.perceptual)], np.uint8),
        }

    @classmethod
    def from_saved(cls, arrays: Parts, prefix: str) -> "Fingerprints":
        exact, perceptual = (arrays.get(prefix + kind, ()) for kind in ("fingerprints", "sketches"))
        require({len(h) for h in perceptual} <= {HASH_BYTES}, "its fingerprints are damaged")
        return cls(frozenset(map(int, exact)), frozenset(map(bytes, perceptual)))


@dataclass(frozen=True)
class Provenance:
    """`people` includes "" if some examples named nobody, and `sources` tie each to the data set
    that named them. `validated` are the pictures that chose the weights. `target` is the label
    that was read from the data. A `cmu_only` model has seen nothing but whole CMU pictures.
    `borrowed` names the model that its hidden layers were taken from."""

    people: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    trained: Fingerprints = Fingerprints()
    validated: Fingerprints = Fingerprints()
    synthetic: bool = False
    target: str | None = None
    cmu_only: bool = False
    borrowed: str | None = None

    @property
    def whose(self) -> str:
        """What any picture of borrowed units must say."""
        words = f"What these units see is from {self.borrowed}, not learned here."
        return words if self.borrowed else ""

    def saved(self) -> tuple[Parts, Parts]:
        """Its part of a model file's header, and its arrays."""
        header = {name: v for name, v in vars(self).items() if not isinstance(v, Fingerprints)}
        return header, self.trained.saved("") | self.validated.saved("validation_")

    @classmethod
    def from_saved(cls, header: Parts, arrays: Parts) -> "Provenance":
        return cls(
            tuple(map(str, header["people"])),
            tuple(map(str, header["sources"])),
            Fingerprints.from_saved(arrays, ""),
            Fingerprints.from_saved(arrays, "validation_"),
            bool(header["synthetic"]),
            header["target"] and str(header["target"]),
            bool(header["cmu_only"]),
            header["borrowed"] and str(header["borrowed"]),
        )
