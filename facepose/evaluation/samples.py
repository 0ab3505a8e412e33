"""Windows to try a network's units on: the user's, or the shipped bank's."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from facepose.datasets import Dataset, as_dataset
from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.imaging.reading import Pixels
from facepose.inference.bank import shipped_bank
from facepose.inference.framed import frame_dataset
from facepose.inference.model import Model

_FACES_IN_A_PORTRAIT = 60
_MOST_PICTURES, _FROM_THE_BANK = 2000, 300


class Sample(NamedTuple):
    """A unit's portrait is the mean of the `best` of these `windows` (count, 30, 32).

    `words` says which those are: "the 60 pictures of faces/". They are `typical` unless they are
    the bank's for a model of whole pictures, whose own pictures could show anything.
    """

    windows: Pixels
    best: int
    words: str
    typical: bool = True

    @classmethod
    def of(cls, windows: Pixels, name: str) -> "Sample":
        # Any more than a tenth of them, and every portrait would be much the same.
        best = min(max(len(windows) // 10, 1), _FACES_IN_A_PORTRAIT)
        return cls(windows, best, f"the {best} picture{'s' * (best > 1)} of {name}")


def sample_for(
    model: Model, data: Dataset | PathLike | None = None, progress: bool = False
) -> Sample:
    """`data` as `model` sees it or, with none, strangers who are framed as its pictures are."""
    if data is None:
        return _strangers(model.preparation.framing == "face")
    data = as_dataset(data)
    some = data.subset(np.random.default_rng(0).permutation(len(data))[:_MOST_PICTURES])
    windows = frame_dataset(some, model.framer, progress).windows
    if len(windows) < 2:
        raise FaceposeError(f"{data.name}: has too few pictures with a face to draw portraits")
    return Sample.of(windows, Path(data.name).name or data.name)


@cache
def _strangers(on_the_face: bool) -> Sample:
    windows = shipped_bank().windows[:_FROM_THE_BANK] if on_the_face else shipped_bank().portraits
    both_ways = np.concatenate([windows, windows[:, :, ::-1]])
    best = len(both_ways) // 20
    return Sample(both_ways, best, f"the {best} strangers of the shipped bank", on_the_face)
