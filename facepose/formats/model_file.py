"""The model file: an `.npz` of plain arrays, one of which is a JSON header. See docs/models.md."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.lib.npyio import NpzFile

from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing
from facepose.formats.upgrading import UPGRADES, Parts

FORMAT_VERSION = 3
MAX_BYTES = 256 * 2**20
SHIPPED = ("webcam", "classic", "textbook")


def model_path(model: PathLike) -> Path:
    if isinstance(model, str) and model in SHIPPED:
        return Path(__file__).parents[1] / "models" / f"{model}.npz"
    return Path(model)


def write_model(header: Parts, arrays: Parts, path: PathLike) -> None:
    text = json.dumps({"format": FORMAT_VERSION, **header})
    _check_size(len(text) + sum(array.nbytes for array in arrays.values()), path)
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, header=np.frombuffer(text.encode(), np.uint8), **arrays)


def read_model(path: Path) -> tuple[Parts, Parts]:
    """The header and the arrays, in today's format."""
    with checking(path), path.open("rb") as file, NpzFile(file, allow_pickle=False) as saved:
        assert saved.zip
        _check_size(sum(entry.file_size for entry in saved.zip.infolist()), path)
        header = json.loads(saved["header"].tobytes())
        if header["format"] > FORMAT_VERSION:
            raise FaceposeError(f"{path}: was saved by a newer facepose; upgrade to open it")
        arrays = dict(saved)
        for version in range(header["format"], FORMAT_VERSION):
            UPGRADES[version](header, arrays)
        return header, arrays


@contextmanager
def checking(path: PathLike) -> Iterator[None]:
    """Names the file in whatever goes wrong: a damaged zip, array or header fails in many ways."""
    try:
        yield
    except FaceposeError:
        raise
    except FileNotFoundError as error:
        advice = f"give a file, or one of {', '.join(SHIPPED)}"
        raise FaceposeError(f"{path}: no such model; {advice}") from error
    except Exception as error:
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise FaceposeError(f"{path}: is not a usable facepose model: {cause}") from error


def _check_size(size: int, path: PathLike) -> None:
    if size > MAX_BYTES:
        raise FaceposeError(f"{path}: is over the limit of {MAX_BYTES >> 20} MB for a model")
