"""`facepose-control`: the set-up window with no terminal, and errors in a dialog."""

import sys
import tkinter as tk
import traceback
from tkinter import messagebox

from facepose import cli


def main() -> int:
    try:
        return cli.main(["control", "--saved", *sys.argv[1:]], complain=_dialog)
    except Exception as error:
        _dialog("".join(traceback.format_exception_only(error)))
        raise


def _dialog(message: str) -> None:
    root = tk.Tk(className="facepose")
    root.withdraw()
    messagebox.showerror("facepose control", message, parent=root)
    root.destroy()


if __name__ == "__main__":
    sys.exit(main())
