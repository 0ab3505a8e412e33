"""Rebuild the shipped averages of training faces: python -m scripts.averages PUBLIC"""

import argparse
import csv
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter

from facepose.evaluation.samples import AVERAGES, PEOPLE_IN_AN_AVERAGE
from facepose.imaging.preparation import Framing, Preparation
from facepose.imaging.reading import Pixels
from scripts.webcam import sources
from scripts.webcam.sources import Photo

_DEGREES = 28.0  # This much difference in pose counts like the usual difference in looks.


def averages(whole: list[Photo], crops: list[Photo], framing: Framing, count: int) -> Pixels:
    """Each is the mean of one window from each of many people who are alike in looks and pose.

    Tight `crops` lack hair and surroundings, which come from the most alike of the `whole` heads.
    All turn to their left, if at all: their mirror images are added when they are used.
    """
    photos, preparation = whole + crops, Preparation(framing, contrast=True)
    windows = np.array([preparation.around(photo.pixels, photo.box) for photo in photos])
    shown = np.array([preparation.around(_inside(photo), photo.box) for photo in photos]) / 255
    poses = np.array([photo.pose for photo in photos])
    flip = poses[:, 0] > 0
    windows[flip], shown[flip] = windows[flip, :, ::-1], shown[flip, :, ::-1]
    poses[flip] *= (-1, 1, -1)
    looks = preparation.inputs(windows)[:, 3:-3, 5:-5].reshape(len(photos), -1)
    places = np.hstack([looks / np.sqrt(looks.shape[1]), poses / _DEGREES], dtype=np.float32)
    lengths, persons = np.square(places).sum(axis=1), _persons(photos)

    def most_alike(place: np.ndarray, among: int) -> np.ndarray:
        nearest = np.argsort((lengths - 2 * places @ place)[:among])
        firsts = np.sort(np.unique(persons[nearest], return_index=True)[1])
        return np.asarray(nearest[firsts[:PEOPLE_IN_AN_AVERAGE]])

    means = []
    shaded = _darkest_eyes(windows, count // 16)  # The course's first task is about sunglasses.
    for seed in (*shaded, *_spread_over_poses(poses, count - len(shaded))):
        # Searching again from the first group's middle, no one face sets the likeness.
        middle = places[most_alike(places[seed], len(photos))].mean(axis=0)
        faces, heads = most_alike(middle, len(photos)), most_alike(middle, len(whole))
        face, head = windows[faces].mean(axis=0), windows[heads].mean(axis=0)
        head *= face[10:20, 11:21].mean() / head[10:20, 11:21].mean()
        share = gaussian_filter(shown[faces].mean(axis=0), 1) ** 2
        means.append(_well_lit(head + share * (face - head)))
    return np.asarray(np.rint(means), np.uint8)


def _well_lit(mean: np.ndarray) -> np.ndarray:
    """With the whole range of greys, and no face dark against a bright wall."""
    spread = (mean - mean.min()) / np.ptp(mean)
    gamma = np.log(0.5) / np.log(spread[10:20, 11:21].mean())
    return np.asarray(10 + 235 * spread ** min(gamma, 1))


def _inside(photo: Photo) -> Pixels:
    return np.pad(np.full(np.subtract(photo.pixels.shape[:2], 2), 255, np.uint8), 1)


def _spread_over_poses(poses: np.ndarray, count: int) -> np.ndarray:
    """Indices, with rare poses far more often than their share."""
    cells = np.clip(poses[:, :2], (-70, -23), (0, 45)) // (18, 12)
    _, cell, sizes = np.unique(cells, axis=0, return_inverse=True, return_counts=True)
    odds = (sizes[cell.ravel()] + 30.0) ** -0.85
    return np.random.default_rng(0).choice(len(poses), count, False, odds / odds.sum())


def _darkest_eyes(windows: Pixels, count: int) -> np.ndarray:
    eyes, cheeks = (windows[:, top : top + 3, 9:23].mean(axis=(1, 2)) + 20 for top in (11, 17))
    return np.argsort(eyes / cheeks)[: 8 * count : 8]


def _persons(photos: list[Photo]) -> np.ndarray:
    """Where the labels name nobody, each photograph is of someone else."""
    named: dict[str, str] = {}
    for source in ("heads", "pointing04"):
        with (sources.LABELS / source / "labels-3d.csv").open(newline="") as file:
            named |= {row["file"]: row["person"] for row in csv.DictReader(file)}
    names = [named.get(photo.name) or photo.name for photo in photos]
    return np.unique(names, return_inverse=True)[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("public", type=Path, help="the folder that data/README.md describes")
    public = parser.parse_args().public
    whole = sources.heads(public, "train") + sources.pointing(public, "train")
    # A crop of a turned head is half wall, which would not match another head's.
    crops = [photo for photo in sources.fairface(public, "train") if abs(photo.pose.yaw) < 28]
    np.savez_compressed(
        AVERAGES,
        face=averages(whole, crops, "face", 256),
        portrait=averages(whole, [], "portrait", 64),
    )


if __name__ == "__main__":
    main()
