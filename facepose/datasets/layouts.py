"""Pictures that are labelled by the folder they lie in, or by their CMU names."""

from collections import defaultdict
from collections.abc import Iterator

from facepose.datasets.archives import File, Files
from facepose.datasets.cmu import NAME_FORM, cmu_name, without_copies
from facepose.datasets.dataset import Example, Skipped
from facepose.datasets.parts import Entry, part_named
from facepose.labels import class_key
from facepose.results import DIRECTIONS


def labelled(file: File, label: str, person: str | None, target: str) -> Example | Skipped:
    """Make an example of `file`, where `label` and `person` are what its folder or row says."""
    name = str(file)
    cmu = cmu_name(name.replace("\\", "/"))
    person = person or (cmu.person if cmu else None)
    if target == "person" and person:
        label = person
    elif target != "direction":
        if not cmu:
            return Skipped(name, f"has no {target}: it is not named {NAME_FORM}")
        label = cmu.label(target)
    return Example(name, label, person, file) if label.strip() else Skipped(name, "has no label")


def read_layout(pictures: Files, target: str) -> Iterator[Entry]:
    """Label each picture, looking through wrapper folders and `train/` and `test/`."""
    inside, outside = _unwrapped(pictures)
    folders = _by_folder(inside)
    parts = {folder: part_named(folder) for folder in folders if folder}
    # Classes may be called "train" and "test" too, but then they hold nothing but pictures.
    divided = any(
        "/" in name or cmu_name(name)
        for folder, part in parts.items()
        if part
        for name in folders[folder]
    ) and (len(set(parts.values()) - {None}) > 1 or all(parts.values()))
    if not divided:
        yield from (Entry(item) for item in _read_part(pictures, target))
        return
    for folder, files in folders.items():
        if part := parts.get(folder):
            yield from (Entry(item, part) for item in _read_part(files, target))
        else:
            outside += files.values()
    for file in outside:
        yield Entry(Skipped(str(file), "is in neither the training nor the test folder"))


def _read_part(pictures: Files, target: str) -> Iterator[Example | Skipped]:
    if _is_cmu_layout(pictures, target):
        return _read_cmu(pictures, target)
    return _read_class_folders(pictures, target)


def _is_cmu_layout(pictures: Files, target: str) -> bool:
    """Whether the names give the labels: true unless someone has sorted them into classes."""
    names = {path: name for path in pictures if (name := cmu_name(path))}
    if 2 * len(names) <= len(pictures):
        return False
    folders = {_parent(path) for path, name in names.items() if _parent(path) != name.person}
    return len(folders) < 2 or target != "direction"


def _read_cmu(pictures: Files, target: str) -> Iterator[Example | Skipped]:
    folders = {_parent(path) for path in pictures if cmu_name(path)}
    for path in without_copies(pictures, [None] * len(pictures)):
        if name := cmu_name(path):
            yield labelled(pictures[path], name.direction, None, target)
        else:
            reason = f"is not named {NAME_FORM}, as the others are"
            yield Skipped(str(pictures[path]), reason, harmless=_parent(path) not in folders)


def _read_class_folders(pictures: Files, target: str) -> Iterator[Example | Skipped]:
    inside, loose = _unwrapped(pictures)
    folders = {path: path.split("/")[0] for path in inside if "/" in path}
    loose += [file for path, file in inside.items() if path not in folders]
    # In alice/left/1.jpg the class is the lower folder; in left/monday/1.jpg, the upper.
    if all(path.count("/") > 1 and _parent(path) in DIRECTIONS for path in folders):
        folders = {path: _parent(path) for path in folders}
    for path in without_copies(folders, folders.values()):
        yield labelled(inside[path], folders[path], None, target)
    for file in loose:
        yield Skipped(str(file), "is not in a class's folder")


def _unwrapped(pictures: Files) -> tuple[Files, list[File]]:
    """Go down through folders that only wrap others. Also return the pictures passed by."""
    passed: list[File] = []
    while True:
        folders = _by_folder(pictures)
        loose = folders.pop("", {})
        if len(folders) != 1:
            return pictures, passed
        [(folder, inside)] = folders.items()
        if class_key(folder) in DIRECTIONS or not any("/" in path for path in inside):
            return pictures, passed
        pictures = inside
        passed += loose.values()


def _by_folder(files: Files) -> dict[str, Files]:
    """The content of each top folder, with the loose files under ""."""
    folders: dict[str, Files] = defaultdict(dict)
    for path, file in files.items():
        folder, rest = path.split("/", 1) if "/" in path else ("", path)
        folders[folder][rest] = file
    return folders


def _parent(path: str) -> str:
    return path.rpartition("/")[0].rpartition("/")[2].strip().lower()
