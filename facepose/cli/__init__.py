"""The `facepose` command: parses, calls, prints.

Each command is a module with `configure(parser)` and `run(args) -> exit status`.
"""

import argparse
import gc
import logging
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from facepose import __version__
from facepose.cli.printing import note, use_utf8
from facepose.cli.stopping import stop_requests
from facepose.errors import FaceposeError, missing_library, without_passwords

COMMANDS = {
    "demo": "take an offline tour: predict, train, draw the weights",
    "predict": "say which way each face in some pictures is turned",
    "live": "follow a face on a camera or in a video",
    "track": "follow every face in some videos",
    "control": "press keys and move the pointer with your head",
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


def _complain(message: str) -> None:
    note(f"facepose: {message}")


def main(argv: Sequence[str] | None = None, complain: Callable[[str], None] = _complain) -> int:
    # Our matrices are small. More BLAS threads would only be started, and spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # With these transforms, Windows can take minutes to open a camera.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    warnings.filterwarnings("ignore", module="PIL")
    use_utf8()
    library, notes = logging.getLogger("facepose"), _Notes()
    library.setLevel(logging.INFO)
    library.addHandler(notes)
    try:
        with stop_requests(polite=lambda: False):
            return _run(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        return INTERRUPTED
    except FaceposeError as error:
        complain(without_passwords(str(error)))
    except MemoryError:
        complain("there is not enough memory for this")
    except OSError as error:
        complain(f"{error.filename or 'the system says'}: {error.strerror or error}")
    except ImportError as error:
        if not (advice := missing_library(error)):
            raise
        complain(advice)
    finally:
        library.removeHandler(notes)
    return 1


def _run(argv: list[str]) -> int:
    parser = _Parser("facepose", description="Which way is a face turned?")
    parser.add_argument("--version", action="version", version=f"facepose {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        own = commands.add_parser(name, help=summary)
        if argv[:1] == [name]:  # Only the chosen command is imported, for a quick start.
            command = _imported(name)
            own.description = command.__doc__
            own.set_defaults(usage_error=own.error, is_bare=len(argv) == 1)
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


class _Notes(logging.Handler):
    """What the library has to say on the way, such as that a camera has dropped out."""

    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


class _Parser(argparse.ArgumentParser):
    def __init__(self, *args: Any, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.register("action", None, _StoreOnce)

    def error(self, message: str) -> NoReturn:
        super().error(without_passwords(message))


class _StoreOnce(argparse.Action):
    """Refuses a second value for an option, where argparse would silently drop the first."""

    def __call__(self, _: object, args: object, value: object, option: str | None = None) -> None:
        if option and vars(self).setdefault("_first", value) != value:
            raise argparse.ArgumentError(self, "was given twice, but takes one value")
        setattr(args, self.dest, value)
