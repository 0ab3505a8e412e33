"""The pose that counts as straight, for a camera that is not in front of the face."""

import json
from collections import deque
from dataclasses import asdict, dataclass
from pathlib import Path

from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing
from facepose.finding import rotations
from facepose.results import Pose

_SPAN = 0.5  # seconds over which a pose is averaged
_STILL = 6.0  # degrees; a pose further than this from the chosen one is a movement, not noise
_NONSENSE = ArithmeticError, ValueError, LookupError, TypeError, RecursionError, FaceposeError


@dataclass(frozen=True)
class Calibration:
    """The angles of a `Pose`, in degrees, that the camera sees when the person is at rest."""

    yaw: float
    pitch: float
    roll: float = 0.0

    def __post_init__(self) -> None:
        if not all(abs(angle) <= 180 for angle in (self.yaw, self.pitch, self.roll)):
            raise FaceposeError("a calibration's angles must be from -180 to 180 degrees")

    @classmethod
    def of(cls, pose: Pose) -> "Calibration":
        return cls(*(round(angle or 0.0, 2) for angle in pose))

    @property
    def pose(self) -> Pose:
        return Pose(self.yaw, self.pitch, self.roll)

    def save(self, path: PathLike) -> None:
        with replacing(path) as scratch:
            scratch.write_text(json.dumps(asdict(self)) + "\n")

    @classmethod
    def load(cls, path: PathLike) -> "Calibration":
        try:
            with Path(path).open("rb") as file:
                saved = json.loads(file.read(4096))
            read = cls(float(saved["yaw"]), float(saved["pitch"]), float(saved.get("roll", 0)))
            # Version 0.1 saved no roll, and its yaw and pitch were in another order.
            return read if "roll" in saved else cls.of(Pose.from_pitch_first(*read.pose))
        except OSError as error:
            raise FaceposeError(f"{path}: cannot be read: {error.strerror}") from error
        except json.JSONDecodeError as error:
            cause = f"line {error.lineno} is not JSON"
            raise FaceposeError(f"{path}: is not a calibration: {cause}") from error
        except _NONSENSE as error:
            raise FaceposeError(f"{path}: is not a calibration, with a yaw and a pitch") from error


class Calibrator:
    """Remembers the last few poses, so that `calibration` can be their mean."""

    def __init__(self, calibration: Calibration | None) -> None:
        self.calibration = calibration
        self.waiting = False
        self._recent: deque[tuple[float, Pose]] = deque(maxlen=256)

    def request(self) -> None:
        """Take the present pose or, if there is no face, the first half second of the next."""
        self.waiting = not self._recent
        if self._recent:
            self._take(self._recent[-1][1])

    def see(self, time: float, pose: Pose) -> None:
        self._recent.append((time, pose))
        if self.waiting:
            since, first = self._recent[0]
            self._take(first)
            self.waiting = time - since < _SPAN
        while time - self._recent[0][0] > _SPAN:
            self._recent.popleft()

    def lose_face(self) -> None:
        self._recent.clear()

    def _take(self, chosen: Pose) -> None:
        alike = [pose for _, pose in self._recent if pose.angle_to(chosen) < _STILL]
        self.calibration = Calibration.of(rotations.mean(alike))
