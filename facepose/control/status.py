"""What the controller is doing, in words for the user."""

from facepose.control.controller import Controller
from facepose.results import NO_FACE, State

ACTIVE, WAITING, PAUSED = "Active", "Waiting", "Paused"


def headline(controller: Controller) -> str:
    if controller.paused:
        return PAUSED
    return ACTIVE if controller.user.present and controller.triggers.rested else WAITING


def sight(controller: Controller, state: State) -> str:
    """What it sees, or what it needs to see."""
    if state.direction == NO_FACE:
        return "No face"
    if controller.user.rest is None:
        return "Face the screen's middle, and keep still"
    if not controller.user.present:
        return "Look straight, or press Recentre"
    return f"Sees: {controller.triggers.posture or state.direction}"


def next_click(controller: Controller) -> str:
    """What resting the pointer will do."""
    mouse = controller.mouse
    return "drop" if mouse.dragging else "scrolling" if mouse.wheel else mouse.kind


def ways_to_pause(controller: Controller) -> str:
    return " or ".join(filter(None, [controller.pause_event, controller.settings.pause_key]))


def summary(controller: Controller) -> list[str]:
    """What has been asked for, a line for each thing."""
    settings, bindings = controller.settings, controller.bindings
    lines = [f"{event}: {key}" for event, key in bindings.items() if key.deed != "pause"]
    if settings.pointer_on:
        dwell = f"; resting for {settings.pointer_dwell:g} s clicks" * bool(settings.pointer_dwell)
        lines.append(f"the pointer follows your head{dwell}")
    if settings.opentrack_on:
        lines.append(f"your pose goes to opentrack at {settings.opentrack_address}")
    return [*lines, f"{ways_to_pause(controller)}: pause and resume"]
