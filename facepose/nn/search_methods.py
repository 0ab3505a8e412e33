"""Ways to search for the lowest error. They know nothing of networks, and return nothing:
`Searcher` sees every point that they try, keeps the best, and ends them when time is up.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from facepose.nn.arrays import Array

_UNLIMITED = sys.maxsize
_POPULATION = 20


class Landscape(NamedTuple):
    error: Callable[[Array], float]
    error_and_gradient: Callable[[Array], tuple[float, Array]]
    start: Array
    fresh_start: Callable[[np.random.Generator], Array]
    reach: Array  # how far from `start` each weight is worth trying

    @property
    def bounds(self) -> Array:
        return np.column_stack([self.start - self.reach, self.start + self.reach])


SearchMethod = Callable[[Landscape, "np.random.Generator"], None]


def lbfgs(land: Landscape, rng: np.random.Generator) -> None:
    """Second order: estimates the curvature from recent gradients, then searches along a line."""
    from scipy.optimize import minimize

    minimize(land.error_and_gradient, land.start, jac=True, method="L-BFGS-B")


def restarts(land: Landscape, rng: np.random.Generator) -> None:
    """L-BFGS down to a minimum, again and again from new random weights."""
    while True:
        lbfgs(land, rng)
        land = land._replace(start=land.fresh_start(rng))


def hill_climbing(land: Landscape, rng: np.random.Generator) -> None:
    """Try a random step and keep it if it is no worse. Steps grow while one in five is kept."""
    here, lowest, size = land.start, land.error(land.start), 0.02
    while True:
        there = here + size * land.reach * rng.standard_normal(len(here))
        if (error := land.error(there)) <= lowest:
            here, lowest, size = there, error, min(size * 1.1, 1.0)
        else:
            size /= 1.1**0.25


def annealing(land: Landscape, rng: np.random.Generator) -> None:
    """Random steps that are sometimes kept though worse, ever more rarely as the search cools."""
    from scipy.optimize import dual_annealing

    # In units of `reach`, because SciPy takes steps of one size along every axis.
    dual_annealing(
        lambda offset: land.error(land.start + offset * land.reach),
        [(-1, 1)] * len(land.start),
        x0=np.zeros_like(land.start),
        maxiter=_UNLIMITED,
        initial_temp=0.05,
        visit=1.5,  # fewer wild leaps than the default, which only saturate the units
        no_local_search=True,
        rng=rng,
    )


def genetic(land: Landscape, rng: np.random.Generator) -> None:
    """A population in which each member may be replaced by its cross with a mutant of the best."""
    from scipy.optimize import differential_evolution

    spread = 0.2 * land.reach * rng.standard_normal((_POPULATION, len(land.start)))
    differential_evolution(
        land.error,
        land.bounds,
        init=land.start + spread,
        x0=land.start,
        maxiter=_UNLIMITED,
        tol=0,
        polish=False,
        rng=rng,
    )


SEARCHES: dict[str, SearchMethod] = {
    "lbfgs": lbfgs,
    "restarts": restarts,
    "hill-climbing": hill_climbing,
    "annealing": annealing,
    "genetic": genetic,
}
