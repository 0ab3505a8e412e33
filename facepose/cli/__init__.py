"""The `facepose` command: parses, calls, prints.

Each command is a module with `configure(parser)` and `run(args) -> exit status`.
"""

import argparse
import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from facepose import __version__
from facepose.cli.printing import note
from facepose.errors import FaceposeError, missing_library

COMMANDS = {
    "demo": "take an offline tour: predict, train, draw the weights",
    "predict": "say which way each face in some pictures is turned",
    "live": "follow a face on a camera or in a video",
    "train": "train a model on labelled pictures",
    "evaluate": "score a model on labelled pictures",
    "crossvalidate": "score a recipe on people whom it was not trained on",
    "weights": "draw a model's hidden units as pictures",
    "explain": "draw why a picture got its answer",
    "teach": "learn your own poses from the camera",
    "studio": "do all of it in the browser",
    "lab": "run the textbook's experiments",
    "export": "save a model as ONNX, or for facetrain",
}
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    # Our matrices are small. More BLAS threads would only be started, and spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    warnings.filterwarnings("ignore", module="PIL")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        return _run(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # The reader has all that it wants.
        _discard_output()
        return 0
    except FaceposeError as error:
        note(f"facepose: {error}")
    except MemoryError:
        note("facepose: there is not enough memory for this")
    except OSError as error:
        note(f"facepose: {error.filename or 'the output'}: {error.strerror or error}")
        _discard_output()
    except ImportError as error:
        if not (advice := missing_library(error)):
            raise
        note(f"facepose: {advice}")
    return 1


def _run(argv: list[str]) -> int:
    parser = argparse.ArgumentParser("facepose", description="Which way is a face turned?")
    parser.add_argument("--version", action="version", version=f"facepose {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        own = commands.add_parser(name, help=summary)
        if argv[:1] == [name]:  # Only the chosen command is imported, for a quick start.
            command = _imported(name)
            own.description = command.__doc__
            own.set_defaults(usage_error=own.error)
            command.configure(own)
            parse = own.parse_args if name == "lab" else own.parse_intermixed_args
            return int(command.run(parse(argv[1:])))
    if argv:
        parser.parse_args(argv)
    parser.print_help(sys.stderr)
    return 2


def _imported(name: str) -> ModuleType:
    """Modules are never garbage, and looking through them slows both the start and the exit."""
    gc.disable()
    try:
        return import_module(f"{__name__}.{name}")
    finally:
        gc.freeze()
        gc.enable()


def _discard_output() -> None:
    """Otherwise Python tries to flush it again as it exits, and complains."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
