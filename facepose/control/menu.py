"""An entry among the desktop's programs, which starts `control` with no terminal."""

import re
import shlex
import sys
from pathlib import Path

from platformdirs import user_data_path

from facepose.files import replacing

_NAME, _MODULE = "facepose control", "facepose.cli.launcher"


def add_to_menu() -> None:
    if sys.platform == "win32":
        python = Path(sys.executable).with_name("pythonw.exe")
        path = user_data_path(roaming=True) / f"Microsoft/Windows/Start Menu/Programs/{_NAME}.cmd"
        text = f'@chcp 65001 >nul\n@start "" "{str(python).replace("%", "%%")}" -P -m {_MODULE}\n'
    elif sys.platform == "darwin":
        path = Path.home() / f"Applications/{_NAME}.app/Contents/MacOS/{_NAME}"
        text = f"#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m {_MODULE}\n"
    else:
        path = user_data_path() / "applications/facepose-control.desktop"
        quoted = (
            re.sub(r'["`$\\]', r"\\\g<0>", sys.executable).replace("\\", "\\\\").replace("%", "%%")
        )
        text = (
            f"[Desktop Entry]\nType=Application\nName={_NAME}\nIcon=camera-web\nTerminal=false\n"
            "Comment=Press keys and move the pointer with your head\n"
            f'Categories=Utility;Accessibility;\nExec="{quoted}" -P -m {_MODULE}\n'
        )
    with replacing(path) as scratch:
        scratch.write_text(text, "utf-8")
        scratch.chmod(0o755)
