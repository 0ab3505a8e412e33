"""Track frames from any source: here, a drawn head that turns from left to right."""

import facepose
from facepose.datasets import draw_head


def frames():
    """Yield (array, seconds). On a Raspberry Pi: (picamera.capture_array(), time.monotonic())."""
    for number, yaw in enumerate(range(-60, 61, 2)):
        yield draw_head(yaw, pitch=-5), number / 30


tracker = facepose.Tracker()
for frame, time in frames():
    for event in tracker.update(frame, time).events:
        print(f"{time:.2f} s: {event}")
