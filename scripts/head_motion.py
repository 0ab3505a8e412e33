"""Simulated head motion, as the tracker would report it: gestures among ordinary movement."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from facepose.nn import Array

FINE = 120  # steps a second in which motion is made, before a camera samples it


class Gesture(NamedTuple):
    name: str
    start: float
    swinging_from: float  # late in its second stroke, it may already be suspected
    plain_from: float  # halfway through its third stroke it can be told from a glance
    end: float


class Clip(NamedTuple):
    times: Array
    poses: Array  # (frames, 2): yaw and pitch in degrees
    gestures: list[Gesture]


def clip(seconds: float, rate: float, rng: Generator) -> Clip:
    """In one clip of six the face is hard to read: the noise is heavy, and gestures are large."""
    hard = rng.random() < 1 / 6
    in_steps = not hard and rng.random() < 0.2  # as when cut together from photographs
    pieces, gestures = [_rest(rng.uniform(0, 0.8))], []
    while (now := sum(map(len, pieces)) / FINE) < seconds:
        if rng.random() < 0.4:
            name = str(rng.choice(["nod", "shake"]))
            path, swinging, plain = _gesture(name, 26 if hard else 9, rng)
            gestures.append(Gesture(name, now, now + swinging, now + plain, now + len(path) / FINE))
        else:
            path = _ORDINARY[rng.integers(len(_ORDINARY))](rng)
        if in_steps:
            step = np.abs(path).max() / rng.integers(1, 4)
            path = step * np.round(path / step)
        pieces += [pieces[-1][-1] + path]
        pieces += [pieces[-1][-1] + _rest(rng.uniform(0.7, 1.4))]
    fine = np.concatenate(pieces)
    if not in_steps and rng.random() < 0.2:  # A camera that repeats frames.
        every = rng.integers(FINE // 15, FINE // 9)
        fine = np.repeat(fine[::every], every, axis=0)
    fine += _wander(len(fine), rng.uniform(0, 1.5), 1.5 * FINE, rng)
    times = (np.arange(round(seconds * rate)) + rng.uniform(0, 0.2, round(seconds * rate))) / rate
    poses = fine[(times * FINE).astype(int)] + _tracker_noise(len(times), hard, rng)
    return Clip(times, poses, gestures)


def lone_gesture(rate: int, rng: Generator) -> Array:
    """The poses of one nod or shake, with a rest before and after."""
    path, _, _ = _gesture(str(rng.choice(["nod", "shake"])), 9, rng)
    poses = np.concatenate([_rest(0.8), path, path[-1] + _rest(1)])[:: FINE // rate]
    return poses + _tracker_noise(len(poses), False, rng)


def _tracker_noise(frames: int, hard: bool, rng: Generator) -> Array:
    """Spans what `python -m scripts.gestures measure` finds of the tracker in real clips."""
    noise = _wander(
        frames, rng.uniform(1.3, 3.5) if hard else rng.uniform(0.1, 1.3), rng.uniform(0.1, 2), rng
    )
    glitches = rng.random((frames, 1)) < (0.03 if hard else 0.004)
    return np.asarray(noise + glitches * rng.normal(0, 4, (frames, 2)))


def _gesture(name: str, least_swing: float, rng: Generator) -> tuple[Array, float, float]:
    """Three to eight strokes, at 1 to 3.5 swings a second, about the rest pose or to one side."""
    count = int(rng.integers(3, 9))
    swing = np.exp(rng.uniform(np.log(least_swing), np.log(40 if name == "nod" else 70)))
    beat = 0.5 / np.exp(rng.uniform(np.log(1), np.log(3.5)))
    turns = (-1.0) ** np.arange(count) / 2
    if count > 3 and (rng.random() < 0.45):
        turns += 0.5
    elif count == 3:
        swing = max(swing, 16)
    turns *= swing * rng.uniform(0.88, 1.12, count) * rng.uniform(0.93, 1) ** np.arange(count)
    turns[-1] = 0
    sizes = np.abs(np.diff(turns, prepend=0))
    seconds = beat * rng.uniform(0.88, 1.12, count) * np.clip(sizes / swing, 0.5, 1) ** rng.random()
    angle = rng.normal(np.pi / 2 if name == "nod" else 0, 0.15) + np.pi * rng.integers(2)
    # A head swings along an arc, not a line.
    path = _through(turns[:, None] * _way(angle), seconds)
    reach = np.hypot(*path.T)
    path += rng.normal(0, 0.2) * np.outer(reach**2 / reach.max(), _way(angle + np.pi / 2))
    return path, seconds[0] + 0.7 * seconds[1], seconds[:2].sum() + seconds[2] / 2


def _glance(rng: Generator) -> Array:
    away = rng.uniform(8, 70) * _some_way(rng)
    stay = rng.uniform(0, 1) ** 2 + 0.01
    overshoot = -away * min(rng.uniform(0, 0.12), 3 / np.abs(away).max())
    seconds = [rng.uniform(0.12, 0.6), stay, rng.uniform(0.12, 0.6), rng.uniform(0.1, 0.4)]
    return _through(np.array([away, away, overshoot, 0 * away]), seconds)


def _turn(rng: Generator) -> Array:
    away = rng.uniform(10, 70) * _some_way(rng)
    return _through(np.array([away, away * rng.uniform(0.9, 1)]), rng.uniform(0.05, 0.8, 2))


def _look_around(rng: Generator) -> Array:
    """To and fro like a gesture, but slowly, or stopping to look."""
    way, places, seconds = _some_way(rng), [], []
    for number in range(rng.integers(2, 5)):
        places += [(-1) ** number * rng.uniform(10, 50) * way] * 2
        move = rng.uniform(0.2, 1.2)
        seconds += [move, max(rng.uniform(0.85, 1.4) - move, 0.01)]
    return _through(np.array(places), seconds)


def _talk(rng: Generator) -> Array:
    """Small bobs at uneven times."""
    count = rng.integers(4, 12)
    places = rng.uniform(-1, 1, (count, 2)) * rng.uniform(1, 3.2, 2)
    drift = np.linspace(0, 1, count)[:, None] * rng.normal(0, 6, 2)
    return _through(places + drift, rng.uniform(0.1, 0.55, count))


_ORDINARY = (_glance, _glance, _turn, _look_around, _talk)


def _through(places: Array, seconds: "Array | list[float]") -> Array:
    """From zero to each of `places` in turn, easing in and out."""
    steps = np.diff(places, axis=0, prepend=0)
    eased = [(1 - np.cos(np.linspace(0, np.pi, round(s * FINE) + 1)[1:])) / 2 for s in seconds]
    legs = zip(places, steps, eased, strict=True)
    return np.concatenate([place + np.outer(ease - 1, step) for place, step, ease in legs])


def _way(angle: float) -> Array:
    return np.array([np.cos(angle), np.sin(angle)])


def _some_way(rng: Generator) -> Array:
    return _way(rng.integers(4) * np.pi / 2 + rng.normal(0, 0.3))


def _rest(seconds: float) -> Array:
    return np.zeros((round(seconds * FINE) + 1, 2))


def _wander(count: int, spread: float, memory: float, rng: Generator) -> Array:
    """Noise that forgets itself over `memory` steps."""
    kept = np.exp(-1 / memory)
    shocks = rng.normal(0, spread * np.sqrt(1 - kept**2), (count, 2))
    return np.asarray(lfilter([1], [1, -kept], shocks, axis=0))
