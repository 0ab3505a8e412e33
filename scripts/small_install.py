"""Make the small install of docs/install.md in a scratch folder, and try the commands in it.

uv run python -m scripts.small_install
"""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from facepose.datasets import draw_head

PACKAGES = ["numpy", "pillow", "threadpoolctl", "opencv-python-headless", "av"]
_PROJECT = Path(__file__).parents[1]
_YAWS = {"left": -48, "right": 48}
_FRAMES_EACH = 20


def install(folder: Path) -> Path:
    """Return the `facepose` program."""
    subprocess.run(["uv", "venv", "-q", folder], check=True)
    for packages in (PACKAGES, ["--no-deps", str(_PROJECT)]):
        subprocess.run(["uv", "pip", "install", "-q", "-p", folder, *packages], check=True)
    return folder / "bin" / "facepose"


def make_inputs(folder: Path) -> None:
    """A drawn head that looks left and then right."""
    clip = cv2.VideoWriter(
        str(folder / "clip.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 20, (240, 180)
    )
    for direction, yaw in _YAWS.items():
        picture = cv2.cvtColor(draw_head(yaw, 0, 1, (240, 180)), cv2.COLOR_GRAY2BGR)
        cv2.imwrite(str(folder / f"{direction}.jpg"), picture)
        for _ in range(_FRAMES_EACH):
            clip.write(picture)
    clip.release()


def check(program: Path, folder: Path) -> None:
    def run(line: str) -> subprocess.CompletedProcess[str]:
        words = [str(program), *line.split()]
        return subprocess.run(
            words, cwd=folder, env={}, capture_output=True, text=True, check=False
        )

    def expect(line: str, holds: bool, result: subprocess.CompletedProcess[str]) -> None:
        if not holds:
            raise SystemExit(f"facepose {line} went wrong:\n{result.stdout}{result.stderr}")
        print(f"ok: facepose {line}")

    for line in (
        "predict left.jpg right.jpg --json",
        "live clip.mp4 --json",
        "track clip.mp4 --json",
    ):
        result = run(line)
        rows = [json.loads(row) for row in result.stdout.splitlines()]
        answers = [row.get("faces", [row])[0]["direction"] for row in rows]
        expect(line, not result.returncode and answers[:1] + answers[-1:] == list(_YAWS), result)
    for line, package in {
        "demo": "scikit-image",
        "export -o webcam.onnx": "onnx",
    }.items():
        result = run(line)
        expect(line, result.stderr.endswith(f"pip install {package}\n"), result)


def main() -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        make_inputs(folder)
        check(install(folder / "environment"), folder)


if __name__ == "__main__":
    main()
