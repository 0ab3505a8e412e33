"""Progress bars, drawn only on a terminal so that they stay out of logs and pipes."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.util import find_spec
from typing import Any, TypeVar

Item = TypeVar("Item")

_bars: list[Any] = []


@contextmanager
def progress_bar(
    label: str, total: int | None, unit: str, shown: bool = True
) -> Iterator[Callable[..., None]]:
    """Yield `advance(steps=1, remark="")`. The small install has no tqdm, and shows no bar."""
    if not (shown and sys.stderr and sys.stderr.isatty() and find_spec("tqdm")):
        yield lambda steps=1, remark="": None
        return
    from tqdm import tqdm

    def advance(steps: int = 1, remark: str = "") -> None:
        bar.set_postfix_str(remark, refresh=False)
        bar.update(steps)

    with tqdm(desc=label, total=total, unit=f" {unit}", leave=False, delay=0.5) as bar:
        _bars.append(bar)
        try:
            yield advance
        finally:
            _bars.remove(bar)


def counted(
    items: Iterable[Item], label: str, unit: str, shown: bool = True, total: int | None = None
) -> Iterator[Item]:
    """`items`, with a bar that advances as they are taken."""
    with progress_bar(
        label, len(items) if isinstance(items, Sized) else total, unit, shown
    ) as step:
        for item in items:
            yield item
            step()


def bars_lifted() -> AbstractContextManager[object]:
    """A block in which a line can be printed to the terminal without running into a bar."""
    drawn = [bar for bar in _bars if bar.last_print_t > bar.start_t]
    return drawn[0].external_write_mode() if drawn else nullcontext()
