"""An X11 screen in memory, for tests and timings of real windows."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def virtual_screen(width: int, height: int) -> Iterator[str]:
    """Yield its DISPLAY."""
    # Without -noreset, it turns a client away for a moment after the last one has left.
    line = f"Xvfb -noreset -displayfd 1 -screen 0 {width}x{height}x24 -nolisten tcp".split()
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()
