"""Train the recurrent network that reads nods and shakes, or measure it.

python -m scripts.gestures train
python -m scripts.gestures measure [PUBLIC]
"""

import argparse
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from itertools import product, starmap
from pathlib import Path
from typing import cast

import numpy as np
from threadpoolctl import threadpool_limits

import facepose
from facepose import nn
from facepose.imaging.reading import Pixels
from facepose.inference.directions import Boundaries
from facepose.live import gestures
from facepose.live.steadying import HOLD, Steadier
from facepose.results import Box, Pose
from scripts import head_motion
from scripts.head_motion import Clip
from scripts.webcam import sources

_SECONDS = 6
_RATES = (15, 30, 60)


def example(rng: np.random.Generator) -> tuple[nn.Array, nn.Array]:
    """A target of all zeros marks a step at which either answer will do."""
    clip = head_motion.clip(_SECONDS, rng.choice([12, 15, 20, 25, 30, 30, 60]), rng)
    steps = np.arange(_SECONDS * gestures.RATE + 1) / gestures.RATE
    poses = np.stack([np.interp(steps, clip.times, angle) for angle in clip.poses.T], axis=1)
    steps = steps[1:]
    targets = np.zeros((len(steps), 4), np.float32)
    targets[:, 0] = 1
    for name, _, swinging_from, plain_from, end in clip.gestures:
        targets[(steps > swinging_from - 0.15) & (steps < end + 0.6)] = 0
        targets[(steps > swinging_from) & (steps < plain_from - 0.05), 3] = 1
        targets[(steps > plain_from + 0.15) & (steps < end + 0.25), 1 + (name == "shake")] = 1
    return gestures.movement(np.diff(poses, axis=0).astype(np.float32)), targets


def error(outputs: nn.Array, targets: nn.Array) -> tuple[float, nn.Array]:
    value, delta = nn.cross_entropy(outputs.reshape(-1, 4), targets.reshape(-1, 4))
    return value, delta.reshape(outputs.shape) * targets.sum(axis=2, keepdims=True)


def train() -> None:
    rng = np.random.default_rng(0)
    inputs, targets = map(np.array, zip(*(example(rng) for _ in range(40_000)), strict=True))
    network = nn.Network.initialised(inputs.shape[1:], gestures.LAYERS)
    optimiser = nn.Adam(0.002, decay=0.02, square_momentum=0.99)
    training = nn.Training(36, 64, error, optimiser, nn.one_cycle)
    nn.Trainer(network, training).fit(nn.FixedExamples(inputs, targets), watch=print)
    np.save(gestures.WEIGHTS, network.weights)


class ReversalCount:
    """The plain rival: three quick strokes to and fro along one axis."""

    def __init__(self, least_stroke: float, longest_stroke: float) -> None:
        self.least, self.longest = least_stroke, longest_stroke
        self.recent: deque[tuple[float, nn.Array]] = deque()
        self.quiet_until = 0.0

    def update(self, time: float, pose: Pose) -> str | None:
        self.recent.append((time, np.array(pose[:2])))
        while time - self.recent[0][0] > 2.5 * self.longest:
            self.recent.popleft()
        poses = np.array([pose for _, pose in self.recent])
        axis = int(np.ptp(poses, axis=0).argmax())
        starts = self._stroke_starts(poses[:, axis].tolist())[-3:]
        if len(starts) < 3 or starts[2] - starts[1] > self.longest:
            return None
        fresh, self.quiet_until = time > self.quiet_until, time + 0.15
        return ("shake", "nod")[axis] if fresh else None

    def _stroke_starts(self, angles: list[float]) -> list[float]:
        starts, way, low, high = [], 0, angles[0], angles[0]
        for (time, _), angle in zip(self.recent, angles, strict=True):
            low, high = min(low, angle), max(high, angle)
            rising, falling = angle - low > self.least, high - angle > self.least
            if (rising and way <= 0) or (falling and way >= 0):
                way, low, high = 1 if rising and way <= 0 else -1, angle, angle
                starts.append(time)
        return starts


Reader = Callable[[], gestures.GestureReader | ReversalCount]


def score(new_reader: Reader, clips: list[Clip]) -> tuple[float, float]:
    """The share of gestures reported once and in time, and false events a minute."""
    caught, false, minutes = [], 0, 0.0
    for clip in clips:
        reader = new_reader()
        frames = zip(clip.times.tolist(), starmap(Pose, clip.poses.tolist()), strict=True)
        events = [(time, name) for time, pose in frames if (name := reader.update(time, pose))]
        for name, start, _, _, end in clip.gestures:
            own = [event for event in events if start <= event[0] <= end + 0.5]
            events = [event for event in events if event not in own]
            if end + 0.5 < clip.times[-1]:
                caught.append([event[1] for event in own] == [name])
        false, minutes = false + len(events), minutes + clip.times[-1] / 60
    return float(np.mean(caught)), false / minutes


def with_a_direction(hold: float, rng: np.random.Generator) -> float:
    """The share of the simulated gestures that reach past a boundary which fire a direction."""
    boundaries = cast(Boundaries, facepose.load().head.boundaries).calibrated()
    box, window = Box(0, 0, 1, 1), np.zeros((1, 1), np.uint8)
    fired: list[bool] = []
    while len(fired) < 400:
        reader, steadier, events, answers = gestures.GestureReader(), Steadier(hold), [], set()
        for step, pose in enumerate(starmap(Pose, head_motion.lone_gesture(30, rng).tolist())):
            reader.update(step / 30, pose)
            face = boundaries.face(pose, box, window)
            answers.add(face.direction)
            events += steadier.update(face, step / 30, reader)
        fired += [events != ["straight"]] * (len(answers) > 1)
    return float(np.mean(fired))


def assembled(data: Path) -> Iterator[tuple[str, list[str], list[str]]]:
    """Clips cut together from Pointing'04 persons 13 to 15: the events expected and given."""
    sittings: dict[tuple[str, str], dict[tuple[int, int], Pixels]] = defaultdict(dict)
    for photo in sources.pointing(data, "test"):
        sittings[sources.sitting(photo.name)][sources.named_pose(photo.name)] = photo.pixels
    # Swings a second, swings, and the named pan and tilt at full swing.
    movements: dict[str, list[tuple[float, float, int, int]]] = {
        "shake": [(2, 2, 15, 0), (2.5, 3, 15, 0), (2, 2, 30, 0)],
        "nod": [(2, 2, 0, 15), (2.5, 3, 0, 15), (2, 2, 0, 30)],
        "glance": [(0.7, 0.5, 45, 0), (1.5, 0.5, -30, 0), (1, 0.5, 0, -30)],
    }
    model = facepose.load()
    for (sitting, photos), rate, kind in product(sittings.items(), _RATES, movements):
        for hertz, swings, pan, tilt in movements[kind]:
            tracker, given = facepose.Tracker(model), []
            for time in np.arange(-0.7, swings / hertz + 0.5, 1 / rate):
                swing = np.sin(2 * np.pi * np.clip(hertz * time, 0, swings)) / 15
                pose = 15 * round(pan * swing), 15 * round(tilt * swing)
                events = tracker.update(photos[pose], time).events
                given += [e for e in events if time >= 0 and (kind != "glance" or e in movements)]
            name = f"{' '.join(sitting)}: {kind} of {pan}°, {tilt}° at {hertz} Hz, {rate} a second"
            yield name, [] if kind == "glance" else [kind], given


def measure(data: Path | None) -> None:
    rng = np.random.default_rng(1)
    tuning = [head_motion.clip(15, rate, rng) for rate in _RATES * 15]
    tried = {
        (least, longest): score(lambda a=least, b=longest: ReversalCount(a, b), tuning)  # type: ignore[misc]
        for least in (5, 6, 7, 8)
        for longest in (0.5, 0.6, 0.7)
    }
    best = max(tried, key=lambda settings: tried[settings][0] - tried[settings][1] / 10)
    readers: dict[str, Reader] = {
        "recurrent network": gestures.GestureReader,
        f"reversal count {best}": lambda: ReversalCount(*best),
    }
    for rate in _RATES:
        clips = [head_motion.clip(15, rate, rng) for _ in range(250)]
        for name, reader in readers.items():
            caught, false = score(reader, clips)
            print(
                f"{rate} frames a second, {name}: caught {caught:.1%}, {false:.2f} false a minute"
            )
    for hold in (HOLD, 0.3, 0.5):
        print(f"hold {hold}: {with_a_direction(hold, rng):.1%} of wide gestures fire a direction")
    if data:
        measure_real(data)


def measure_real(data: Path) -> None:
    outcomes = list(assembled(data))
    wrong = [f"  {name}: {given}" for name, expected, given in outcomes if given != expected]
    print(f"{len(wrong)} of {len(outcomes)} assembled sequences wrong", *wrong, sep="\n")
    for path in sorted(data.glob("videos/*.[mg]*")):
        tracker = facepose.Tracker()
        with facepose.open_frames(path) as frames:
            states = [(time, tracker.update(pixels, time)) for pixels, time in frames]
        events = [(round(t, 1), e) for t, s in states for e in s.events if e in gestures.GESTURES]
        poses = np.array([(s.face.yaw, s.face.pitch) for _, s in states if s.face], float)
        # The median second difference is blind to smooth movement.
        noise = np.median(np.abs(np.diff(poses, 2, axis=0)), axis=0) / (0.6745 * 6**0.5)
        print(f"{path.name}: noise of yaw and pitch {noise.round(2)}°, gestures {events}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("train", "measure"))
    parser.add_argument("data", type=Path, nargs="?", help="see data/README.md")
    args = parser.parse_args()
    threadpool_limits(1)
    train() if args.action == "train" else measure(args.data)
