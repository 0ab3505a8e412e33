"""Every released model format, rewritten as the next one."""

from typing import Any

import numpy as np

from facepose import nn
from facepose.detection import rotations
from facepose.detection.outputs import ROTATION_OUTPUTS
from facepose.formats.networks import describe_network, read_network
from facepose.results import Pose

Parts = dict[str, Any]

# Format 1 did not hold them; these are the values that its release used.
_BOUNDARIES = {"turn": 18, "up": 15, "down": 15, "rest": -4, "sharpness": 7, "neck": 20}
_DEGREES = 30  # in one unit of the yaw and pitch that its `webcam` gave
# The first two layers of each released `webcam`, as units, size and stride.
_WEBCAM = [(32, 5, 2), (48, 3, 2)]


def _from_format_1(header: Parts, arrays: Parts) -> None:
    framing = header["preparation"]["framing"]
    header["head"] = {"kind": header["readout"], "classes": header["classes"]}
    if header["readout"] == "angles":
        header["head"] = {"kind": "locating", "code": "yaw-pitch", "boundaries": _BOUNDARIES}
    header["preparation"]["framing"] = "portrait" if framing == "cmu" else framing
    header |= {"sources": [], "target": None, "cmu_only": framing == "cmu", "watched": {}}


def _from_format_2(header: Parts, arrays: Parts) -> None:
    """A copy of an earlier `webcam` keeps giving its own angles, on faces that today's finds."""
    head = header["head"]
    first_two = [tuple(map(each.get, ("units", "size", "stride"))) for each in header["layers"][:2]]
    is_webcam = head["kind"] == "locating"
    header["borrowed"] = "webcam" if first_two == _WEBCAM and not is_webcam else None
    head["gives_roll"] = head.get("code") != "yaw-pitch"
    if is_webcam:
        network = read_network(header["layers"], arrays["weights"])
        network = _giving_rotations(network, head["gives_roll"])
        head["kind"], header["layers"] = "angles", describe_network(network)
        header["preparation"]["upright"], arrays["weights"] = head["gives_roll"], network.weights


def _giving_rotations(network: nn.Network, gives_them: bool) -> nn.Network:
    (w, bias), count = network.parameters[-1], len(ROTATION_OUTPUTS)
    layers, parts = list(network.layers[:-1]), [w[:, :count], bias[:count]]
    if not gives_them:
        hinges, offsets, onward = _rotation_of_yaw_and_pitch()
        layers.append(nn.Dense(len(offsets), "relu"))
        parts = [w[:, :2] @ hinges, bias[:2] @ hinges + offsets, onward]
    weights = np.concatenate([network.part(0, -1).weights, *map(np.ravel, parts)], dtype=np.float32)
    return nn.Network(network.input_shape, [*layers, nn.Dense(count, "linear")], weights)


def _rotation_of_yaw_and_pitch() -> tuple[nn.Array, nn.Array, nn.Array]:
    """One layer of ReLUs, and the weights and biases onward that fit the rotation best.

    Its parts are sums of sines of yaw, pitch, their sum and their difference, so the hinges lie
    along those four.
    """
    knots = np.linspace(-6, 6, 31)
    hinges = np.repeat([[1, 0, 1, 1], [0, 1, 1, -1]], len(knots), axis=1)
    offsets, angles = np.tile(knots, 4), np.mgrid[-4:4:45j, -3:3:35j].reshape(2, -1).T
    units = np.column_stack([np.maximum(angles @ hinges + offsets, 0), np.ones(len(angles))])
    wanted = rotations.targets(Pose.from_pitch_first(y, p, 0) for y, p in _DEGREES * angles)
    return hinges, offsets, np.linalg.lstsq(units, wanted, rcond=1e-5)[0]


# By the format that each one reads. They change the header and the arrays in place.
UPGRADES = {1: _from_format_1, 2: _from_format_2}
