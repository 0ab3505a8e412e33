"""Everything that can be set, the ready-made sets, and the TOML file that keeps them."""

import json
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from facepose.control.bindings import Binding, checked, keys_of
from facepose.control.opentrack import ADDRESS, host_and_port
from facepose.errors import FaceposeError
from facepose.files import replacing
from facepose.labels import spelt_as
from facepose.live.tracker import HOLD
from facepose.results import DIRECTIONS, Pose

_TEMPLATE = Path(__file__).with_name("settings.toml")
_LARGEST_FILE = 1_000_000

PRESETS = {
    "pages": {"left": "page_up", "right": "page_down"},
    "arrows": {way: f"hold:{way}" for way in ("left", "right", "up", "down")},
    "pointer": {"tilt_right": "next_click", "tilt_left": "previous_click"},
}


@dataclass(frozen=True)
class Settings:
    """`settings.toml` explains each of these. A name is its table's and its key's, joined."""

    keys: dict[str, str] = field(default_factory=dict)
    head_hold: float = HOLD
    head_turn: float | None = None
    head_tilt: float = 15
    repeat_after: float = 0.5
    repeat_every: float = 0.15
    pointer_on: bool = False
    pointer_reach: float = 14
    pointer_fine: float = 20
    pointer_dwell: float = 1.0
    pointer_radius: float = 10
    pause_key: str = "ctrl+alt+p"
    opentrack_on: bool = False
    opentrack_address: str = ADDRESS
    calibration: Pose | None = None

    @property
    def presses(self) -> bool:
        """Whether it needs the keyboard or the mouse."""
        deeds = {Binding.parse(text).deed for text in self.keys.values()}
        return self.pointer_on or bool(deeds - {"pause", "recentre"})


def preset_keys(name: str, classes: tuple[str, ...]) -> dict[str, str]:
    """A ready-made set, less any directions that the model lacks, unless that leaves nothing."""
    pairs = PRESETS[name].items()
    return checked([pair for pair in pairs if spelt_as(classes, pair[0])] or pairs, classes)


def _number(least: float, most: float) -> Callable[[Any], None]:
    def check(value: Any) -> None:
        if type(value) not in (int, float) or not least <= value <= most:
            raise FaceposeError(f"must be a number from {least:g} to {most:g}, without quotes")

    return check


def _text(parse: Callable[[str], object]) -> Callable[[Any], None]:
    def check(value: Any) -> None:
        if not isinstance(value, str):
            raise FaceposeError("must be text in quotes")
        parse(value)

    return check


def _switch(value: Any) -> None:
    if not isinstance(value, bool):
        raise FaceposeError("must be true or false, without quotes")


_CHECKS: dict[str, dict[str, Callable[[Any], None]]] = {
    "keys": {},  # Its keys are events, which depend on the model.
    "head": {"hold": _number(0, 60), "turn": _number(1, 90), "tilt": _number(5, 60)},
    "repeat": {"after": _number(0.05, 60), "every": _number(0.02, 60)},
    "pointer": {
        "on": _switch,
        "reach": _number(3, 60),
        "fine": _number(1, 200),
        "dwell": _number(0, 60),
        "radius": _number(2, 200),
    },
    "pause": {"key": _text(keys_of)},
    "opentrack": {"on": _switch, "address": _text(host_and_port)},
    "calibration": dict.fromkeys(Pose._fields, _number(-180, 180)),
}


def read_settings(path: Path, classes: tuple[str, ...] = DIRECTIONS) -> Settings:
    """What the file leaves out keeps its default. `classes` are the model's."""
    with _naming(path):
        tables = _checked(tomllib.loads(_read_text(path)))
        keys, rest = checked(tables.pop("keys", {}).items(), classes), tables.pop("calibration", {})
        if rest and not {"yaw", "pitch"} <= rest.keys():
            raise FaceposeError("calibration: needs both yaw and pitch, or no numbers at all")
    values = {f"{name}_{key}": value for name in tables for key, value in tables[name].items()}
    return Settings(keys, calibration=Pose(**rest) if rest else None, **values)


def write_settings(settings: Settings, path: Path) -> None:
    """Write a new file, with a comment on every setting."""
    tables = {
        name: {key: getattr(settings, f"{name}_{key}") for key in checks}
        for name, checks in _CHECKS.items()
        if name not in ("keys", "calibration")
    }
    _write(_read_text(_TEMPLATE), tables | {"keys": settings.keys}, path)
    if settings.calibration:
        save_calibration(settings.calibration, path)


def save_calibration(rest: Pose, path: Path) -> None:
    """Change the resting pose in the file, and leave the user's other lines as they are."""
    angles = {name: round(angle or 0.0, 2) for name, angle in rest._asdict().items()}
    with _naming(path):
        text = _read_text(path)
        _checked(tomllib.loads(text))  # It may have been edited since the start.
    _write(text, {"calibration": angles}, path)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise FaceposeError(f"{path}: is not valid TOML: {error}") from None
    except FaceposeError as error:
        raise FaceposeError(f"{path}: {error}") from None


def _checked(document: dict[str, Any]) -> dict[str, dict[str, Any]]:
    for name, table in document.items():
        if name not in _CHECKS or not isinstance(table, dict):
            headings = ", ".join(f"[{heading}]" for heading in _CHECKS)
            raise FaceposeError(f"{name}: every setting belongs under one of {headings}")
        for key, value in table.items():
            try:
                if name != "keys" and key not in _CHECKS[name]:
                    raise FaceposeError(
                        f"is not a setting; [{name}] has {', '.join(_CHECKS[name])}"
                    )
                _CHECKS[name].get(key, _text(Binding.parse))(value)
            except FaceposeError as error:
                raise FaceposeError(f"{name}.{key}: {error}") from None
    return document


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            stored = file.read(_LARGEST_FILE + 1)
        if len(stored) > _LARGEST_FILE:
            raise FaceposeError("is over 1 MB, so it is not a settings file")
        return "\n".join(stored.decode(json.detect_encoding(stored)).splitlines()) + "\n"
    except OSError as error:
        raise FaceposeError(f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FaceposeError(f"line {line} is not UTF-8; save the file as UTF-8") from None


def _write(text: str, tables: dict[str, dict[str, Any]], path: Path) -> None:
    import tomlkit  # It keeps comments, but is slow to import and needed only here.

    document = tomlkit.parse(text)
    for name, values in tables.items():
        given = {key: value for key, value in values.items() if value is not None}
        document.setdefault(name, tomlkit.table()).update(given)
    with replacing(path) as scratch:
        scratch.write_text(tomlkit.dumps(document), encoding="utf-8")
