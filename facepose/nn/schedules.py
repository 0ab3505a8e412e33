"""Rate schedules: the share of training done (0 to 1) in, a factor on the rate out."""

import math
from collections.abc import Callable

Schedule = Callable[[float], float]

_RISE = 0.1


def constant(done: float) -> float:
    return 1.0


def cosine(done: float) -> float:
    """Falls smoothly from 1 to 0."""
    return 0.5 + 0.5 * math.cos(math.pi * done)


def one_cycle(done: float) -> float:
    """Rises to 1 over the first tenth, then falls to 0."""
    if done < _RISE:
        return 0.05 + 0.95 * done / _RISE
    return cosine((done - _RISE) / (1 - _RISE))
