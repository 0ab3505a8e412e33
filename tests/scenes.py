"""Scripted pictures and clips of drawn heads."""

import json
from functools import cache

import cv2
import numpy as np
from PIL import Image

from facepose.datasets import draw_head

POSES = {
    "left": (-48, 0),
    "straight": (0, -5),
    "right": (48, 0),
    "up": (0, 35),
    "down": (0, -40),
}


@cache
def head(yaw=0, pitch=-5, person=1, size=(240, 180)):
    return draw_head(yaw, pitch, person, size)


def looking(direction, **options):
    return head(*POSES[direction], **options)


def room(*placed, size=(480, 360)):
    """Pictures at (left, top) on a plain wall."""
    wall = np.full(size[::-1], placed[0][0][0, 0] if placed else 120, np.uint8)
    for pixels, left, top in placed:
        wall[top : top + pixels.shape[0], left : left + pixels.shape[1]] = pixels
    return wall


def noisy(pixels, rng, spread=4):
    return np.clip(pixels + rng.normal(0, spread, pixels.shape), 0, 255).astype(np.uint8)


def play(tracker, scene, seconds, rate=30, start=0.0):
    """The (time, state) of each frame; `scene` is a picture or a function of time."""
    times = start + np.arange(round(seconds * rate)) / rate
    return [(t, tracker.update(scene(t) if callable(scene) else scene, t)) for t in times]


def events(played):
    return [event for _, state in played for event in state.events]


def save(pixels, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, **options)
    return path


def film(path, directions, seconds=0.5, rate=20):
    """A video that looks each way in turn, moving a little. None stands for an empty room."""
    codec = cv2.VideoWriter.fourcc(*("mp4v" if path.suffix == ".mp4" else "MJPG"))
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, codec, rate, (240, 180))
    for direction in directions:
        for number in range(round(seconds * rate)):
            frame = looking(direction) if direction else room(size=(240, 180))
            frame = np.roll(frame, round(4 * np.sin(number / 3)), axis=1)
            writer.write(cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR))
    writer.release()
    return path


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]
