"""Timing a whole process."""

import os
import subprocess
import sys
from pathlib import Path
from resource import struct_rusage
from time import perf_counter

Command = list[str | Path]

_UNUSUAL = ("PYTHONDONTWRITEBYTECODE", "OPENBLAS_NUM_THREADS")


def usual_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _UNUSUAL}


def usage_of(command: Command) -> tuple[bytes, float, struct_rusage]:
    """What it printed, its seconds, and what else it used."""
    usual = usual_environment()
    start, quiet = perf_counter(), subprocess.DEVNULL
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=quiet, env=usual) as process:
        printed = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return printed, perf_counter() - start, usage
