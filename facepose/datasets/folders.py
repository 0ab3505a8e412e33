"""What the folders above a picture mean: a wrapper, a part, a person or a class."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from facepose.datasets.archives import Files
from facepose.datasets.labelling import NeedsOption, Request
from facepose.datasets.parts import PART_NAMES, part_among, part_named
from facepose.labels import class_key, direction_of

Meaning = tuple[str | None, str | None]
"""A folder's class and person."""


class Folder(NamedTuple):
    """The pictures of one folder. `path` leads down to it, without wrappers and parts."""

    path: tuple[str, ...]
    files: Files
    part: str | None = None


def folders_of(pictures: Files, request: Request) -> list[Folder]:
    by_folder: dict[str, Files] = defaultdict(dict)
    for path, file in pictures.items():
        by_folder[path.rpartition("/")[0]][path] = file
    whole = [Folder(tuple(path.split("/")) if path else (), by_folder[path]) for path in by_folder]
    folders, wrappers = _unwrapped(whole)
    if not any(part_among(folder.path) for folder in folders):
        return [folder._replace(part=part_among(wrappers)) for folder in folders]
    return _unwrapped(_divided(folders, request))[0]


def class_and_person(folders: list[Folder], request: Request) -> list[Meaning]:
    """Read each folder's folders. Where they can be read in two ways, refuse and name both."""
    paths = [folder.path for folder in folders]
    if request.folders:
        levels = [dict(zip(request.folders.split("/"), path, strict=False)) for path in paths]
        return [(level.get("class"), level.get("person")) for level in levels]
    upper = {path[0] for path in paths if path}
    lower = {name for path in paths for name in path[1:] if class_key(name) != class_key(path[0])}
    upper_directions, lower_directions = (set(filter(direction_of, n)) for n in (upper, lower))
    if upper_directions and lower_directions:
        raise _two_ways(request.name, upper, lower_directions)
    if len(lower_directions) > 1:
        meanings = _directions_below(paths)
        unread = (s for s, (label, _) in zip(folders, meanings, strict=True) if not label)
        if 2 * sum(len(folder.files) for folder in unread) > sum(len(s.files) for s in folders):
            raise _two_ways(request.name, upper, lower_directions)
        return meanings
    holders = Counter(name for _, name in {(p[0], n) for p in paths for n in p[1:] if n in lower})
    if not upper_directions and (shared := [name for name in holders if holders[name] > 1]):
        raise _two_ways(request.name, upper, shared)
    return [(path[0] if path else None, None) for path in paths]


def _directions_below(paths: list[tuple[str, ...]]) -> list[Meaning]:
    """Read paths such as ann/left. A folder at the depth of the directions is a class too."""
    depths = [next((i for i, name in enumerate(p) if direction_of(name)), None) for p in paths]
    [(usual, _)] = Counter(filter(None, depths)).most_common(1)
    cut = [path[: (depth or usual) + 1] for path, depth in zip(paths, depths, strict=True)]
    cut = [p if depth or len(p) > usual else () for p, depth in zip(cut, depths, strict=True)]
    # With two levels above every class, either could be the person.
    named = any(len(set(p[:-1])) == 1 for p in cut) and len({p[0] for p in cut if p}) > 1
    # One person's Center is another's straight, unless somebody has both.
    straight = {path for path in cut if path and direction_of(path[-1]) == "straight"}
    spellings = {class_key(path[-1]) for path in straight}
    merged = len(spellings) > 1 and len({path[:-1] for path in straight}) == len(straight)
    return [
        ("straight" if merged and path in straight else path[-1], path[0] if named else None)
        if path
        else (None, None)
        for path in cut
    ]


def _unwrapped(folders: list[Folder]) -> tuple[list[Folder], list[str]]:
    """Go down through folders that only wrap others. Also return their names, innermost first."""
    wrappers: list[str] = []
    while any(len(folder.path) > 1 for folder in folders):
        top, *others = {folder.path[0] for folder in folders if folder.path}
        if others or direction_of(top):
            break
        wrappers.insert(0, top)
        folders = [folder._replace(path=folder.path[1:]) for folder in folders]
    return folders, wrappers


def _divided(folders: list[Folder], request: Request) -> list[Folder]:
    """Take the parts out of the folders, at whatever depth they lie."""
    divided = [
        Folder(tuple(name for name in names if not part_named(name)), files, part_among(names))
        for names, files, _ in folders
    ]
    known = {class_key(name) for folder in divided if folder.part for name in folder.path}
    has_two_parts = len({folder.part for folder in divided} - {None}) > 1
    for folder in divided:
        # Beside train/ and test/, a folder that has none of their classes is not a third part.
        is_aside = has_two_parts and known.isdisjoint(map(class_key, folder.path))
        if folder.path and not folder.part and not is_aside:
            if request.folders:  # Then it is the name of a class or a person after all.
                return folders
            part = next(name for s in folders for name in s.path if part_named(name))
            raise NeedsOption(
                f"{request.name}: {part} names a part, but {'/'.join(folder.path)} is in none",
                f"move it into one ({PART_NAMES}), or give --folders class if {part} is no part",
            )
    return [folder if folder.part else folder._replace(path=()) for folder in divided]


def _two_ways(data: str, upper: Iterable[str], lower: Iterable[str]) -> NeedsOption:
    upper, lower = (", ".join(sorted(names)[:3]) for names in (upper, lower))
    return NeedsOption(
        f"{data}: its classes could be the upper folders ({upper}) or the lower ones ({lower})",
        "give --folders class for the upper, or --folders person/class for the lower",
    )
