"""Recipes: everything that decides how a network is built and trained, as one frozen value."""

import math
from dataclasses import dataclass, fields, replace
from typing import Any, get_args

from facepose import nn
from facepose.datasets import Dataset
from facepose.errors import FaceposeError
from facepose.imaging.augment import Augmentation
from facepose.imaging.preparation import Framing
from facepose.inference.angle_heads import Angles
from facepose.inference.heads import Head, Softmax, Units

ERRORS = {"squared": Units, "cross-entropy": Softmax}
OPTIMISERS = ("descent", "adam", *nn.SEARCHES)
MAX_HIDDEN, MAX_HIDDEN_LAYERS = 4096, 16
# The fields that shape a network or its input. They cannot be set on top of another model's.
SHAPING = (
    "contrast",
    "facetrain",
    "filters",
    "hidden",
    "layers",
    "activation",
    "blank_start",
    "tied",
)


@dataclass(frozen=True)
class Recipe:
    """The defaults are the book's. Use `changed` to vary one."""

    name: str = "textbook"
    # The input
    framing: Framing = "picture"
    contrast: bool = False
    facetrain: bool = False  # scale inputs as the course's program does
    # The network
    filters: tuple[nn.Convolution, ...] = ()
    hidden: tuple[int, ...] = (3,)
    layers: tuple[nn.Layer, ...] = ()  # any hidden layers, in place of `filters` and `hidden`
    activation: str | nn.Activation = "sigmoid"
    blank_start: bool = True  # input weights start at zero, which keeps their images legible
    tied: bool = False  # left and right are mirror images
    # The error
    error: str = "squared"  # on sigmoid outputs; cross-entropy is on softmax ones
    slopes: float = 0.0  # the weight of the tangent propagation term
    decay: float = 0.0
    smoothness: float = 0.0  # the weight of differences between neighbouring input weights
    # The optimiser
    optimiser: str = "descent"
    rate: float = 0.3
    momentum: float = 0.3
    schedule: nn.Schedule = nn.constant
    batch: int | None = 1  # None for the whole set
    threads: int = 1  # that share each batch
    epochs: int | None = 100  # None for as many as show the network about `budget` examples
    budget: int = 100_000
    # The examples
    augmentation: Augmentation | None = None
    mirror: bool = False  # only where the classes are known directions
    balance: bool = False  # repeat the examples of rare classes

    def __post_init__(self) -> None:
        nn.activation(self.activation)
        rules = {
            f"error must be one of {', '.join(ERRORS)}": self.error in ERRORS,
            f"optimiser must be one of {', '.join(OPTIMISERS)}": self.optimiser in OPTIMISERS,
            "layers must be instances of nn.Layer": all(
                isinstance(layer, nn.Layer) for layer in self.layers
            ),
            "framing must be face or picture": self.framing in get_args(Framing),
            f"hidden must be at most {MAX_HIDDEN_LAYERS} layers, of {MAX_HIDDEN} units in all": (
                len(self.hidden) <= MAX_HIDDEN_LAYERS and sum(self.hidden) <= MAX_HIDDEN
            ),
            "a hidden layer needs at least 1 unit": min(self.hidden, default=1) > 0,
            "epochs must be 1 or more": self.epochs is None or self.epochs > 0,
            "batch must be 1 or more": self.batch is None or self.batch > 0,
            "threads must be from 1 to 64": 0 < self.threads <= 64,
            "rate must be above 0": 0 < self.rate < math.inf,
            "momentum must be from 0 to under 1": 0 <= self.momentum < 1,
            "decay must be 0 or more": 0 <= self.decay < math.inf,
            "smoothness must be 0 or more": 0 <= self.smoothness < math.inf,
            "slopes must be 0 or more": 0 <= self.slopes < math.inf,
            "tied weights are for recipes without convolutions": not (self.tied and self.filters),
        }
        if broken := [rule for rule, kept in rules.items() if not kept]:
            raise FaceposeError(broken[0])

    def changed(self, **changes: Any) -> "Recipe":
        """A copy with other values. Another optimiser or activation brings a rate that suits it."""
        if isinstance(hidden := changes.get("hidden"), int | list):
            changes["hidden"] = (hidden,) if isinstance(hidden, int) else tuple(hidden)
        if unknown := changes.keys() - {field.name for field in fields(self)}:
            raise FaceposeError(f"{min(unknown)}: is not a setting of a recipe")
        changes |= {name: tuple(changes[name]) for name in ("filters", "layers") if name in changes}
        new = replace(self, **changes)
        suited: dict[str, Any] = {}
        if new.optimiser != self.optimiser:
            suited = {"momentum": self.momentum if self._saturates() else 0.9, "decay": 0.0}
        if suited or (new.optimiser == "descent" and new._saturates() != self._saturates()):
            # At the book's rate, one update can leave a ReLU at zero for every input, for good.
            suited["rate"] = 0.001 if new.optimiser == "adam" else 0.3 if new._saturates() else 0.02
        return replace(self, **suited | changes)

    def _saturates(self) -> bool:
        named = [getattr(layer, "activation", "sigmoid") for layer in self.layers]
        return all(nn.activation(one).saturates() for one in named or [self.activation])

    def epochs_for(self, examples: int) -> int:
        return self.epochs or min(max(round(self.budget / examples), 5), 300)

    def head(self, data: Dataset) -> Head:
        return Angles() if data.angles else ERRORS[self.error](data.classes)

    def hidden_layers(self) -> list[nn.Layer]:
        if self.layers:
            return list(self.layers)
        hidden = [nn.Dense(n, self.activation, batch_norm=bool(self.filters)) for n in self.hidden]
        if self.blank_start and hidden and self.activation == "sigmoid":
            hidden[0] = replace(hidden[0], initial_range=0)
        elif self.blank_start and hidden and self.optimiser == "adam":
            # Other units give no output at zero. Only Adam gets them going from close to it.
            hidden[0] = replace(hidden[0], initial_range=0.005)
        return [*self.filters, *hidden]

    def learner(
        self, network: nn.Network, error: nn.ErrorFunction, epochs: int, seed: int
    ) -> nn.Trainer | nn.Searcher:
        if self.slopes:
            error = nn.with_slopes(error, self.slopes)
        if self.optimiser in nn.SEARCHES:
            method = nn.SEARCHES[self.optimiser]
            search = nn.Search(method, epochs, error, self.decay, self.smoothness)
            return nn.Searcher(network, search, seed)
        rule = nn.Adam if self.optimiser == "adam" else nn.GradientDescent
        optimiser = rule(self.rate, self.momentum, self.decay)
        training = nn.Training(
            epochs, self.batch, error, optimiser, self.schedule, self.smoothness, self.threads
        )
        return nn.Trainer(network, training, seed)


def _filters(units: int, size: int, stride: int) -> nn.Convolution:
    return nn.Convolution(units, "relu", size, stride, batch_norm=True)


TEXTBOOK = Recipe()
STANDARD = Recipe(
    "standard",
    framing="face",
    contrast=True,
    hidden=(64,),
    activation="relu",
    error="cross-entropy",
    decay=0.5,
    smoothness=0.005,
    optimiser="adam",
    rate=0.003,
    momentum=0.9,
    schedule=nn.one_cycle,
    batch=64,
    epochs=None,
    budget=90_000,
    augmentation=Augmentation(shift=2, zoom=0.1, roll=10),
    mirror=True,
    balance=True,
)
CONVOLUTIONAL = STANDARD.changed(
    name="convolutional",
    filters=(_filters(16, 5, 2), _filters(24, 3, 1), _filters(32, 3, 2), _filters(48, 3, 2)),
    blank_start=False,
    rate=0.012,
    decay=0.1,
    smoothness=0.0,
    threads=2,
    augmentation=Augmentation(shift=4, zoom=0.2, roll=12, gamma=0.4),
)
# For head poses, beside the bank of strangers. Few units, so that each is worth looking at.
POSES = STANDARD.changed(
    name="poses",
    hidden=24,
    decay=0.5,
    smoothness=0.008,
    batch=128,
    budget=220_000,
    augmentation=Augmentation(shift=1, zoom=0.05, roll=5),
)
# For starting from another model, whose layers take the place of `filters` and `hidden`.
TRANSFER = STANDARD.changed(
    name="transfer",
    rate=0.003,
    decay=0.05,
    smoothness=0.0,
    budget=20_000,
    augmentation=Augmentation(shift=1, zoom=0.06, roll=12, exposure=True),
)
RECIPES = {recipe.name: recipe for recipe in (STANDARD, TEXTBOOK, CONVOLUTIONAL)}


def named_recipe(recipe: Recipe | str) -> Recipe:
    if isinstance(recipe, str) and recipe not in RECIPES:
        raise FaceposeError(f"recipe must be one of {', '.join(RECIPES)}, not {recipe}")
    return RECIPES[recipe] if isinstance(recipe, str) else recipe
