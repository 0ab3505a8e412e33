"""A lesson in progress, whose examples go to a tab's classes."""

from dataclasses import replace
from typing import Any

from facepose.imaging.reading import Pixels
from facepose.pipeline.tracker import Tracker
from facepose.studio.examples import MAX_EXAMPLES, Examples
from facepose.training.lesson import Lesson


class Recording:
    def __init__(self, examples: Examples, classes: list[int], poses: bool) -> None:
        examples.check_room(1)
        self._examples, self._take = examples, examples.new_take()
        self._groups = {examples.names[number]: number for number in classes}
        self._lesson = Lesson(list(self._groups), poses=poses)
        self._finder = Tracker()  # The live model may not look for a face at all.

    def see(self, pixels: Pixels, time: float) -> dict[str, Any] | None:
        """Take an example if one is due. Gives the cue to show, or None when the lesson is over."""
        if not (cue := self._lesson.cue(time)) or len(self._examples.kept) >= MAX_EXAMPLES:
            return None
        face = self._finder.update(pixels, time).face
        if example := self._lesson.capture(pixels, face.box if face else None, time):
            self._examples.add_frame(self._groups[cue.label], replace(example, take=self._take))
        words = "No face in view" if cue.capturing and not face else cue.words
        return {"words": words, "capturing": bool(cue.capturing and face)}

    def report(self) -> str:
        kept = ", ".join(f"{count} of {label}" for label, count in self._lesson.kept.items())
        missed = (f"{reason[0].upper()}{reason[1:]}." for reason in self._lesson.missed())
        return " ".join([f"Kept {kept or 'nothing'}.", *missed])
