"""The pointer in a closed loop: a simulated user turns a drawn head to click on small targets.

    python -m scripts.pointer_trial [--people 5] [--targets 10]

The user sees only the pointer, and the controller sees only noisy pictures of the head.
"""

import argparse
import math
from collections import deque
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

import numpy as np

import facepose
from facepose.control.actions import Click, Move, Point
from facepose.control.controller import DRY_SCREEN
from facepose.control.settings import PRESETS, Settings
from facepose.control.steering import Steering
from facepose.datasets import draw_head
from facepose.imaging.samples import Pixels

RATE = 30
TARGET = 32  # pixels across
GIVE_UP_AFTER = 15.0  # seconds
SENSOR_NOISE = 4  # grey levels

# The simulated user.
_REACTION = 0.2  # seconds by which what they see of the pointer is out of date
_TREMOR = 0.03  # degrees
_CLUMSINESS = 0.1  # the share by which a quick movement goes astray
_FAR, _EXPECTED_GAIN = 150, 85.0  # pixels, and pixels a degree
_HOMING = 1.0, 5.0  # the least and most degrees a second


def noisy(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    noise = SENSOR_NOISE * rng.standard_normal(pixels.shape, np.float32)
    return np.asarray(np.clip(pixels + noise, 0, 255), np.uint8)


class Attempt(NamedTuple):
    hit: bool  # the first click was on the target
    seconds: float


class Trial:
    def __init__(self, steering: Steering, person: int, size: Point = (320, 240)) -> None:
        self._steering, self._person, self._size = steering, person, size
        self._rng = np.random.default_rng(person)
        self._head, self._time = np.array([0.0, -5.0]), 0.0
        self._pointer = np.array(DRY_SCREEN) / 2
        self._seen = deque([self._pointer], round(_REACTION * RATE))
        for _ in range(RATE):
            self._frame()

    def attempt(self, target: Point) -> Attempt:
        start = self._time
        for angles in self._movements(np.array(target)):
            self._head = angles
            click = self._frame()
            if click or self._time - start > GIVE_UP_AFTER:
                break
        miss = max(abs(click.x - target[0]), abs(click.y - target[1])) if click else math.inf
        return Attempt(miss <= TARGET / 2, self._time - start)

    def _movements(self, target: np.ndarray) -> Iterator[np.ndarray]:
        """As people aim: one quick movement towards a far target, and slow homing on a near one."""
        while True:
            error = (target - self._seen[0]) * [1, -1]
            distance = math.hypot(*error)
            if distance > _FAR:
                yield from self._quick(error / _EXPECTED_GAIN)
            elif distance > TARGET / 4:
                yield self._head + error / distance * np.clip(distance / 20, *_HOMING) / RATE
            else:
                yield self._head

    def _quick(self, turn: np.ndarray) -> Iterator[np.ndarray]:
        turn = turn + self._rng.normal(0, _CLUMSINESS * math.hypot(*turn), 2)
        seconds = 0.2 + math.hypot(*turn) / 60
        t = np.linspace(0, 1, round(seconds * RATE) + 1)[1:, None]
        yield from self._head + turn * (10 * t**3 - 15 * t**4 + 6 * t**5)  # minimum jerk
        yield from [self._head] * len(self._seen)

    def _frame(self) -> Click | None:
        yaw, pitch = self._head + self._rng.normal(0, _TREMOR, 2)
        pixels = noisy(draw_head(yaw, pitch, self._person, self._size), self._rng)
        self._time += 1 / RATE
        self._seen.append(self._pointer)
        for action in self._steering.update(pixels, self._time)[1]:
            if isinstance(action, Click):
                return action
            if isinstance(action, Move):
                self._pointer = np.array([action.x, action.y])
        return None


def targets(count: int, seed: int) -> list[Point]:
    """Two opposite corners, and then anywhere."""
    (width, height), edge = DRY_SCREEN, TARGET // 2
    left, right = (edge, width - edge) if seed % 2 else (width - edge, edge)
    anywhere = np.random.default_rng(seed).integers(edge, (width - edge, height - edge), (count, 2))
    return [(left, edge), (right, height - edge), *map(tuple, anywhere.tolist())][:count]


def pointing() -> Steering:
    return Steering(facepose.load(), Settings(PRESETS["pointer"], pointer_on=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--targets", type=int, default=10, help="for each drawn person")
    parser.add_argument("--people", type=int, default=5)
    args = parser.parse_args()
    attempts = []
    for person in range(args.people):
        trial = Trial(pointing(), person)
        attempts += [trial.attempt(target) for target in targets(args.targets, person)]
    times = [attempt.seconds for attempt in attempts if attempt.hit]
    print(f"{len(times)} of {len(attempts)} targets were hit by the first click")
    if times:
        print(f"median {median(times):.1f} s, slowest {max(times):.1f} s, with the dwell")


if __name__ == "__main__":
    main()
