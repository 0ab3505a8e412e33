"""The live loop, and the outputs that it feeds. Each takes a `State` and the frame it came from."""

import logging
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from facepose.imaging.reading import Pixels
from facepose.live.screen import QUIT, Screen
from facepose.live.sources import Frame
from facepose.live.tracker import Tracker
from facepose.results import State

Output = Callable[[State, Pixels], bool | None]  # which returns True to end the loop

_log = logging.getLogger(__name__)


def watch(frames: Iterable[Frame], tracker: Tracker, outputs: Sequence[Output]) -> None:
    """Give every frame's state to every output, until the frames end or an output says so."""
    for pixels, time in frames:
        state = tracker.update(pixels, time)
        if any([output(state, pixels) for output in outputs]):  # noqa: C419 (all of them run)
            return


def window(screen: Screen, tracker: Tracker) -> Output:
    """Shows the preview, and obeys its keys."""
    from facepose.live.preview import preview  # Drawing takes memory that a small computer lacks.

    can_calibrate = bool(tracker.model.head.boundaries)
    hint = "C: calibrate · Q: quit" if can_calibrate else "Q: quit"

    def show(state: State, pixels: Pixels) -> bool:
        key = screen.show(preview(pixels, state.face, state.direction, hint, tracker.mirrored))
        if key == "c" and can_calibrate:
            tracker.calibrate()
        return key == QUIT

    return show


def recorder(record: Callable[[Pixels, float], None]) -> Output:
    """Records each frame, labelled with its direction."""
    from facepose.live.preview import labelled

    return lambda state, pixels: record(labelled(pixels, state.face, state.direction), state.time)


class CalibrationKeeper:
    """Announces each new calibration, and saves it if there is a `path`."""

    def __init__(self, tracker: Tracker, path: Path | None) -> None:
        self._tracker, self._path, self._kept = tracker, path, tracker.calibration

    def __call__(self, *_: object) -> None:
        calibration = self._tracker.calibration
        if calibration is None or calibration == self._kept:
            return
        self._kept = calibration
        if self._path:
            calibration.save(self._path)
        where = f" Saved in {self._path}." if self._path else ""
        _log.info(
            "Straight is now yaw %+.0f°, pitch %+.0f°, roll %+.0f°.%s", *calibration.pose, where
        )
