"""What every reader is asked and what it answers, and choosing among a picture's labels."""

from dataclasses import dataclass, replace

from facepose.datasets.angles import plain_direction
from facepose.datasets.cmu import NAME_FORM, cmu_name
from facepose.datasets.dataset import Example, Skipped
from facepose.datasets.parts import CHOICES, Entry
from facepose.errors import FaceposeError
from facepose.labels import direction_of

FOLDER_ORDERS = ("class", "class/person", "person/class")
ANGLE_ORDERS = ("yaw-first", "pitch-first")


class NeedsOption(FaceposeError):
    """A refusal that an option would settle. `problem` is for those who can give no options."""

    def __init__(self, problem: str, advice: str) -> None:
        super().__init__(f"{problem}; {advice}")
        self.problem = problem


@dataclass(frozen=True)
class Request:
    """The data's name, and the options of `load_dataset`."""

    name: str
    target: str | None = None
    part: str | None = None
    folders: str | None = None
    angle_order: str | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        choices = {
            "part": tuple(CHOICES),
            "folders": FOLDER_ORDERS,
            "angle_order": ANGLE_ORDERS,
        }
        for option, values in choices.items():
            if (value := getattr(self, option)) not in (None, *values):
                raise FaceposeError(f"{option} {value}: must be one of {', '.join(values)}")


@dataclass(frozen=True)
class Labelling:
    """What a reader found. The fields after `entries` are those of `Dataset`, where it knows."""

    entries: list[Entry]
    labelled_by: str
    target: str | None = None
    pitch_first: bool = False
    synthetic: bool = False
    classes: tuple[str, ...] = ()


def with_target(found: Labelling, request: Request) -> Labelling:
    """Label the examples by the requested target, in place of the label that the reader gave."""
    examples = [entry.item for entry in found.entries if isinstance(entry.item, Example)]
    # Classes and angles in one data set have only directions in common.
    is_mixed = len({example.angles is None for example in examples}) > 1
    target = request.target or ("direction" if is_mixed else found.target)
    if target is None or target == found.target or not examples:
        return found
    if any(_label(example, target) is not None for example in examples):
        entries = [Entry(_relabelled(item, target), part) for item, part in found.entries]
        return replace(found, entries=entries, target=target, pitch_first=False, classes=())
    if target == "direction":
        return found
    # Folders called open/ and sunglasses/, or ann/ and bo/, hold the target themselves.
    if target != "angles" and not any(e.angles or direction_of(e.label) for e in examples):
        return replace(found, target=target)
    raise FaceposeError(f"{request.name}: has no labels of {target}")


def _label(example: Example, target: str) -> str | None:
    """The label of that kind, if the example has one: "" for a pose between two directions."""
    if target == "person":
        return example.person
    if target in ("direction", "angles") and example.angles:
        return plain_direction(example.angles)
    if target == "direction" and direction_of(example.label):
        return example.label
    name = cmu_name(example.name)
    return name.label(target) if name and target in name._fields else None


def _relabelled(item: Example | Skipped, target: str) -> Example | Skipped:
    if isinstance(item, Skipped):
        return item
    label = _label(item, target)
    if target == "angles":
        return item if item.angles else Skipped(item.name, "has no angles")
    if label is None and target == "direction":
        return item  # A class of the user's own, beside the directions.
    if label is None:
        why = "" if target == "person" else f": it is not named {NAME_FORM}"
        return Skipped(item.name, f"has no {target}{why}")
    if not label:
        return Skipped(item.name, "has a pose between two directions", harmless=True)
    return Example(item.name, label, item.person, item.picture, item.box)
