"""A face as words, and as the cells of a table."""

from facepose.recognition.face import Face

FACE_COLUMNS = ("confidence", "x", "y", "width", "height", "yaw", "pitch")


def face_cells(face: Face | None) -> list[object]:
    if face is None:
        return [None] * len(FACE_COLUMNS)
    record = face.as_json()
    return [record["confidence"], *record["box"], record["yaw"], record["pitch"]]


def face_words(face: Face) -> str:
    angles = "" if face.yaw is None else f", yaw {face.yaw:+.0f}°, pitch {face.pitch:+.0f}°"
    return f"{face.direction} (confidence {face.confidence:.2f}{angles})"
