"""The one exception that facepose raises on purpose."""


class FaceposeError(Exception):
    """Some input could not be used. The message is one line that names it and the cause."""
