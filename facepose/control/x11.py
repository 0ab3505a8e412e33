"""The keyboard and mouse of an X11 display, pressed through XTEST as real ones are."""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Any

from Xlib import XK, X, error
from Xlib.display import Display
from Xlib.ext import record, xtest

from facepose.control.actions import Point

_NO_DISPLAY = "the display cannot be reached; start facepose from the desktop"
_BUTTONS = {"left": 1, "middle": 2, "right": 3}
_SIDED = {"alt": "Alt", "cmd": "Super", "ctrl": "Control", "shift": "Shift"}
# The keys whose names in X are not just ours with capitals.
_NAMES = {
    **{
        ours + side.lower(): x + (side or "_L")
        for ours, x in _SIDED.items()
        for side in ("", "_L", "_R")
    },
    **{"alt_gr": "ISO_Level3_Shift", "enter": "Return", "esc": "Escape", "space": "space"},
    **{"backspace": "BackSpace", "print_screen": "Print", "media_play_pause": "XF86_AudioPlay"},
    **{"media_next": "XF86_AudioNext", "media_previous": "XF86_AudioPrev"},
    **{"media_volume_up": "XF86_AudioRaiseVolume", "media_volume_down": "XF86_AudioLowerVolume"},
    "media_volume_mute": "XF86_AudioMute",
}
# X numbers many letters by an older character set, and that set's own number.
_CHARACTER_SETS = {
    0: "latin-1",
    1: "iso8859-2",
    5: "iso8859-6",
    6: "koi8-u",
    7: "iso8859-7",
    12: "iso8859-8",
}
# By a symbol's column in the keyboard's map, the keys that are held to reach it.
_LEVELS = {0: [], 1: ["shift"], 2: [], 3: ["shift"], 4: ["alt_gr"], 5: ["alt_gr", "shift"]}
# In a shortcut, programs take a key for the Latin letter that a US keyboard has there.
_US_ROWS = {"qwertyuiop": 24, "asdfghjkl": 38, "zxcvbnm": 52}
_US_KEYS = {
    letter: code for row, first in _US_ROWS.items() for code, letter in enumerate(row, first)
}


class Devices:
    """A key is a number, and a mouse button is the negative of its number."""

    def __init__(self) -> None:
        XK.load_keysym_group("xf86")
        XK.load_keysym_group("xkb")
        try:
            self._display = Display()
        except (error.DisplayError, error.XauthError, OSError):
            raise OSError(_NO_DISPLAY) from None

    def find(self, name: str, in_shortcut: bool) -> list[Any]:
        """What must go down, in order, to give this key."""
        if name.endswith("_button"):
            return [-_BUTTONS[name.removesuffix("_button")]]
        places = (p for symbol in _symbols(name) for p in self._display.keysym_to_keycodes(symbol))
        for code, column in sorted(places, key=lambda place: place[1]):
            if column in _LEVELS:
                held = _LEVELS[column] if len(name) == 1 else []
                return [*(self.find(key, False)[0] for key in held), code]
        if in_shortcut and name in _US_KEYS:
            return [_US_KEYS[name]]
        raise LookupError(f"this computer's keyboard layout has no key called {name}")

    def press(self, key: int, down: bool) -> None:
        kinds = (X.KeyRelease, X.KeyPress) if key > 0 else (X.ButtonRelease, X.ButtonPress)
        xtest.fake_input(self._display, kinds[down], abs(key))
        self._display.sync()

    def move(self, point: Point) -> None:
        xtest.fake_input(self._display, X.MotionNotify, x=point[0], y=point[1])
        self._display.sync()

    def click(self, button: str, count: int) -> None:
        self._tap(_BUTTONS[button], count)

    def scroll(self, right: int, up: int) -> None:
        self._tap(4 if up > 0 else 5, abs(up))
        self._tap(7 if right > 0 else 6, abs(right))

    def listen(self, chord: list[str], heard: Callable[[], None]) -> None:
        """Call `heard` from another thread whenever the chord is pressed, in any program."""
        wanted = [set(self.find(name, True)[-1:]) for name in chord]
        for codes, name in zip(wanted, chord, strict=True):
            with suppress(LookupError):  # Either of two, such as the two Ctrl keys, will do.
                codes.update(self.find(f"{name}_r", False))
        down: set[int] = set()

        def see(reply: Any) -> None:
            events = reply.data if reply.category == record.FromServer else b""
            for kind, code in zip(events[::32], events[1::32], strict=True):
                was_down = code in down
                down.add(code) if kind == X.KeyPress else down.discard(code)
                if code in wanted[-1] and not was_down and all(codes & down for codes in wanted):
                    heard()

        own, none = Display(), (0, 0)
        ranges = dict.fromkeys(
            ("core_requests", "core_replies", "delivered_events", "errors"), none
        )
        ranges |= {"device_events": (X.KeyPress, X.KeyRelease)}
        extensions = dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0))
        clients = {"client_started": False, "client_died": False}
        context = own.record_create_context(
            0, [record.AllClients], [{**ranges, **extensions, **clients}]
        )
        Thread(target=own.record_enable_context, args=[context, see], daemon=True).start()

    def _tap(self, button: int, count: int) -> None:
        for down in (True, False) * count:
            self.press(-button, down)


def _symbols(name: str) -> list[int]:
    if len(name) > 1:
        return list(filter(None, [XK.string_to_keysym(_NAMES.get(name, name.title()))]))
    older = ((number, name.encode(kind, "ignore")) for number, kind in _CHARACTER_SETS.items())
    symbols = [number << 8 | byte[0] for number, byte in older if byte]
    return [*symbols, 0x1000000 + ord(name), ord(name)]
