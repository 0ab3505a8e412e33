"""The CMU Face Images: what their file names say, and their download."""

import os
import re
import sys
from collections.abc import Iterable
from typing import NamedTuple

from facepose.errors import FaceposeError

URL = "https://archive.ics.uci.edu/static/public/124/cmu+face+images.zip"
SHA256 = "01a8b6cc58ac2f825f72abd6cf2b393df067c6529d96f7a90b22dede71b142cc"
NAME_FORM = "person_direction_expression_eyes"

_EXPRESSIONS, _EYES = ("neutral", "happy", "sad", "angry"), ("open", "sunglasses")
_NAME = re.compile(
    rf"(.+)_(left|straight|right|up|down)_({'|'.join(_EXPRESSIONS)})_({'|'.join(_EYES)})"
    r"(?:_([24]))?\.\w+"
)


class CmuName(NamedTuple):
    person: str
    direction: str
    expression: str
    eyes: str
    reduction: int

    @property
    def stem(self) -> str:
        return "_".join(self[:4]) + (f"_{self.reduction}" if self.reduction > 1 else "")

    def label(self, target: str) -> str:
        return str(getattr(self, target))


def cmu_name(path: str) -> CmuName | None:
    """What a name like `an2i/an2i_left_happy_open_4.pgm` says; None for any other name."""
    match = _NAME.fullmatch(path.replace("\\", "/").rpartition("/")[2].lower())
    return match and CmuName(match[1], match[2], match[3], match[4], int(match[5] or 1))


def target_of(classes: Iterable[str], people: Iterable[str]) -> str:
    """The target that a model with these classes, trained on these people, has learnt."""
    labels = {"expression": _EXPRESSIONS, "eyes": _EYES, "person": people}
    return next((name for name in labels if set(classes) == set(labels[name])), "direction")


def download(*, progress: bool) -> str:
    """The path of the checked archive, which is fetched only if it is not in the cache."""
    import pooch

    cache = os.environ.get("FACEPOSE_CACHE") or pooch.os_cache("facepose")
    pooch.get_logger().setLevel("INFO" if progress else "WARNING")
    bar = progress and sys.stderr.isatty()
    try:
        return str(pooch.retrieve(URL, SHA256, "cmu.zip", cache, progressbar=bar))
    except (OSError, ValueError) as error:
        raise FaceposeError(
            f"cmu: the download failed: {_cause(error)}. "
            f"Fetch {URL} another way, and give that file in place of cmu"
        ) from error


def _cause(error: OSError | ValueError) -> str:
    if not isinstance(error, OSError):
        return "the file that came does not have the published checksum"
    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered {response.status_code} {response.reason}"
    if error.strerror:
        return f"the cache (set by FACEPOSE_CACHE) cannot be written: {error.strerror}"
    return "the server could not be reached, or the connection broke"
