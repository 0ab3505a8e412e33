"""The part of a model file that finds faces: the finder's network, and the thresholds."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from facepose.finding.finder import FACE_HEIGHT, Finder
from facepose.finding.locator import Locator
from facepose.finding.pose_codes import PoseCode
from facepose.finding.pyramid import CELL
from facepose.finding.thresholds import Thresholds
from facepose.formats.networks import describe_network, read_network, require
from facepose.nn import Array, Network
from facepose.results import INPUT_SHAPE

# Format 1 did not hold them; these are the values that its release used.
_FORMAT_1_THRESHOLDS = {
    "find": 2.3,
    "finder_weight": 0.4,
    "propose": -1.6,
    "propose_beside_a_face": -0.3,
    "extra_beside_a_face": 2.5,
    "extra_in_a_thumbnail": -1.0,
    "follow": -1.0,
    "follow_profile": -3.0,
    "start_track": 3.6,
    "doubtful": 2.0,
    "confirm": -1.0,
    "plain": 3.5,
}


def describe_locator(locator: Locator) -> tuple[dict[str, Any], dict[str, Array]]:
    """Its part of the header, and its arrays."""
    header = {
        "finder_layers": describe_network(locator.finder.network),
        "finder_smallest": locator.finder.smallest_seen,
        "thresholds": asdict(locator.thresholds),
    }
    return header, {"finder_weights": locator.finder.network.weights}


def format_1_locator(finder_layers: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "finder_layers": finder_layers,
        "finder_smallest": 18,
        "thresholds": _FORMAT_1_THRESHOLDS,
    }


def read_locator(
    header: dict[str, Any], arrays: Mapping[str, Any], network: Network, code: PoseCode
) -> Locator:
    finder = read_network(header["finder_layers"], arrays["finder_weights"])
    cells = tuple(-(-side // CELL) for side in INPUT_SHAPE)
    require(finder.shapes[-1] == (*cells, 4), "its networks have the wrong shapes")
    require(all(map(math.isfinite, header["thresholds"].values())), "a threshold is not a number")
    smallest = header["finder_smallest"]
    require(CELL <= smallest <= FACE_HEIGHT, "its finder is for faces of an impossible size")
    return Locator(Finder(finder, smallest), network, code, Thresholds(**header["thresholds"]))
