"""Press keys with your head. Needs `pip install pynput`.

facepose live --events --hold 0.3 | python turn_pages.py

This shows how a program reads events. To just turn pages, `facepose control` is safer.
"""

import json
import sys

from pynput.keyboard import Controller, Key

KEYS = {"left": Key.page_up, "right": Key.page_down, "nod": Key.space}

keyboard = Controller()
for line in sys.stdin:
    if key := KEYS.get(json.loads(line)["event"]):
        keyboard.tap(key)
