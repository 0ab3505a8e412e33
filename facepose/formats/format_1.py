"""Model format 1, which every later release opens: its header, rewritten as format 2's."""

from typing import Any

from facepose.formats.locator_file import format_1_locator

# Format 1 did not hold them; these are the values that its release used.
_BOUNDARIES = {"turn": 18, "up": 15, "down": 15, "rest": -4, "sharpness": 7, "neck": 20}


def upgraded(old: dict[str, Any]) -> dict[str, Any]:
    framing, locates = old["preparation"]["framing"], old["readout"] == "angles"
    head = {"kind": old["readout"], "classes": old["classes"]}
    if locates:
        head = {"kind": "locating", "code": "yaw-pitch", "boundaries": _BOUNDARIES}
    reframed = {"framing": "portrait" if framing == "cmu" else framing, "upright": locates}
    return old | {
        "format": 2,
        "head": head,
        "preparation": old["preparation"] | reframed,
        "locator": format_1_locator(old["finder_layers"]) if locates else None,
        "sources": [],
        "target": None,
        "cmu_only": framing == "cmu",
        "watched": {},
    }
