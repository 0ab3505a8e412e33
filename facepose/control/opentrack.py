"""The head's place and pose, as opentrack's "UDP over network" input takes them."""

import math
import socket
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple
from urllib.parse import urlsplit

from facepose.control.actions import HeadPose
from facepose.errors import FaceposeError
from facepose.results import Box, Pose

ADDRESS = "127.0.0.1:4242"

_FACE_HEIGHT = 18.0  # centimetres from the top of an adult's box to the chin
_FOCAL_LENGTH = 0.87  # in picture widths: a usual webcam sees 60° across
_SMOOTHING = 0.15  # seconds; the box jitters, and a place needs less haste than an angle


class HeadPlace:
    """Centimetres from the camera: x to the person's left, y up, and z away from it."""

    def __init__(self, mirrored: bool) -> None:
        self._leftwards = -1 if mirrored else 1
        self._place, self._time = [0.0, 0.0, 0.0], -math.inf

    def update(self, pose: Pose, box: Box, picture: tuple[int, int], time: float) -> HeadPose:
        (x, y), (width, height) = box.centre, picture
        pixels = self._leftwards * (x - width / 2), height / 2 - y, _FOCAL_LENGTH * max(picture)
        share, self._time = 1 - math.exp(-abs(time - self._time) / _SMOOTHING), time
        self._place = [
            old + share * (new * _FACE_HEIGHT / box.height - old)
            for old, new in zip(self._place, pixels, strict=True)
        ]
        numbers = (*self._place, pose.yaw, pose.pitch, pose.roll or 0.0)
        return HeadPose(*(round(number, 3) for number in numbers))


def host_and_port(address: str) -> tuple[str, int]:
    with suppress(ValueError):
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.port and parts.netloc == address:
            return parts.hostname, parts.port
    raise FaceposeError(f"'{address}' is not a HOST:PORT, such as {ADDRESS}")


@contextmanager
def sender(address: str) -> Iterator[Callable[[HeadPose], None]]:
    """Yield a function that sends one packet."""

    def send(pose: HeadPose) -> None:
        with suppress(OSError):  # opentrack may be started later, and a network may come back.
            line.send(struct.pack("6d", *astuple(pose)))

    try:
        found = socket.getaddrinfo(*host_and_port(address), type=socket.SOCK_DGRAM)
        family, kind, _, _, target = min(found)  # IPv4 first, which is what opentrack listens on
        line = socket.socket(family, kind)
        line.connect(target)
    except (OSError, UnicodeError) as error:
        raise FaceposeError(f"opentrack at {address} cannot be reached: {error}") from None
    with line:
        yield send
