"""The one exception that facepose raises on purpose, and what its messages may say."""

import re

_ADDRESS = re.compile(r"\b([a-z][a-z0-9+]+:/+)(\S*[^\s:])", re.IGNORECASE)
_SETTING = re.compile(r"[?/&;_][^?/&;_@:]*=")

# Packages that are installed under one name and imported under another.
_PACKAGES = {
    "cv2": "opencv-python",
    "PIL": "pillow",
    "pillow_heif": "pillow-heif",
    "skimage": "scikit-image",
}


class FaceposeError(Exception):
    """Some input could not be used. The message is one line that names it and the cause."""


def without_passwords(text: str) -> str:
    """`text`, with each address in it cut down to its host and path."""

    def public(address: re.Match[str]) -> str:
        place, *settings = _SETTING.split(address[2])
        # Such an @ may end a password that holds a =, or be part of one given as a setting.
        is_unclear = any("@" in setting for setting in settings)
        return address[1] + ("…" if is_unclear else place.rpartition("@")[2])

    return _ADDRESS.sub(public, text)


def missing_library(error: ImportError) -> str | None:
    """What to install, if `error` is for want of a package or of OpenCV's desktop libraries."""
    module = (error.name or "").partition(".")[0]
    if isinstance(error, ModuleNotFoundError) and module not in ("", "facepose"):
        package = _PACKAGES.get(module, module)
        return f"this needs the package {package}, which is not installed: pip install {package}"
    if not any(name in str(error) for name in ("libGL.", "libglib", "libgthread", "libxcb")):
        return None
    return (
        f"OpenCV cannot start ({error}). "
        "On Debian or Ubuntu run: sudo apt-get install libgl1 libglib2.0-0 "
        "(on Fedora: sudo dnf install mesa-libGL glib2)"
    )
