"""Watch, teach and look inside a network in the browser. Nothing leaves this computer."""

import argparse
import webbrowser
from threading import Thread

from facepose.cli import options
from facepose.cli.printing import note, say
from facepose.studio.server import USUAL_PORT, listen, serve


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    add = parser.add_argument
    add("--port", type=options.number(int, 0, 65535), help=f"(default: {USUAL_PORT} if it is free)")
    add("--no-browser", action="store_true", help="only print the address")


def run(args: argparse.Namespace) -> int:
    model = options.chosen_model(args)
    with listen(args.port) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        say(f"The studio is at {address}")
        note("Ctrl-C stops it, and forgets any examples and models that you have not downloaded.")
        if not args.no_browser:
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        serve(listener, model)
    return 0
