"""The figures in docs/control.md, other than the pointer's.

python -m scripts.control_trials steadiness [PICTURE...] | gestures | day
"""

import argparse
import resource
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

import facepose
from facepose.control.actions import Press, Release
from facepose.control.settings import PRESETS, Settings
from facepose.control.steering import Steering
from facepose.datasets import draw_head
from facepose.imaging.reading import Pixels, read_picture
from facepose.results import DIRECTIONS
from scripts.pointer_trial import RATE, noisy


def angles(frames: Iterable[Pixels]) -> np.ndarray:
    """(2, frames, 2): yaw and pitch, the network's own and steadied."""
    trackers, rng = [facepose.Tracker(smooth=on) for on in (False, True)], np.random.default_rng(0)
    shots = enumerate(noisy(frame, rng) for frame in frames)
    seen = [[tracker.update(shot, n / RATE).seen for tracker in trackers] for n, shot in shots]
    return np.array(
        [[pose[:2] if pose else (np.nan,) * 2 for pose in both] for both in seen]
    ).swapaxes(0, 1)


def lag(truth: np.ndarray, answers: np.ndarray) -> float:
    """The delay, in frames, at which the true angles match the answers best."""
    frames, delays = np.arange(len(truth)), np.arange(-3, 6, 0.1)
    matches = [np.corrcoef(np.interp(frames - d, frames, truth), answers)[0, 1] for d in delays]
    return float(delays[np.argmax(matches)])


def steadiness(pictures: list[str]) -> None:
    print("Each figure is the network's own, and then the steadied one.")
    stills = {name: read_picture(name).pixels for name in pictures}
    for name, still in (
        stills or {f"drawn head {n}": draw_head(0, -5, n) for n in range(3)}
    ).items():
        jitter = angles([still] * 6 * RATE).std(axis=1)
        slid = angles(
            np.roll(still, round(len(still) / 6 * np.sin(n / 10)), 1) for n in range(4 * RATE)
        )
        print(f"{name}: jitter of yaw {jitter[:, 0].round(2)}°, of pitch {jitter[:, 1].round(2)}°;")
        print(f"  yaw while sliding sideways {slid.std(axis=1)[:, 0].round(2)}°")
    for swings in (0.3, 1.0):
        yaws = 15 * np.sin(2 * np.pi * swings * np.arange(6 * RATE) / RATE)
        both = angles(draw_head(yaw, -5, 1) for yaw in yaws)
        lags = [round(lag(yaws, each[:, 0]), 1) for each in both]
        print(f"lag at {swings} swings a second: {lags} frames")


@cache
def _head(yaw: int, pitch: int) -> Pixels:
    return draw_head(yaw, pitch - 5, 1, (240, 180))


def _wide_gesture(is_nod: bool, rng: np.random.Generator) -> Iterator[Pixels]:
    """Two swings each way, wide enough to pass for turns, between two rests."""
    size, swings = rng.uniform(20, 30 if is_nod else 40) * rng.choice([-1, 1]), rng.uniform(1, 2.5)
    path = size * np.sin(2 * np.pi * np.arange(0, 2, swings / RATE))
    for degrees in np.pad(path, RATE * 2 // 3).round().astype(int).tolist():
        yield _head(0, degrees) if is_nod else _head(degrees, 0)


def gestures(count: int = 60) -> None:
    keys = {name: name[0] for name in ("left", "right", "up", "down", "nod", "shake")}
    steering, rng = Steering(facepose.load(), Settings(keys)), np.random.default_rng(0)
    tally, time = Counter[str](), 0.0
    for number in range(count):
        events, pressed = set(), set()
        for frame in _wide_gesture(number % 2 == 0, rng):
            time += 1 / RATE
            state, actions = steering.update(noisy(frame, rng), time)
            events |= set(state.events)
            pressed |= {action.key for action in actions if isinstance(action, Press)}
        tally["pressed their own key"] += "ns"[number % 2] in pressed
        tally["pressed a direction's key"] += bool(pressed - {"n", "s"})
        tally["were reported as a direction"] += bool(events & set(DIRECTIONS) - {"straight"})
    for outcome, times in tally.items():
        print(f"{times} of {count} wide nods and shakes {outcome}")


def day(rate: int = 4) -> None:
    """Each minute has one turn each way. Once an hour the camera is unplugged during the second."""
    steering = Steering(
        facepose.load(), Settings(PRESETS["arrows"], pointer_on=True, opentrack_on=True)
    )
    rng, tally = np.random.default_rng(0), Counter[str]()
    shots = {yaw: [noisy(_head(yaw, 0), rng) for _ in range(7)] for yaw in (-40, 0, 40)}
    for number in range(8 * 3600 * rate):
        time = number / rate
        frame = shots[{10: 40, 20: -40}.get(int(time % 60 / 2), 0)][number % 7]
        unplugged = 41.5 <= time % 3600 < 55
        for action in steering.update(0 * frame if unplugged else frame, time)[1]:
            if isinstance(action, Press | Release):
                tally[f"{action.name} {action.key}"] += 1
        if (number + 1) % (3600 * rate) == 0:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"hour {time / 3600:.0f}: {peak:.1f} MB at most; {dict(tally)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=["steadiness", "gestures", "day"])
    parser.add_argument("pictures", nargs="*", help="for steadiness (default: drawn heads)")
    args = parser.parse_args()
    {"steadiness": lambda: steadiness(args.pictures), "gestures": gestures, "day": day}[
        args.trial
    ]()
