"""Everything that can be set, the ready-made sets, and the TOML file that keeps them."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from facepose.control.bindings import TILTS, Binding, checked, keys_of
from facepose.control.opentrack import ADDRESS, host_and_port
from facepose.errors import FaceposeError
from facepose.files import replacing
from facepose.labels import spelt_as
from facepose.motion.debouncer import HOLD
from facepose.motion.gestures import LEAST_DEGREES
from facepose.motion.position import FOV
from facepose.results import DIRECTIONS, Pose
from facepose.video.frames import parse_size

_TEMPLATE = Path(__file__).with_name("settings.toml")
_LARGEST_FILE = 1_000_000
_SWITCH = 80.0  # per cent

PRESETS = {
    "pages": {"left": "page_up", "right": "page_down"},
    "arrows": {way: f"hold:{way}" for way in ("left", "right", "up", "down")},
    "pointer": {"tilt_right": "next_click", "tilt_left": "previous_click"},
}


@dataclass(frozen=True)
class Settings:
    """`settings.toml` explains each of these. A name is its table's and its key's, joined."""

    keys: dict[str, str] = field(default_factory=dict)
    thresholds: dict[str, float] = field(default_factory=dict)
    switches: dict[str, str] = field(default_factory=dict)
    source_name: str = "0"
    source_mirrored: bool = False
    source_rotate: int = 0
    source_size: str | None = None
    source_fps: float | None = None
    source_fov: float = FOV
    model_name: str = "webcam"
    model_classes: str | None = None
    model_anyway: bool = False
    head_smallest: float | None = None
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
    pause_sound: bool = True
    opentrack_on: bool = False
    opentrack_address: str = ADDRESS
    calibration: Pose | None = None

    @property
    def presses(self) -> bool:
        """Whether it needs the keyboard or the mouse."""
        deeds = {Binding.parse(text).deed for text in self.keys.values()}
        return self.pointer_on or bool(deeds - {"pause", "recentre"})

    def threshold(self, event: str) -> float:
        """Of a tilt or a gesture in degrees, or of a face switch in per cent."""
        usual = self.head_tilt if event.startswith("tilt") else LEAST_DEGREES.get(event, _SWITCH)
        return self.thresholds.get(event, usual)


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


def _quarter_turns(value: Any) -> None:
    if value not in (0, 90, 180, 270):
        raise FaceposeError("must be 0, 90, 180 or 270")


# The tables whose keys are events, which depend on the model, each with the check of its values.
_BY_EVENT = {"keys": _text(Binding.parse), "thresholds": _number(1, 99), "switches": _text(str)}
_CHECKS: dict[str, dict[str, Callable[[Any], None]]] = {
    "source": {
        "name": _text(str),
        "mirrored": _switch,
        "rotate": _quarter_turns,
        "size": _text(parse_size),
        "fps": _number(0.1, 240),
        "fov": _number(1, 179),
    },
    "model": {"name": _text(str), "classes": _text(str), "anyway": _switch},
    "head": {
        "hold": _number(0, 60),
        "turn": _number(1, 90),
        "tilt": _number(5, 60),
        "smallest": _number(12, 10_000),
    },
    "repeat": {"after": _number(0.05, 60), "every": _number(0.02, 60)},
    "pointer": {
        "on": _switch,
        "reach": _number(3, 60),
        "fine": _number(1, 200),
        "dwell": _number(0, 60),
        "radius": _number(2, 200),
    },
    "pause": {"key": _text(keys_of), "sound": _switch},
    "opentrack": {"on": _switch, "address": _text(host_and_port)},
    "calibration": dict.fromkeys(Pose._fields, _number(-180, 180)),
}


def read_settings(path: Path) -> Settings:
    """What the file leaves out keeps its default. Its events are checked by `for_classes`."""
    with _naming(path):
        tables = _tables(_read_text(path))
        rest = tables.pop("calibration", {})
        if rest and not {"yaw", "pitch"} <= rest.keys():
            raise FaceposeError("calibration: needs both yaw and pitch, or no numbers at all")
    values = {name: tables.pop(name) for name in _BY_EVENT.keys() & tables}
    values |= {f"{name}_{key}": value for name in tables for key, value in tables[name].items()}
    return Settings(calibration=Pose(**rest) if rest else None, **values)


def for_classes(settings: Settings, classes: tuple[str, ...], path: Path) -> Settings:
    """With the events of the file at `path` spelt as a model with these classes spells them."""
    with _naming(path):
        known = (*DIRECTIONS, *TILTS, *LEAST_DEGREES, *settings.switches)
        for name in settings.thresholds.keys() - known:
            raise FaceposeError(f"thresholds.{name}: is not one of {', '.join(known)}")
        return replace(
            settings, keys=checked(settings.keys.items(), (*classes, *settings.switches))
        )


def write_settings(settings: Settings, path: Path) -> None:
    """A new file has a comment on every setting. One that is there keeps its own comments."""
    tables = {name: getattr(settings, name) for name in _BY_EVENT} | {
        name: {key: getattr(settings, f"{name}_{key}") for key in checks}
        for name, checks in _CHECKS.items()
        if name != "calibration"
    }
    _write(tables | {"calibration": _angles(settings.calibration)}, path)


def save_calibration(rest: Pose, path: Path) -> None:
    """Change the resting pose in the file, and leave the user's other lines as they are."""
    _write({"calibration": _angles(rest)}, path)


def _angles(rest: Pose | None) -> dict[str, float]:
    return {name: round(a or 0.0, 2) for name, a in zip(Pose._fields, rest or (), strict=False)}


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except FaceposeError as error:
        raise FaceposeError(f"{path}: {error}") from None


def _tables(text: str) -> dict[str, Any]:
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise FaceposeError(f"is not valid TOML: {_why_not_toml(text, str(error))}") from None
    for name, table in document.items():
        if name not in _BY_EVENT | _CHECKS or not isinstance(table, dict):
            headings = ", ".join(f"[{heading}]" for heading in _BY_EVENT | _CHECKS)
            raise FaceposeError(f"{name}: every setting belongs under one of {headings}")
        for key, value in table.items():
            try:
                if not (check := _BY_EVENT.get(name) or _CHECKS[name].get(key)):
                    raise FaceposeError(
                        f"is not a setting; [{name}] has {', '.join(_CHECKS[name])}"
                    )
                check(value)
            except FaceposeError as error:
                raise FaceposeError(f"{name}.{key}: {error}") from None
    return document


def _why_not_toml(text: str, cause: str) -> str:
    """The two mistakes that people really make are with quotes."""
    number = int(found[1]) if (found := re.search(r"line (\d+)", cause)) else 0
    name, _, value = (part.strip() for part in text.split("\n")[number - 1].partition("="))
    curly = "“”„«»\u2018\u2019"
    if value[:1].isalpha() or value.startswith(tuple(curly)):
        mistake = "no" if value[0].isalpha() else "curly"
        mended = value.lower() if value.lower() in ("true", "false") else f'"{value.strip(curly)}"'
        return f"line {number} has a value with {mistake} quotes; write it as {name} = {mended}"
    return cause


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


def _write(tables: dict[str, dict[str, Any]], path: Path) -> None:
    import tomlkit  # It keeps comments, but is slow to import and needed only here.

    is_new = not path.exists()
    with _naming(path):
        text = _read_text(_TEMPLATE if is_new else path)
        _tables(text)  # It may have been edited since the start.
    document = tomlkit.parse(text)
    for name, values in tables.items():
        given = {key: value for key, value in values.items() if value is not None}
        table = document.setdefault(name, tomlkit.table())
        for key in table.keys() - given:
            del table[key]
        table.update({key: value for key, value in given.items() if table.get(key) != value})
    with replacing(path) as scratch:
        if is_new:  # A camera's address may hold its password.
            scratch.chmod(0o600)
        scratch.write_text(tomlkit.dumps(document), encoding="utf-8", errors="replace")
