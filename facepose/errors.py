"""The one exception that facepose raises on purpose."""


class FaceposeError(Exception):
    """Some input could not be used. The message is one line that names it and the cause."""


def missing_library(error: ImportError) -> str | None:
    """What to install, if `error` is opencv-python's on a server without desktop libraries."""
    if not any(name in str(error) for name in ("libGL.", "libglib", "libgthread", "libxcb")):
        return None
    return (
        f"OpenCV cannot start ({error}). "
        "On Debian or Ubuntu run: sudo apt-get install libgl1 libglib2.0-0 "
        "(on Fedora: sudo dnf install mesa-libGL glib2)"
    )
