"""The head's place and pose, as opentrack's "UDP over network" input takes them."""

import socket
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple
from urllib.parse import urlsplit

from facepose.control.actions import HeadPose
from facepose.errors import FaceposeError

ADDRESS = "127.0.0.1:4242"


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
