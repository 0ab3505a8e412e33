"""MediaPipe Face Mesh at its fastest: no spare faces, no iris, and no angles worked out."""

import sys
from pathlib import Path
from typing import Any

import cv2
from mediapipe.python.solutions.face_mesh import FaceMesh

from scripts.benchmark import tasks
from scripts.benchmark.tasks import Frames, Timing


def landmarks(mesh: Any, frame: Frames) -> Any:
    return mesh.process(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)).multi_face_landmarks


def _count(mesh: Any, frame: Frames) -> int:
    return len(mesh.process(frame).multi_face_landmarks or ())


def _time(path: str, static: bool = False) -> dict[str, Timing]:
    # Given RGB, it is not charged for converting.
    frames, faces = tasks.clip(path)[:: 4 if static else 1, ..., ::-1].copy(), tasks.faces_in(path)
    mesh, count = FaceMesh(static, faces or 1), len(frames)
    frames.flags.writeable = False
    mesh.process(frames[0])
    return tasks.finding(lambda: sum(_count(mesh, frame) for frame in frames), count, count * faces)


def groups(path: str) -> dict[str, Timing]:
    photos, mesh = tasks.groups(path), FaceMesh(True, 100)
    return tasks.finding(
        lambda: sum(min(_count(mesh, photo), faces) for photo, faces in photos),
        len(photos),
        sum(faces for _, faces in photos),
    )


def predict(path: Path) -> None:
    mesh = FaceMesh(static_image_mode=True)
    for file in sorted(path.iterdir()) if path.is_dir() else [path]:
        picture: Any = cv2.imread(str(file))
        print(file, bool(landmarks(mesh, picture)))


def live(path: Path) -> None:
    mesh, video = FaceMesh(), cv2.VideoCapture(str(path))
    while (read := video.read())[0]:
        print(bool(landmarks(mesh, read[1])))


def show(address: str) -> None:
    mesh, video = FaceMesh(), cv2.VideoCapture(address)
    while (read := video.read())[0]:
        landmarks(mesh, read[1])
        cv2.imshow("Face Mesh", read[1])
        cv2.waitKey(1)


if __name__ == "__main__":
    if sys.argv[1] == "show":
        show(sys.argv[2])
    elif command := {"predict": predict, "live": live}.get(sys.argv[1]):
        command(Path(sys.argv[2]))
    else:
        tasks.answer(
            track=_time, control=_time, several=_time, groups=groups, still=lambda p: _time(p, True)
        )
