"""MediaPipe Face Mesh at its fastest: no spare faces, no iris, and no angles worked out."""

import sys
from pathlib import Path
from typing import Any

import cv2
from mediapipe.python.solutions.face_mesh import FaceMesh

from scripts.benchmark import tasks
from scripts.benchmark.tasks import Frames, Timing, timed


def landmarks(mesh: Any, frame: Frames) -> Any:
    return mesh.process(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)).multi_face_landmarks


def _time(frames: Frames, static: bool, faces: int = 1) -> dict[str, Timing]:
    # Given RGB, it is not charged for converting.
    frames, mesh = frames[..., ::-1].copy(), FaceMesh(static, faces)
    frames.flags.writeable = False
    found = mesh.process(frames[0]).multi_face_landmarks
    assert faces == 1 or len(found) == faces
    return {"": timed(lambda: [mesh.process(frame) for frame in frames], len(frames))}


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
            track=lambda path: _time(tasks.clip(path), static=False),
            several=lambda path: _time(tasks.clip(path), False, tasks.faces_in(path)),
            still=lambda path: _time(tasks.clip(path)[::4], static=True),
        )
