"""Pictures that come without a table: they are labelled by their folders, or by themselves."""

from collections import defaultdict
from collections.abc import Iterable

from facepose.datasets import public
from facepose.datasets.archives import Files
from facepose.datasets.cmu import cmu_name
from facepose.datasets.dataset import Example, Skipped
from facepose.datasets.folders import Folder, class_and_person, folders_of
from facepose.datasets.labelling import Labelling, NeedsOption, Request
from facepose.datasets.parts import Entry
from facepose.labels import direction_of
from facepose.progress import counted


def labels_itself(pictures: Files, others: Files) -> bool:
    """Whether the pictures are a public collection, which needs no table."""
    return _mostly_named(pictures) or bool(public.pose_files(pictures, others))


def read_layout(pictures: Files, others: Files, request: Request) -> Labelling:
    folders = folders_of(pictures, request)
    if not request.folders:
        if mats := public.pose_files(pictures, others):
            return _by_pose_files(folders, mats, request)
        if _mostly_named(pictures) and not _sorted_into_classes(folders, request):
            return _by_names(folders)
    return _by_folders(folders, request)


def _by_folders(folders: list[Folder], request: Request) -> Labelling:
    meanings = class_and_person(folders, request)
    groups: dict[tuple[str | None, str], dict[str, Example]] = defaultdict(dict)
    loose = []
    for folder, (label, person) in zip(folders, meanings, strict=True):
        for path, file in folder.files.items():
            if label:
                example = Example(str(file), label, person or public.person_named(file), file)
                groups[folder.part, label][path] = example
            else:
                loose.append(Entry(Skipped(str(file), "is not in a class's folder"), folder.part))
    entries = [
        Entry(examples[path], part)
        for (part, _), examples in groups.items()
        for path in public.without_copies(examples)
    ]
    persons = " and person" if any(person for _, person in meanings) else ""
    return Labelling(entries + loose, f"a folder for each class{persons}")


def _by_names(folders: list[Folder]) -> Labelling:
    parts: dict[str | None, dict[str, Example]] = defaultdict(dict)
    strays = []
    for folder in folders:
        named = {path: e for path, file in folder.files.items() if (e := public.by_name(file))}
        parts[folder.part] |= named
        strays += _strays(folder, named, "has no label in its name, as the others have")
    entries = [
        Entry(examples[path], part)
        for part, examples in parts.items()
        for path in public.without_copies(examples)
    ]
    if any(cmu_name(entry.item.name) for entry in entries):
        return Labelling(entries + strays, "the names of the CMU faces", "direction")
    return Labelling(entries + strays, "the tilt and pan in the names of Pointing'04", "angles")


def _by_pose_files(folders: list[Folder], mats: Files, request: Request) -> Labelling:
    pairs = [(folder, path) for folder in folders for path in folder.files if path in mats]
    entries = [
        Entry(public.by_pose_file(folder.files[path], mats[path]), folder.part)
        for folder, path in counted(pairs, "reading labels", "files", request.progress)
    ]
    for folder in folders:
        entries += _strays(folder, mats.keys() & folder.files, "has no .mat file beside it")
    return Labelling(entries, "the .mat file beside each picture", "angles", pitch_first=True)


def _strays(folder: Folder, labelled: Iterable[str], reason: str) -> list[Entry]:
    """The folder's other pictures. Where none has a label, none was meant to be an example."""
    known = set(labelled)
    return [
        Entry(Skipped(str(file), reason, harmless=not known), folder.part)
        for path, file in folder.files.items()
        if path not in known
    ]


def _mostly_named(pictures: Files) -> bool:
    return 2 * sum(public.by_name(file) is not None for file in pictures.values()) > len(pictures)


def _sorted_into_classes(folders: list[Folder], request: Request) -> bool:
    """Whether someone has sorted named pictures into folders of their own, which then count."""
    moved = [
        (folder.path[-1], example)
        for folder in folders
        for example in map(public.by_name, folder.files.values())
        if folder.path and example and str(example.person) not in folder.path[-1].lower()
    ]
    sorted_into = sorted({name for name, _ in moved})
    if len(sorted_into) < 2 or request.target not in (None, "direction"):
        return False
    if all(map(direction_of, sorted_into)):
        return True
    if request.target:
        return False
    names = [(place, name) for place, example in moved if (name := cmu_name(example.name))]
    for target in ("direction", "expression", "eyes"):
        pairs = {(place, name.label(target)) for place, name in names}
        if len(sorted_into) == len(pairs) == len({label for _, label in pairs}):
            return True
    raise NeedsOption(
        f"{request.name}: could be labelled by its pictures' names, "
        f"or by the folders {' and '.join(sorted_into[:2])}",
        f"give --target {'direction' if names else 'angles'} or --folders class",
    )
