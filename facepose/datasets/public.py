"""Public collections whose pictures carry their labels: in their names, or in a file beside each.

They are the CMU faces, Pointing'04, AFLW2000 and 300W-LP.
"""

import io
import math
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from facepose.datasets.angles import in_fractions
from facepose.datasets.archives import File, Files, open_file
from facepose.datasets.cmu import cmu_name
from facepose.datasets.dataset import Example, Skipped
from facepose.errors import FaceposeError
from facepose.results import Box, Pose

# Papers leave out the faces of AFLW2000 and 300W-LP that have an angle beyond this.
MAX_DEGREES = 99

# The person, a series and a number, then the tilt and the pan that they were asked to look at.
_POINTING = re.compile(r"(?:.*[/\\])?(person(?:ne)?(\d\d)\d{3}([+-]\d+)([+-]\d+))\.\w+", re.I)
# 300W-LP turns each face of its four sources to many poses, and numbers them.
_300W_LP = re.compile(r"(?:.*[/\\])?((?:AFW|HELEN|IBUG|LFPW)_[^/\\]+)_\d+\.\w+")


def by_name(file: File) -> Example | None:
    """The example that a CMU or Pointing'04 picture is by its name; None for any other name."""
    name = str(file)
    if cmu := cmu_name(name):
        return Example(name, cmu.direction, cmu.person, file)
    if match := _POINTING.fullmatch(name):
        pose = Pose(float(match[4]), float(match[3]), math.nan)
        return Example(name, "", match[2], file, angles=pose)
    return None


def is_pointing(path: str) -> bool:
    return _POINTING.fullmatch(path) is not None


def person_named(file: File) -> str | None:
    return example.person if (example := by_name(file)) else None


def without_copies(paths: Iterable[str]) -> list[str]:
    """Keep each named picture once, at its largest size, and every other path."""
    best: dict[object, tuple[int, str]] = {}
    for path in paths:
        cmu, pointing = cmu_name(path), _POINTING.fullmatch(path)
        key = cmu[:4] if cmu else pointing[1] if pointing else path
        reduction = cmu.reduction if cmu else 1
        if key not in best or reduction < best[key][0]:
            best[key] = reduction, path
    return [path for _, path in best.values()]


def pose_files(pictures: Files, others: Files) -> Files:
    """The `.mat` beside each picture, by the picture's path, if the data is of AFLW2000's form."""
    beside = ((path, others.get(f"{path.rpartition('.')[0]}.mat")) for path in pictures)
    mats = {path: mat for path, mat in beside if mat}
    return mats if any("Pose_Para" in _variables(mat) for mat in list(mats.values())[:20]) else {}


def by_pose_file(picture: File, mat: File) -> Example | Skipped:
    """The example that a picture of AFLW2000 or 300W-LP is, with its labelled face's box."""
    name, variables = str(picture), _variables(mat)
    try:
        pitch, yaw, roll = map(math.degrees, variables["Pose_Para"].ravel()[:3].tolist())
        box = _around(variables.get("pt3d_68", variables.get("pt2d")), picture)
    except (LookupError, TypeError, ValueError, AttributeError):
        return Skipped(name, "has a .mat file that is damaged, or holds no Pose_Para")
    except FaceposeError as error:
        return Skipped(name, str(error).removeprefix(f"{name}: "))
    if not all(abs(angle) <= MAX_DEGREES for angle in (yaw, pitch, roll)):
        return Skipped(name, f"has an angle past {MAX_DEGREES}°, which papers drop", harmless=True)
    source = _300W_LP.fullmatch(name)
    pose = Pose.from_pitch_first(yaw, pitch, roll)
    return Example(name, "", source[1] if source else None, picture, box, pose)


def _variables(mat: File) -> dict[str, Any]:
    from scipy.io import loadmat

    try:
        with open_file(mat) as file:
            # SciPy takes anything without this mark for the oldest format, and plods through it.
            content = b"MATLAB" + file.read() if file.read(6) == b"MATLAB" else b""
        return dict(loadmat(io.BytesIO(content), variable_names=("Pose_Para", "pt3d_68", "pt2d")))
    except Exception:  # SciPy raises errors of every kind on damaged files.
        return {}


def _around(landmarks: Any, picture: File) -> Box | None:
    if landmarks is None:
        return None
    points = np.asarray(landmarks[:2], float)
    (left, top), (right, bottom) = points.min(axis=1).tolist(), points.max(axis=1).tolist()
    is_a_box = right > left and bottom > top
    return in_fractions(Box(left, top, right - left, bottom - top), picture) if is_a_box else None
