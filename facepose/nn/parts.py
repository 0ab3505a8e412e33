"""What layers and activations share: each says its own name, settings and ONNX form."""

from __future__ import annotations

from typing import Any, ClassVar, NoReturn, Protocol

from numpy.typing import ArrayLike

from facepose.errors import FaceposeError


class Node(Protocol):
    """Adds an ONNX operator to a graph, and returns its output's name. Arrays become constants."""

    def __call__(self, operator: str, *inputs: ArrayLike, **settings: Any) -> str: ...


class Part:
    """Defining a subclass makes it known by `name`, which is its class's name in lower case.

    A file holds only that name and the settings, so opening one runs no code of its own.
    """

    name: ClassVar[str]
    known: ClassVar[dict[str, Any]]  # layers have one such table, and activations another

    def __init_subclass__(cls) -> None:
        if "known" in vars(cls) or cls.__name__.startswith("_"):
            cls.name = cls.__name__
        else:
            cls.name = vars(cls).get("name", cls.__name__.lower())
            # A notebook's cell may define its class again, but nothing replaces one of ours.
            if cls.name not in cls.known or not is_built_in(cls.known[cls.name]):
                cls.known[cls.name] = cls
        if "onnx" not in vars(cls):
            # A parent's ONNX form would compute what the parent does.
            setattr(cls, "onnx", Part.no_onnx)  # noqa: B010

    def settings(self) -> dict[str, Any]:
        """The keyword arguments that make this again: numbers, texts, and tuples of them."""
        return dict(vars(self))

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings().items())
        return f"{type(self).__name__}({settings})"

    def no_onnx(self, *_: object) -> NoReturn:
        raise FaceposeError(f"{type(self).__name__}: cannot be exported: it has no onnx method")


def is_built_in(kind: type) -> bool:
    return kind.__module__.startswith("facepose.nn.")
