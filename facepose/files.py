"""Writing files without ever losing one."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from facepose.errors import FaceposeError

PathLike = str | os.PathLike[str]


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path to write to, which becomes `path` only if the block succeeds.

    A file that is replaced keeps its permissions, and a read-only one is refused.
    """
    with _scratch_beside(path) as (scratch, target):
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(target)


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any long work, an output that cannot be written or would replace an input.

    A folder among `inputs` stands for every file that is already in it or below it.
    """
    with _scratch_beside(path) as (_, target):
        if not target.exists():
            return
        places = {target, *target.parents, *Path(os.path.abspath(path)).parents}  # noqa: PTH100
        if not set(map(_identity, places)).isdisjoint(filter(None, map(_identity, inputs))):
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
        if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise FaceposeError(f"{path}: cannot be written: it is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        # The suffix stays, because writers choose their format by it.
        scratch = target.with_name(f".facepose-{os.urandom(4).hex()}{Path(path).suffix}")
        try:
            scratch.touch()
            if target.exists():
                _copy_permissions(target, scratch)
            yield scratch, target
        finally:
            with suppress(OSError):
                scratch.unlink()
    except OSError as error:
        raise FaceposeError(f"{path}: cannot be written: {error.strerror or error}") from error


def _copy_permissions(original: Path, copy: Path) -> None:
    status = original.stat()
    with suppress(OSError, AttributeError):  # Windows has no owners, and FAT has no modes either.
        os.chown(copy, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
    with suppress(OSError):
        copy.chmod(stat.S_IMODE(status.st_mode))


def _identity(path: PathLike) -> tuple[int, int] | None:
    """The same for every name and link of one file. "-" is standard input."""
    try:
        status = os.fstat(0) if path == "-" else Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino
