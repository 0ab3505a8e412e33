"""The clips and photos that are timed, made from the public data."""

import os
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageOps

import facepose
from facepose.detection.detector import usual_smallest
from scripts.webcam import sources


def _frames(path: Path, size: tuple[int, int]) -> list[Any]:
    with facepose.open_frames(path) as frames:
        return [np.asarray(ImageOps.fit(Image.fromarray(f.pixels), size)) for f in frames]


def make_inputs(data: Path, folder: Path) -> None:
    """A head that turns, six empty rooms, and photos of which a tenth have 12 megapixels."""
    if folder.exists():
        return
    (folder / "photos").mkdir(parents=True)
    clip = data / "videos/mmphego-demo.mp4"
    small = _frames(clip, (640, 480))
    np.save(folder / "640.npy", small)
    np.save(folder / "1920.npy", _frames(clip, (1920, 1080)))
    for faces, rows in ((2, 1), (4, 2)):  # the same person, at other moments of the clip
        tiles = [np.array(small[30 * number :][:150]) for number in range(faces)]
        across = [np.concatenate(tiles[row::rows], axis=2) for row in range(rows)]
        np.save(folder / f"{faces} faces.npy", np.concatenate(across, axis=1))
    (folder / "720p").mkdir()
    for number, frame in enumerate(_frames(clip, (1280, 720))):
        cv2.imwrite(str(folder / f"720p/{number:04}.jpg"), frame, [cv2.IMWRITE_JPEG_QUALITY, 80])
    rng = np.random.default_rng(0)
    rooms = [cv2.resize(p, (640, 480)) for p in sources.backgrounds(data, "test")[400:700:50]]
    noise = rng.integers(6, size=(30, 480, 640, 3), dtype=np.uint8)
    empty = [cv2.add(np.dstack([room] * 3), grain) for room in rooms for grain in noise]
    np.save(folder / "empty.npy", empty)

    groups: dict[str, Any] = {}
    for number, (photo, labels) in enumerate(sources.crowds(data)):
        least = usual_smallest(min(photo.shape[:2]))
        groups[f"{number} {sum(counts and box.height >= least for box, counts in labels)}"] = photo
    np.savez(folder / "groups.npz", **groups)

    sitters = sources.pointing(data, "test")
    for number in range(1000):
        path = folder / f"photos/{number:04}.jpg"
        if number >= 200:
            os.link(folder / f"photos/{number % 200:04}.jpg", path)
            continue
        size = (4000, 3000) if number % 10 == 9 else (1280, 960) if number % 2 else (640, 480)
        pixels: Any = cv2.resize(sitters[number * 2].pixels, size)
        grain = np.resize(rng.integers(8, size=99_991, dtype=np.uint8), pixels.shape)
        Image.fromarray(cv2.add(pixels, grain)).save(path, quality=90)
