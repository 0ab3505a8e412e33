"""The figures that are made from a model's answers to some cases."""

from collections.abc import Callable, Sequence

import numpy as np

from facepose.results import NO_FACE, Face
from scripts.webcam.cases import Case

Result = tuple[Case, Face | None]
Score = Callable[[list[Result]], str]


def meant(case: Case, faces: list[Face]) -> Face | None:
    """The face that the case is about, or the largest if it does not say."""
    return next((face for face in faces if not case.box or face.box.overlap(case.box) > 0.5), None)


def given(face: Face | None) -> str:
    return face.direction if face else NO_FACE


def found(results: list[Result]) -> str:
    return share([face is not None for _, face in results])


def right(results: list[Result]) -> str:
    """Of the plain cases. A face that is not found counts as wrong."""
    return share([given(face) == case.direction for case, face in results if case.direction])


def no_turn(results: list[Result]) -> str:
    return share([given(face) in ("straight", NO_FACE) for _, face in results])


def roll_within_ten(results: list[Result]) -> str:
    gaps = [
        abs(face.roll - case.pose.roll)
        for case, face in results
        if face and face.roll is not None and case.pose and case.pose.roll is not None
    ]
    return share([gap <= 10 for gap in gaps] + [False] * (len(results) - len(gaps)))


def rotation(results: list[Result]) -> str:
    """The mean angle between the label's rotation and the answer's. No roll counts as level."""
    gaps = [
        face.pose.angle_to(case.pose) for case, face in results if face and face.pose and case.pose
    ]
    return f"{np.mean(gaps):.1f}°" if gaps else "–"


def angles(results: list[Result]) -> str:
    """The mean errors of yaw, pitch and roll."""
    pairs = _pose_pairs(results)
    errors = np.abs(pairs[:, 0] - pairs[:, 1]).mean(axis=0) if len(pairs) else []
    return ", ".join(f"{error:.1f}°" for error in errors if not np.isnan(error)) or "–"


def pitch_slope(results: list[Result]) -> str:
    """The degrees of pitch that are answered for each that is labelled. Under 1, it is shrunk."""
    labelled, given = _pose_pairs(results)[:, :, 1].T
    return f"{np.polyfit(labelled, given, 1)[0]:.2f}" if len(given) else "–"


def _pose_pairs(results: list[Result]) -> np.ndarray:
    """(faces found, 2, 3): the label's angles, and the answer's."""
    pairs = [(case.pose, face.pose) for case, face in results if face]
    return np.array(pairs, float).reshape(-1, 2, 3)


def share(hits: Sequence[bool] | np.ndarray) -> str:
    return f"{100 * np.mean(hits):.1f} %" if len(hits) else "–"
