"""Heads to train on: real ones, and FairFace's many tight crops set into real ones."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from facepose.datasets import draw_head
from facepose.imaging.reading import Pixels
from facepose.imaging.window import grey
from facepose.results import Box, Pose
from scripts.webcam import paint, relief, sources
from scripts.webcam.canvas import Head, Plane, U, V, blank, blend, onto_canvas, oval, upright
from scripts.webcam.sources import Photo

_FADE = np.clip((1.2 - np.maximum(abs(U), abs(V))) * 6, 0, 1)
# Other people's faces may show at the edges of a real head's picture.
_SURROUNDINGS = cv2.blur(oval(blank(), 0, 0, 1.0, 1.1), (7, 7))
_DRAWN_PEOPLE = range(900_000, 900_500)  # far from those that the product draws


class Lottery:
    """Draws indices of `photos`, with rare poses more often than their share, by `strength`."""

    def __init__(self, photos: list[Photo], strength: float) -> None:
        self.poses = np.array([upright(photo.pose)[1:] for photo in photos])
        self.poses[:, 0] = abs(self.poses[:, 0])
        cells = np.clip(self.poses, (0, -39), (80, 39)) // (15, 10)
        _, cell, counts = np.unique(cells, axis=0, return_inverse=True, return_counts=True)
        odds = (counts[cell.ravel()] + len(photos) / 600) ** -strength
        self._bounds = np.cumsum(odds * [0.3 + trust(photo.doubt) for photo in photos])

    def draw(self, rng: Generator) -> int:
        return int(self._bounds.searchsorted(rng.random() * self._bounds[-1]))


class HeadMaker:
    """Makes heads from the training part of the PUBLIC folder, and from `more`."""

    def __init__(self, data: Path, more: Sequence[Photo] = (), every: int = 1) -> None:
        self.backgrounds = sources.backgrounds(data, "train", every)
        self.cats = sources.cats(data, "train")
        self._dogs = [_whole(photo) for photo in sources.dogs(data)]
        rng = np.random.default_rng(0)
        self._textures = [_patch(picture, rng) for picture in self.backgrounds]
        self._furs = [_patch(picture, rng) for picture in self.cats * 10]
        self._drawn = [_drawn(person, rng) for person in _DRAWN_PEOPLE[::every]]
        faces = sources.fairface(data, "train", every)
        self._faces = cache(lambda index: _crop(faces[index]))
        self.sitters = sources.pointing(data, "train", every)
        real = [*sources.heads(data, "train", every), *more]
        self._sitters, self._real = [*map(_cut_out, self.sitters)], [*map(_whole, real)]
        self._face_lottery, self._real_lottery = Lottery(faces, 0.55), Lottery(real, 0.4)
        self._sitter_lottery = Lottery(self.sitters, 0.3)

    def bare(self, rng: Generator) -> Head:
        kind = rng.random()
        if kind < 0.16:
            return self._real[self._real_lottery.draw(rng)]
        if kind < 0.175:
            return self._drawn[rng.integers(len(self._drawn))]
        return self._sitter(rng) if kind < 0.3 else self.stranger(rng)

    def head(self, rng: Generator) -> Head:
        """A head with things painted on it, or in front of it."""
        head = self.bare(rng)
        if rng.random() < 0.05:
            head = paint.beard(head, rng)
        # A profile shows little to begin with. Hidden further, it would make clutter into faces.
        rarity = 1.0 if abs(head.yaw) < 50 else 2
        if rng.random() < 0.11:
            head, rarity = paint.sunglasses(head, rng), 1.5 * rarity
        elif rng.random() < 0.03:
            head, rarity = paint.visor(head, self._texture(rng), rng), 9.0
        if rng.random() < 0.05:
            head = paint.cap(head, self._texture(rng), rng)
        if rng.random() < 0.025:
            head = paint.headset(head, rng)
        cover = rarity * rng.random()
        if cover < 0.17:
            head = paint.face_mask(head, self._texture(rng), rng)
        elif cover < 0.2:
            head = paint.obstacle(head, self._texture(rng), rng)
        elif cover < (0.52 if abs(head.yaw) < 20 else 0.23):
            head = paint.half_hidden(head, self._texture(rng), rng)
        return relief.hard_light(head, rng) if rng.random() < 0.24 else head

    def decoy(self, rng: Generator) -> Head:
        """A silhouette, an animal, a head from behind, or no head. Its seam is like a face's."""
        kind = rng.random()
        if kind < 0.12:
            return self._sitter(rng)._replace(grey=blank(rng.uniform(0, 40)))
        if kind < 0.34:
            return paint.animal(self._furs[rng.integers(len(self._furs))], rng)
        if kind < 0.4:
            return self._dogs[rng.integers(len(self._dogs))]
        if kind < 0.55:
            return paint.cropped_head_from_behind(rng)
        if kind < 0.72:
            level = Head(blank(), blank(), rng.normal(0, 10), rng.uniform(-20, 10))
            return paint.back_of_head(self._body_posed_like(level, rng), rng)
        head = self._faces(self._face_lottery.draw(rng))._replace(grey=self._texture(rng))
        if kind < 0.77:  # a painted mask alone must not make a face
            head = paint.face_mask(head, self._texture(rng), rng)
        return self._surrounded(head, rng, with_head=rng.random() < 0.25)

    def _texture(self, rng: Generator) -> Plane:
        return self._textures[rng.integers(len(self._textures))]

    def _sitter(self, rng: Generator) -> Head:
        head = self._sitters[self._sitter_lottery.draw(rng)]
        if abs(head.yaw) < 30 and 20 < head.pitch < 45 and rng.random() < 0.4:
            head = relief.nodded(head, rng.uniform(6, 26))
        return paint.hair(head, rng) if rng.random() < 0.4 else head

    def stranger(self, rng: Generator) -> Head:
        head = self._faces(self._face_lottery.draw(rng))
        gain = rng.uniform(60, 140) / paint.skin(head)
        if gain > 1:  # the camera dims pictures later; twice dimmed, nothing would be left
            head = head._replace(grey=cv2.convertScaleAbs(head.grey, alpha=gain))
        if abs(head.yaw) < 35 and abs(head.pitch) < 35 and rng.random() < 0.25:
            # Mostly further the way that it already leans, so that real cues agree.
            way = 1 if head.pitch + rng.normal(0, 8) > -9 else -1
            head = relief.nodded(head, way * rng.uniform(4, 22))
        return self._surrounded(head, rng, with_head=True)

    def _surrounded(self, face: Head, rng: Generator, with_head: bool) -> Head:
        """Give a tight crop some surroundings: another's head, its own edges, or nothing."""
        kind = rng.random()
        if with_head and kind < 0.62:
            body = self._body_posed_like(face, rng)
            gain = paint.skin(face) / paint.skin(body) * rng.uniform(0.85, 1.15)
            turn = math.sin(math.radians(face.yaw))
            shape = oval(
                blank(), -0.05 * turn, 0.03, rng.uniform(0.42, 0.62), rng.uniform(0.5, 0.62)
            )
            body = body._replace(grey=cv2.convertScaleAbs(body.grey, alpha=gain))
            whole = body.behind(face.grey, cv2.min(face.cover, cv2.blur(shape, (5, 5))))
            face = face._replace(grey=whole.grey, cover=whole.cover)
        elif kind < 0.84:
            spread = int(rng.integers(4, 26))
            cover = cv2.dilate(face.cover, np.ones((spread, spread), np.uint8))
            face = face._replace(
                grey=blend(cv2.blur(face.grey, (7, 7)), face.grey, face.cover),
                cover=cv2.blur(cover, (7, 7)),
            )
        return paint.hair(face, rng) if with_head and rng.random() < 0.2 else face

    def _body_posed_like(self, face: Head, rng: Generator) -> Head:
        bodies, lottery = self._real, self._real_lottery
        if abs(face.pitch) > 25 or rng.random() < 0.35:  # few real heads look far up or down
            bodies, lottery = self._sitters, self._sitter_lottery
        some = rng.integers(len(bodies), size=50)
        gaps = np.abs(lottery.poses[some] - (abs(face.yaw), face.pitch)).sum(axis=1)
        body = bodies[int(some[gaps.argmin()])]
        return body.mirrored() if body.yaw * face.yaw < 0 else body


def _patch(picture: Pixels, rng: Generator) -> Plane:
    x, y = rng.uniform(0.2, 0.8, 2) * picture.shape[::-1]
    height = rng.uniform(15, 0.8 * len(picture))
    return onto_canvas(picture, Box.around(x, y, height, height), border=cv2.BORDER_REFLECT)


def _drawn(person: int, rng: Generator) -> Head:
    """One of the ray-traced heads that the product offers to people with no pictures at hand."""
    pose = Pose(np.clip(rng.normal(0, 35), -85, 85), rng.uniform(-45, 50), 0)
    turn, lift = np.sin(np.radians(pose[:2]))
    # Where the boxes of real faces lie, in these pictures.
    box = Box.around(0.5 - 0.095 * turn, 0.486 - 0.16 * lift, 0.35, 0.44 + 0.06 * lift)
    pixels = draw_head(pose.yaw, pose.pitch, person, (96, 96))
    return _whole(Photo("", pixels, box.scaled(96), pose, doubt=0))


def _crop(photo: Photo) -> Head:
    inside = np.zeros_like(photo.pixels)
    inside[2:-2, 2:-2] = 255
    cover = onto_canvas(inside, photo.box, upright(photo.pose)[0])
    return _whole(photo)._replace(cover=cv2.blur(cover, (3, 3)))


def _cut_out(photo: Photo) -> Head:
    """Separate a sitter from the plain wall, whose colour the picture's upper sides show."""
    # The outermost pixels are black, and would run on over the canvas.
    unframed = cv2.copyMakeBorder(photo.pixels[4:-4, 4:-4], 4, 4, 4, 4, cv2.BORDER_REPLICATE)
    head = _whole(photo._replace(pixels=np.asarray(unframed, np.uint8)))
    sides = np.concatenate([photo.pixels[:150, :20], photo.pixels[:150, -20:]])
    change = head.grey - np.median(sides[::4, ::4], axis=(0, 1)).astype(np.float32)
    blue, green, red = cv2.split(change)
    tint = np.maximum(np.maximum(abs(red - green), abs(green - blue)), abs(blue - red))
    person = ((tint > 13) | (abs(red + green + blue) > 96)).astype(np.uint8) * 255
    oval(person, 0, 0, 0.4 * head.aspect, 0.45)
    person = cv2.morphologyEx(person, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    cover = cv2.blur(cv2.erode(person, np.ones((2, 2), np.uint8)), (2, 2)) * _FADE
    return head._replace(grey=grey(head.grey), cover=cover.astype(np.uint8))


def _whole(photo: Photo) -> Head:
    lean, yaw, pitch = upright(photo.pose)
    pixels, aspect = onto_canvas(photo.pixels, photo.box, lean), photo.box.width / photo.box.height
    return Head(pixels, _SURROUNDINGS, yaw, pitch, aspect, trust(photo.doubt))


def trust(doubt: float) -> float:
    """How much a label's angles count, given the degrees between the models that made it."""
    return min(max(1.3 - doubt / 25, 0.05), 1)
