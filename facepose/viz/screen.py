"""OpenCV's window, where there can be one."""

import os
import subprocess
import sys

import cv2

from facepose.errors import FaceposeError
from facepose.imaging.reading import Pixels

TITLE = "facepose"
QUIT = "q"


class NoWindowError(FaceposeError):
    pass


class Screen:
    def __init__(self) -> None:
        if sys.platform == "linux":
            if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
                raise NoWindowError("there is no display")
            # Given a display that it cannot reach, OpenCV aborts its whole process.
            trial = [sys.executable, "-P", "-c", f"import cv2; cv2.namedWindow({TITLE!r})"]
            if subprocess.run(trial, capture_output=True, check=False).returncode < 0:
                raise NoWindowError("the display cannot be reached")
        try:
            cv2.namedWindow(TITLE, cv2.WINDOW_AUTOSIZE | cv2.WINDOW_GUI_NORMAL)
        except cv2.error as error:
            raise NoWindowError("this is a headless build of OpenCV") from error
        self._was_visible = False

    def show(self, picture: Pixels) -> str:
        """Show a BGR picture. Return the key pressed, "" for none, or QUIT if closed."""
        cv2.imshow(TITLE, picture)
        key = cv2.waitKey(1)
        try:
            visible = cv2.getWindowProperty(TITLE, cv2.WND_PROP_VISIBLE) >= 1
        except cv2.error:  # Qt has no properties once its last window is closed.
            visible = False
        closed, self._was_visible = self._was_visible and not visible, visible
        return QUIT if closed or key == 27 else chr(key & 255).lower() if key >= 0 else ""

    def close(self) -> None:
        cv2.destroyAllWindows()
