"""`control` on the real clips: python -m scripts.control_trials PUBLIC"""

import csv
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

import facepose
from facepose import State
from facepose.control import switches
from facepose.control.actions import Action, Pause, Press
from facepose.control.settings import PRESETS, Settings
from facepose.control.steering import Steering
from facepose.imaging.window import cut
from facepose.training.lesson import portrait_example
from scripts.webcam.sources import LABELS

Stretch = tuple[bool, range]  # whether the expression is shown, in which frames
_STILL = 0.002  # face heights in a frame, which is a turn of about 0.2°
_HELD, _LATE = 0.3, 0.25  # seconds for which a user holds a switch, and by which a press may lag


def played(path: Path, settings: Settings) -> Iterator[tuple[State, list[Action]]]:
    steering = Steering(facepose.load(), settings)
    with facepose.open_frames(path, grey=True) as frames:
        yield from (steering.update(*frame) for frame in frames)


def presses(path: Path) -> list[tuple[float, str, str]]:
    """Each press or pause: its time, its key, and where the head pointed in that frame."""
    return [
        (
            round(state.time, 2),
            action.key if isinstance(action, Press) else "pause",
            state.face.direction if state.face else "",
        )
        for state, actions in played(path, Settings(PRESETS["pages"]))
        for action in actions
        if isinstance(action, Press | Pause)
    ]


def jumps(path: Path) -> list[float]:
    """The pixels that the pointer moves in each frame in which the head is still.

    That is judged apart from the product, by dense optical flow on the upper half of the face.
    """
    steering, moved = Steering(facepose.load(), Settings(pointer_on=True)), []
    pointer, last, flows = steering.controller.mouse.pointer, None, [math.inf]
    with facepose.open_frames(path, grey=True) as frames:
        for pixels, time in frames:
            place, face = pointer.place, steering.update(pixels, time)[0].face
            if face and last is not None:
                a, b = (cut(frame, face.box.window(1), (96, 102)) for frame in (last, pixels))
                flow = cv2.calcOpticalFlowFarneback(
                    a, b, np.zeros(0, np.float32), 0.5, 2, 15, 3, 5, 1.1, 0
                )
                flows.append(math.hypot(*np.median(flow[:56], axis=(0, 1))) / 96)
                moved += [math.dist(place, pointer.place)] * (max(flows[-2:]) < _STILL)
            last = pixels.copy()
    return moved


def switch_trial(path: Path, stretches: list[Stretch]) -> Counter[str]:
    """Learn from the clip as far as the middle one of its expressions, and score the rest."""
    starts = [frames.start for shown, frames in stretches if shown]
    split, labels = starts[len(starts) // 2] - 3, {n: s for s, frames in stretches for n in frames}
    tracker, examples = facepose.Tracker(), []
    with facepose.open_frames(path, grey=True) as frames:
        for number, (pixels, time) in zip(range(split), frames, strict=False):
            if (face := tracker.update(pixels, time).face) and number in labels:
                examples.append(
                    portrait_example(
                        str(number), switches.CLASSES[labels[number]], pixels, face.box
                    )
                )
    with TemporaryDirectory() as folder:
        switches.learn(examples).model.save(file := f"{folder}/switch.npz")
        steering = Steering(
            facepose.load(),
            Settings({"switch": "a", "long_tilt": "pause"}, switches={"switch": file}),
        )
        on, pressed = [], []
        with facepose.open_frames(path, grey=True) as frames:
            for pixels, time in frames:
                pressed.append(Press("a") in steering.update(pixels, time)[1])
                on.append("switch" in steering.controller.triggers.switched)
    step = time / (len(on) - 1)
    late, tally = round(_LATE / step), Counter[str]()
    for shown, own in (stretch for stretch in stretches if stretch[1].start >= split):
        if shown and len(own) * step >= _HELD:
            tally.update(held=1, caught=int(any(on[own.start : own.stop + late])))
        elif not shown:
            tally.update(false=sum(pressed[own.start + late : own.stop]))
            tally["milliseconds without"] += round(1000 * step * max(len(own) - late, 0))
    return tally


def main(public: Path) -> None:
    for path in sorted(public.glob("talking/*.mp4")):
        still = jumps(path)
        print(
            f"{path.name}: {len(still)} still frames, largest jump {max(still, default=0):.0f} px"
        )
        print("  presses:", presses(path))
    labelled: dict[tuple[str, str], list[Stretch]] = defaultdict(list)
    with (LABELS / "talking/expressions.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            frames = range(int(row["first"]), int(row["last"]) + 1)
            labelled[row["expression"], row["file"]].append((row["shown"] == "1", frames))
    for (expression, name), stretches in labelled.items():
        print(f"{expression}, {name}:", dict(switch_trial(public / "talking" / name, stretches)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
