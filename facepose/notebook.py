"""Objects that show themselves in a notebook, without knowing how they are drawn."""

# By the name of a class, the function that draws it. The package's `__init__` fills this in.
drawings: dict[str, str] = {}


class Drawn:
    def _repr_png_(self) -> bytes:
        from pkgutil import resolve_name

        name = next(kind.__name__ for kind in type(self).__mro__ if kind.__name__ in drawings)
        return bytes(resolve_name(drawings[name])(self)._repr_png_())
