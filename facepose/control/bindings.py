"""The names of events and keys, and what a line such as `left=hold:ctrl+a` means."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import NamedTuple

from facepose.control.actions import parts_of
from facepose.errors import FaceposeError
from facepose.labels import spelt_as
from facepose.results import GESTURES

TILT_LEFT, TILT_RIGHT, LONG_TILT = TILTS = ("tilt_left", "tilt_right", "long_tilt")

# These can be checked without a display. They are pynput's names.
_MODIFIERS = [key + side for key in ("alt", "cmd", "ctrl", "shift") for side in ("", "_l", "_r")]
KEYS = (
    *_MODIFIERS,
    *("alt_gr", "caps_lock", "num_lock", "scroll_lock", "menu", "print_screen"),
    *("left", "right", "up", "down", "page_up", "page_down", "home", "end"),
    *("enter", "esc", "space", "tab", "backspace", "delete", "insert"),
    *("media_play_pause", "media_next", "media_previous"),
    *("media_volume_up", "media_volume_down", "media_volume_mute"),
    *(f"f{number}" for number in range(1, 21)),
)
# What people, and other programs, also call them.
_OTHER_NAMES = {
    **dict.fromkeys(("return", "kp_enter"), "enter"),
    **dict.fromkeys(("win", "windows", "super", "super_l", "super_r", "meta", "command"), "cmd"),
    **dict.fromkeys(("control", "control_l", "control_r", "ctl", "strg"), "ctrl"),
    **dict.fromkeys(("pgup", "pg_up", "prior"), "page_up"),
    **dict.fromkeys(("pgdn", "pgdown", "pg_dn", "next"), "page_down"),
    **{"escape": "esc", "del": "delete", "ins": "insert", "option": "alt", "spacebar": "space"},
    **{f"{way}_arrow": way for way in ("left", "right", "up", "down")},
    **{f"arrow{way}": way for way in ("left", "right", "up", "down")},
    **{"print": "print_screen", "plus": "+", "minus": "-"},
}
CLICKS = {
    "click": ("left", 1),
    "right_click": ("right", 1),
    "middle_click": ("middle", 1),
    "double_click": ("left", 2),
}
SCROLLS = {
    "scroll_up": (0, 1),
    "scroll_down": (0, -1),
    "scroll_left": (-1, 0),
    "scroll_right": (1, 0),
}
COMMANDS = ("pause", "recentre", "drag", "next_click", "previous_click")
_DEEDS = (*CLICKS, *SCROLLS, *COMMANDS)
MODES = ("tap", "repeat", "hold")


class Binding(NamedTuple):
    """The `keys` go down together, and then `deed` is done: a click, a scroll or a command."""

    keys: tuple[str, ...]
    deed: str | None = None
    mode: str = "tap"

    @classmethod
    def parse(cls, text: str) -> "Binding":
        mode, chord = "tap", text.strip()
        if prefixed := re.fullmatch(r"(\w+)\s*:\s*(.+)", chord):
            mode, chord = _known(prefixed[1], MODES, "a way to press"), prefixed[2]
        *keys, last = keys_of(chord, _DEEDS)
        if last in COMMANDS and (keys or mode != "tap"):
            raise FaceposeError(f"{last} stands alone, with no other key, hold: or repeat:")
        if mode == "hold" and (last in SCROLLS or last == "double_click"):
            raise FaceposeError(f"{last} cannot be held; write repeat:{last}")
        if mode == "hold" and last in CLICKS:
            last = f"{CLICKS[last][0]}_button"
        if last in _DEEDS:
            return cls(tuple(keys), last, mode)
        return cls((*keys, last), None, mode)

    @property
    def chord(self) -> str:
        return "+".join(self.keys)

    def __str__(self) -> str:
        words = "+".join(filter(None, [self.chord, self.deed]))
        return words if self.mode == "tap" else f"{self.mode} {words}"


def checked(pairs: Iterable[tuple[str, str]], classes: tuple[str, ...]) -> dict[str, str]:
    """Each event, spelt as a model with these classes spells it, and the text of its key."""
    keys: dict[str, str] = {}
    for name, text in pairs:
        try:
            event = spelt_as(classes, name) or _known(
                name, (*classes, *TILTS, *GESTURES), "an event"
            )
            mode = Binding.parse(text).mode
            if mode != "tap" and event in (*GESTURES, LONG_TILT) and event not in classes:
                raise FaceposeError(f"a {event} does not last, so it cannot {mode} a key")
            if keys.setdefault(event, text) != text:
                raise FaceposeError(f"{event} already has the key {keys[event]}")
        except FaceposeError as error:
            raise FaceposeError(f"{name}={text}: {error}") from None
    return keys


def bind(keys: Mapping[str, str], classes: tuple[str, ...]) -> dict[str, Binding]:
    return {event: Binding.parse(text) for event, text in checked(keys.items(), classes).items()}


def pause_event(bindings: Mapping[str, Binding], needed: bool) -> str | None:
    """The movement that pauses: the user's choice or, if one is `needed`, one that is free."""
    chosen = [event for event, binding in bindings.items() if binding.deed == "pause"]
    free = [event for event in ("shake", LONG_TILT) if needed and event not in bindings]
    if needed and not chosen + free:
        raise FaceposeError("no movement is left to pause with; add one, such as --key nod=pause")
    return next(iter(chosen + free), None)


def keys_of(chord: str, also: tuple[str, ...] = ("pause",)) -> list[str]:
    """`Ctrl+C` as ["ctrl", "c"]: people write it so, and mean no shift. The last may be `also`."""
    *first, last = parts_of(unicodedata.normalize("NFC", chord))
    return [*(_key(part.lower()) for part in first), _key(last.lower() if first else last, also)]


def _known(name: str, names: Collection[str], kind: str) -> str:
    """The one of `names` that `name` spells, whatever its case, hyphens or spaces."""
    if (plain := _plain(name)) in names:
        return plain
    if len(names) <= 30:
        advice = f"choose from {', '.join(names)}"
    elif close := get_close_matches(plain, names, 1):
        advice = f"did you mean {close[0]}?"
    else:
        advice = "write one character, or a name such as page_down, ctrl+tab or click"
    raise FaceposeError(f"'{name}' is not {kind}; {advice}")


def _key(name: str, also: tuple[str, ...] = ()) -> str:
    is_character = len(name) == 1 and name.isprintable()
    return (
        name
        if is_character
        else _OTHER_NAMES.get(_plain(name)) or _known(name, (*KEYS, *also), "a key")
    )


def _plain(name: str) -> str:
    return re.sub(r"[-\s]+", "_", name.strip().lower())
