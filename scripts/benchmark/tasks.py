"""What every contender is asked to do, and how it is timed. Imports nothing of facepose."""

import json
import os
import sys
from collections.abc import Callable
from itertools import product
from pathlib import Path
from time import perf_counter, process_time, sleep
from typing import Any

import numpy as np

Timing = tuple[float, ...]  # seconds of wall and of processor time, and any share of faces found
Frames = np.ndarray[Any, Any]

DENSE = list(product((3, 30, 64), (1, 32, 128)))  # hidden units, batch
FILTERS = ((16, 5, 2), (32, 3, 1), (48, 3, 2), (64, 3, 2))  # units, size, stride
RATE, MOMENTUM = 0.01, 0.9
THREADS = int(os.environ.get("BENCHMARK_THREADS", 1))


def timed(work: Callable[[], object], count: int) -> Timing:
    """For each of the `count` things that `work` does."""
    sleep(0.3)  # BLAS threads spin for a moment after an import, whatever runs next.
    wall, processor = perf_counter(), process_time()
    work()
    return (perf_counter() - wall) / count, (process_time() - processor) / count


def finding(count_faces: Callable[[], int], frames: int, faces: int) -> dict[str, Timing]:
    """The time for a frame, and how many of the `faces` in all the frames were answered."""
    counts: list[int] = []
    timing = timed(lambda: counts.append(count_faces()), frames)
    return {"": (*timing, counts[0] / faces) if faces else timing}


def examples(count: int) -> tuple[Frames, Frames]:
    rng = np.random.default_rng(0)
    return rng.random((count, 960), np.float32) - 0.5, rng.integers(4, size=count)


def epochs_for(batch: int) -> int:
    """Of 1,024 examples: enough to swamp the cost of starting."""
    return 1 if batch == 1 else 20


def clip(path: str) -> Frames:
    """BGR frames at 30 a second, decoded beforehand."""
    frames: Frames = np.load(path)
    return frames


def faces_in(path: str) -> int:
    """In each frame, as its name says."""
    return {"empty": 0, "2 faces": 2, "4 faces": 4}.get(Path(path).stem, 1)


def groups(path: str) -> list[tuple[Frames, int]]:
    """Photos, each with the number of its faces that count."""
    photos = np.load(path)
    return [(np.dstack([photos[name]] * 3), int(name.split()[1])) for name in photos]


def answer(**tasks: Callable[..., dict[str, Timing]]) -> None:
    """Run the task that the command line names, and print its timings."""
    print(json.dumps(tasks[sys.argv[1]](*sys.argv[2:])))
