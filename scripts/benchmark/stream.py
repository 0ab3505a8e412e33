"""The share of a core that a program takes while it watches a camera and shows it."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, cycle
from pathlib import Path
from threading import Thread
from time import monotonic, sleep

from scripts.benchmark.processes import Command, usual_environment
from scripts.virtual_screen import virtual_screen

ADDRESS = "ADDRESS"  # stands for the camera's in a command
_RATE, _SETTLING, _SECONDS = 30, 3, 6


@contextmanager
def _camera(folder: Path) -> Iterator[str]:
    """The folder's JPEG files as an MJPEG stream on loopback."""
    frames = [path.read_bytes() for path in sorted(folder.iterdir())]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            start = monotonic()
            with suppress(OSError):
                for number, jpeg in zip(count(), cycle(frames)):
                    sleep(max(start + number / _RATE - monotonic(), 0))
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}"
                    self.wfile.write(head.encode() + b"\r\n\r\n" + jpeg + b"\r\n")

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/camera.mjpg"
        server.shutdown()


def _processor_seconds(process: int) -> float:
    """With those of the processes that it started."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # It may have ended since.
            fields = path.read_text().rpartition(")")[2].split()
            if process in (int(path.parent.name), int(fields[1])):
                ticks += int(fields[11]) + int(fields[12])
    return ticks / os.sysconf("SC_CLK_TCK")


def share_of_a_core(command: Command, frames: Path) -> float:
    """In per cent, once the program has settled."""
    with _camera(frames) as address, virtual_screen(1920, 1080) as display:
        line = [address if word == ADDRESS else word for word in command]
        environment, quiet = usual_environment() | {"DISPLAY": display}, subprocess.DEVNULL
        with subprocess.Popen(line, stdout=quiet, stderr=quiet, env=environment) as process:
            sleep(_SETTLING)
            before = _processor_seconds(process.pid)
            sleep(_SECONDS)
            used = _processor_seconds(process.pid) - before
            if process.poll() is not None:
                raise SystemExit(f"ended early: {' '.join(map(str, line))}")
            process.kill()
    return 100 * used / _SECONDS
