"""A face as words, and as the cells of a table."""

from facepose.results import Box, Face, Pose

FACE_COLUMNS = ("confidence", *Box._fields, *Pose._fields)


def face_cells(face: Face | None) -> list[object]:
    if face is None:
        return [None] * len(FACE_COLUMNS)
    record = face.as_json()
    return [record["confidence"], *record["box"], *(record[angle] for angle in Pose._fields)]


def face_words(face: Face) -> str:
    angles = zip(Pose._fields, face.pose or (), strict=False)
    named = "".join(f", {name} {round(angle):+}°" for name, angle in angles if angle is not None)
    return f"{face.direction} (confidence {face.confidence:.2f}{named})"
