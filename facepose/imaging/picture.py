"""A picture, and what one can be read from."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from facepose.imaging.samples import Pixels


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    """An upright picture.

    `pixels` is contiguous, (H, W) or (H, W, 3): RGB from a file, an array's own order otherwise.
    `size` is (width, height) at full resolution, even where `pixels` was reduced.
    `stored_maximum` is the value that meant white in a PGM file; in `pixels` white is 255.
    """

    pixels: Pixels
    size: tuple[int, int]
    stored_maximum: int = 255

    @classmethod
    def whole(cls, pixels: Pixels, stored_maximum: int = 255) -> "Picture":
        return cls(pixels, (pixels.shape[1], pixels.shape[0]), stored_maximum)


@runtime_checkable
class Stored(Protocol):
    """A file that has no path, such as one in an archive. `str` gives its name."""

    def read_bytes(self) -> bytes: ...
