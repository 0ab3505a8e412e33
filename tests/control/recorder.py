"""A window that fills the screen, holds the focus, and prints each event that it gets."""

import json
import tkinter as tk


def say(*words):
    print(json.dumps(words), flush=True)  # noqa: T201


if __name__ == "__main__":
    root = tk.Tk()
    root.geometry("9x9+0+0")  # Under the pointer, Tk would only borrow the focus.
    root.wait_visibility()
    root.focus_force()
    root.update()
    root.geometry(f"{root.winfo_screenwidth()}x{root.winfo_screenheight()}")
    root.update()
    root.bind("<KeyPress>", lambda event: say("down", event.keysym))
    root.bind("<KeyRelease>", lambda event: say("up", event.keysym))
    root.bind("<ButtonPress>", lambda event: say("down", event.num, event.x_root, event.y_root))
    root.bind("<ButtonRelease>", lambda event: say("up", event.num, event.x_root, event.y_root))
    root.bind("<FocusOut>", lambda _: say("unfocused"))
    say("ready")
    root.mainloop()
