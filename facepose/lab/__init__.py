"""The chapter's claims as experiments. Each is a module with `run(seed, **settings) -> Result`.

A module's docstring is its title, then what to notice.
"""

from importlib import import_module
from types import ModuleType

EXPERIMENTS = (
    "gates",
    "perceptron",
    "boundaries",
    "encoder",
    "local-minima",
    "overfitting",
    "error-functions",
    "optimisers",
    "capacity",
    "sequence",
    "steering",
)


def experiment(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name.replace('-', '_')}")
