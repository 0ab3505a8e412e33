"""The pose that counts as straight, for a camera that is not in front of the face."""

import json
from collections import deque
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean

from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing

_SPAN = 0.5  # seconds over which a pose is averaged
_STILL = 5.0  # degrees; a pose further than this from the chosen one is a movement, not noise


@dataclass(frozen=True)
class Calibration:
    """The yaw and pitch, in degrees, that the camera sees when the person is at rest."""

    yaw: float
    pitch: float

    def __post_init__(self) -> None:
        if not (abs(self.yaw) <= 180 and abs(self.pitch) <= 180):
            raise FaceposeError("a calibration's angles must be from -180 to 180 degrees")

    def save(self, path: PathLike) -> None:
        with replacing(path) as scratch:
            scratch.write_text(json.dumps(asdict(self)) + "\n")

    @classmethod
    def load(cls, path: PathLike) -> "Calibration":
        try:
            with Path(path).open("rb") as file:
                saved = json.loads(file.read(4096))
            return cls(float(saved["yaw"]), float(saved["pitch"]))
        except OSError as error:
            raise FaceposeError(f"{path}: cannot be read: {error.strerror}") from error
        except (ValueError, LookupError, TypeError, RecursionError, FaceposeError) as error:
            raise FaceposeError(f"{path}: is not a calibration, with a yaw and a pitch") from error


class Calibrator:
    """Remembers the last few poses, so that `calibration` can be their mean."""

    def __init__(self, calibration: Calibration | None) -> None:
        self.calibration = calibration
        self.waiting = False
        self._recent: deque[tuple[float, float, float]] = deque(maxlen=256)

    def request(self) -> None:
        """Take the present pose or, if there is no face, the first half second of the next."""
        self.waiting = not self._recent
        if self._recent:
            self._take(*self._recent[-1][1:])

    def see(self, time: float, yaw: float, pitch: float) -> None:
        self._recent.append((time, yaw, pitch))
        if self.waiting:
            self._take(*self._recent[0][1:])
            self.waiting = time - self._recent[0][0] < _SPAN
        while time - self._recent[0][0] > _SPAN:
            self._recent.popleft()

    def lose_face(self) -> None:
        self._recent.clear()

    def _take(self, yaw: float, pitch: float) -> None:
        alike = [(y, p) for _, y, p in self._recent if max(abs(y - yaw), abs(p - pitch)) < _STILL]
        self.calibration = Calibration(*(round(fmean(a), 2) for a in zip(*alike, strict=True)))
