"""MediaPipe Face Mesh at its fastest settings: one face, no iris, and no angles worked out."""

import sys
from pathlib import Path
from typing import Any

import cv2
from mediapipe.python.solutions.face_mesh import FaceMesh

from scripts.benchmark import tasks
from scripts.benchmark.tasks import Frames, Timing, timed


def landmarks(mesh: Any, frame: Frames) -> Any:
    return mesh.process(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)).multi_face_landmarks


def _time(frames: Frames, static: bool) -> dict[str, Timing]:
    # Given RGB, it is not charged for converting.
    frames, mesh = frames[..., ::-1].copy(), FaceMesh(static_image_mode=static)
    frames.flags.writeable = False
    mesh.process(frames[0])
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


if __name__ == "__main__":
    if command := {"predict": predict, "live": live}.get(sys.argv[1]):
        command(Path(sys.argv[2]))
    else:
        tasks.answer(
            track=lambda path: _time(tasks.clip(path), static=False),
            still=lambda path: _time(tasks.clip(path)[::4], static=True),
        )
