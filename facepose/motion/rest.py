"""The pose that counts as straight, for a camera that is not in front of the face."""

import json
from collections import deque
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median

from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing
from facepose.results import Pose

SPAN = 0.5  # seconds over which a resting pose is taken
_STILL, _ALIKE = 2.0, 8.0  # degrees that a still head may wander, and a trembling one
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


class RecentPoses:
    """One person's poses over the last few seconds."""

    def __init__(self, seconds: float = SPAN) -> None:
        self._kept, self._poses = seconds, deque[tuple[float, Pose]]()

    def add(self, time: float, pose: Pose) -> None:
        self._poses.append((time, pose))
        while len(self._poses) > 1 and time - self._poses[1][0] >= self._kept:
            self._poses.popleft()

    def clear(self) -> None:
        self._poses.clear()

    def spans(self, seconds: float) -> bool:
        return bool(self._poses) and self._poses[-1][0] - self._poses[0][0] >= seconds - 1e-6

    def is_still(self, seconds: float) -> bool:
        angles = zip(*self._last(seconds), strict=True)
        return self.spans(seconds) and all(max(each) - min(each) <= _STILL for each in angles)

    def rest(self, seconds: float = SPAN) -> Calibration:
        """The median of those that are like the latest, which leaves out the way there."""
        poses = self._last(seconds)
        alike = [pose for pose in poses if pose.angle_to(poses[0]) < _ALIKE]
        return Calibration.of(Pose(*map(median, zip(*alike, strict=True))))

    def _last(self, seconds: float) -> list[Pose]:
        """Newest first."""
        poses = []
        for time, pose in reversed(self._poses):
            poses.append(pose._replace(roll=pose.roll or 0.0))
            if self._poses[-1][0] - time >= seconds - 1e-6:
                break
        return poses
