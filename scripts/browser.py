"""Chromium with a clip as its camera, for tests, timings and the README's screenshot."""

import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import cv2
from playwright.sync_api import Browser, sync_playwright

from facepose.imaging.reading import Pixels


def write_camera_clip(path: Path, frames: Sequence[Pixels], rate: int) -> Path:
    """Grey or BGR frames, in the format that Chromium takes."""
    rows, columns = frames[0].shape[:2]
    with path.open("wb") as file:
        file.write(f"YUV4MPEG2 W{columns} H{rows} F{rate}:1 Ip A1:1 C420jpeg\n".encode())
        for frame in frames:
            colour = cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR) if frame.ndim == 2 else frame
            file.write(b"FRAME\n" + cv2.cvtColor(colour, cv2.COLOR_BGR2YUV_I420).tobytes())
    return path


@contextmanager
def chromium(clip: Path) -> Iterator[Browser]:
    options = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={clip}",
        "--disable-background-networking",
        "--disable-gpu",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options)


@contextmanager
def running_studio() -> Iterator[str]:
    """Yield its address, without the last slash."""
    line = [sys.executable, "-m", "facepose", "studio", "--no-browser"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()[-1].rstrip("/")
        finally:
            server.terminate()
