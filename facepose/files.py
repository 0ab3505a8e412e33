"""Writing files without ever losing one."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from facepose.errors import FaceposeError

PathLike = str | os.PathLike[str]


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path to write to, which becomes `path` only if the block succeeds."""
    with _scratch_beside(path) as (scratch, target):
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(target)


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any long work, an output that is one of `inputs` or cannot be written."""
    with _scratch_beside(path) as (_, target):
        if target.exists() and any(Path(i).exists() and target.samefile(i) for i in inputs):
            raise FaceposeError(f"{path}: is also an input; choose another name for the output")


def unused_name(path: Path, taken: dict[str, int]) -> Path:
    """`path`, numbered if need be to miss every file and every name that `taken` has handed out."""
    key = path.name.casefold()
    for number in count(taken.get(key, 0) + 1):
        name = path if number == 1 else path.with_stem(f"{path.stem}-{number}")
        if name.name.casefold() not in taken and not os.path.lexists(name):
            break
    taken[name.name.casefold()], taken[key] = 1, number
    return name


@contextmanager
def _scratch_beside(path: PathLike) -> Iterator[tuple[Path, Path]]:
    try:
        target = Path(path).resolve()
        if target.exists() and not target.is_file():
            raise FaceposeError(f"{path}: cannot be written: it is a folder or a device")
        target.parent.mkdir(parents=True, exist_ok=True)
        # The suffix stays, because writers choose their format by it.
        scratch = target.with_name(f".facepose-{os.urandom(4).hex()}{Path(path).suffix}")
        scratch.touch()
        try:
            yield scratch, target
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise FaceposeError(f"{path}: cannot be written: {error.strerror or error}") from error
