"""Finding the file that a list or table means, though its paths come from another machine.

A path may lose its leading folders, or lie in a folder further down. It never matches a file
whose folders have other names, because day1/1.jpg is not day2/1.jpg.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from facepose.datasets.archives import File
from facepose.datasets.dataset import Skipped
from facepose.datasets.listings.locations import Location, Match, folded
from facepose.datasets.parts import part_among, part_named
from facepose.datasets.public import by_name
from facepose.labels import class_key, direction_of


class Wanted(NamedTuple):
    """A row's path as it was written, the row's name, and what else the row says."""

    path: str
    where: str
    label: str = ""
    person: str = ""
    part: str | None = None


def find_all(
    rows: Sequence[Wanted], places: Sequence[Location], further: Sequence[Location]
) -> list[File | Skipped]:
    """The file that each row means, in the first place that has it.

    Only a path that has gone stale is looked for loosely, or `further` away. If other files of
    its folder are where the table says, it is not stale: the file is missing.
    """
    paths = [row.path.replace("\\", "/") for row in rows]
    exact = [_exact(path, places) for path in paths]
    in_place = {path.rpartition("/")[0] for path, file in zip(paths, exact, strict=True) if file}
    names = set(map(class_key, {name for row in rows for name in (row.label, row.person)} - {""}))
    everywhere = [*places, *further]
    found: list[list[Match]] = []
    claims: dict[File, dict[str, int]] = defaultdict(dict)
    for row, path, file in zip(rows, paths, exact, strict=True):
        if file:
            found.append([Match(file, len(path))])
        elif path.rpartition("/")[0] in in_place and not by_name(path):
            found.append(_search(row, path, places, names, loosely=False))
        else:
            found.append(_search(row, path, everywhere, names, loosely=True))
        if len(found[-1]) == 1:
            claims[found[-1][0].file][path] = found[-1][0].agreed
    return [
        file or _settled(row, path, matches, claims)
        for row, path, file, matches in zip(rows, paths, exact, found, strict=True)
    ]


def _exact(path: str, places: Sequence[Location]) -> File | None:
    # A bare name such as 1.jpg could be anywhere, so it takes the places strictly in turn.
    for place in places if "/" in path else places[:1]:
        if file := place.exact(path):
            return file
    return None


def _search(
    row: Wanted, path: str, places: Sequence[Location], names: set[str], *, loosely: bool
) -> list[Match]:
    parts = [part for part in folded(path).split("/") if part not in ("", ".", "..")] or [""]
    if "/" in path and (file := _exact(path, places)):
        return [Match(file, len(parts))]
    is_unique = by_name(path) is not None
    for place in places:
        if "/" not in path and (file := place.exact(path)):
            return [Match(file, 1)]
        for matches in place.search(parts, loosely):
            if fitting := [m for m in matches if not m.added or _fits(m.added, row, parts, names)]:
                return fitting[:1] if is_unique else fitting
        if is_unique and (matches := place.named(parts[-1])):
            return matches[:1]
    return []


def _fits(folders: Sequence[str], row: Wanted, parts: list[str], names: set[str]) -> bool:
    """Whether none of `folders` is that of another class, person or part than the row's."""
    own = {class_key(name) for name in (row.label, row.person, *parts[:-1])}
    direction, part = direction_of(row.label), part_among(reversed(parts[:-1])) or row.part
    return not any(
        class_key(folder) in names
        or (direction and direction_of(folder) not in (None, direction))
        or (part and part_named(folder) not in (None, part))
        for folder in folders
        if class_key(folder) not in own
    )


def _settled(
    row: Wanted, path: str, matches: list[Match], claims: dict[File, dict[str, int]]
) -> File | Skipped:
    """The row's one match, unless another row has as good a claim to it."""
    name = f"{row.path} ({row.where})"
    if len(matches) > 1:
        return Skipped(name, f"could be {matches[0].file} or {matches[1].file}")
    for file, agreed, _ in matches:
        rivals = (other for other, claim in claims[file].items() if claim >= agreed)
        if by_name(path) or all(folded(other) == folded(path) for other in rivals):
            return file
    return Skipped(name, "was not found")
