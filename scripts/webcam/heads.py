"""Whole heads, made from FairFace's many faces and Pointing'04's few people with hair and necks."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from facepose.imaging.reading import Pixels
from facepose.imaging.window import Box, grey
from scripts.webcam import paint
from scripts.webcam.canvas import Head, Plane, U, V, blank, blend, nodded, onto_canvas, oval
from scripts.webcam.sources import Photo, steadied

_FADE = np.clip((1.2 - np.maximum(abs(U), abs(V))) * 6, 0, 1)


class HeadMaker:
    def __init__(self, faces: list[Photo], sitters: list[Photo], backgrounds: list[Pixels]) -> None:
        self.faces, self.backgrounds = faces, backgrounds
        sitters = [steadied(photo) for photo in sitters]
        self.sitters = [_cut_out(photo) for photo in sitters]
        self._sitter_poses = np.array([(abs(photo.yaw), photo.pitch) for photo in sitters])
        self._face_odds = np.cumsum(_rare_poses_first(faces, 0.62))
        frontal = np.where(self._sitter_poses[:, 0] < 25, 2.0, 1.0)
        thrown_back = np.where(self._sitter_poses[:, 1] > 28, 1.7, 1.0)
        self._sitter_odds = np.cumsum(frontal * thrown_back)

    def head(self, rng: Generator) -> Head:
        head = self._sitter(rng) if rng.random() < 0.2 else self._stranger(rng)
        if rng.random() < 0.17:
            head = paint.sunglasses(head, rng)
        if rng.random() < 0.12:
            head = paint.obstacle(head, self.texture(rng), rng)
        if rng.random() < 0.3:
            head = paint.hard_light(head, rng)
        return head

    def decoy(self, rng: Generator) -> Head:
        """A silhouette, a head from behind, or no head. The seam is the same as a face's."""
        if rng.random() < 0.15:
            outline = self._sitter(rng)
            return outline._replace(grey=blank(rng.uniform(0, 40)))
        if rng.random() < 0.45:
            level = Head(blank(), blank(), rng.normal(0, 10), rng.uniform(-20, 10))
            return paint.back_of_head(self._sitter_posed_like(level, rng), rng)
        photo = self.faces[_draw(self._face_odds, rng)]
        head = _crop(photo)._replace(grey=self.texture(rng))
        return self._surrounded(head, rng, with_head=rng.random() < 0.25)

    def texture(self, rng: Generator) -> Plane:
        picture = self.backgrounds[rng.integers(len(self.backgrounds))]
        rows, columns = picture.shape
        height = rng.uniform(15, 70)
        box = Box.around(rng.uniform(0, columns), rng.uniform(0, rows), height, height)
        return onto_canvas(picture, box, cv2.BORDER_REFLECT)

    def _sitter(self, rng: Generator) -> Head:
        head = self.sitters[_draw(self._sitter_odds, rng)]
        if abs(head.yaw) < 30 and head.pitch > 20 and rng.random() < 0.45:
            head = nodded(head, rng.uniform(6, 32))
        if rng.random() < 0.4:
            head = paint.hair(head, rng)
        return head

    def _stranger(self, rng: Generator) -> Head:
        head = _crop(self.faces[_draw(self._face_odds, rng)])
        gain = rng.uniform(60, 140) / paint.skin(head)
        if gain > 1:  # the camera dims pictures later; twice dimmed, nothing would be left
            head = head._replace(grey=cv2.convertScaleAbs(head.grey, alpha=gain))
        if abs(head.yaw) < 35 and rng.random() < 0.3:
            # Mostly further the way that it already leans, so that real cues agree.
            way = 1 if head.pitch + rng.normal(0, 8) > -9 else -1
            head = nodded(head, way * rng.uniform(4, 24))
        return self._surrounded(head, rng, with_head=True)

    def _surrounded(self, face: Head, rng: Generator, with_head: bool) -> Head:
        """Give a tight crop some surroundings: a sitter's head, its own edges, or nothing."""
        kind = rng.random()
        if with_head and kind < 0.55:
            body = self._sitter_posed_like(face, rng)
            gain = paint.skin(face) / paint.skin(body) * rng.uniform(0.85, 1.15)
            turn = math.sin(math.radians(face.yaw))
            shape = oval(
                blank(), -0.05 * turn, 0.03, rng.uniform(0.42, 0.62), rng.uniform(0.5, 0.62)
            )
            mask = cv2.min(face.cover, cv2.blur(shape, (5, 5)))
            face = face._replace(
                grey=blend(cv2.convertScaleAbs(body.grey, alpha=gain), face.grey, mask),
                cover=cv2.max(body.cover, mask),
            )
        elif kind < 0.8:
            spread = int(rng.integers(4, 26))
            cover = cv2.dilate(face.cover, np.ones((spread, spread), np.uint8))
            face = face._replace(
                grey=blend(cv2.blur(face.grey, (7, 7)), face.grey, face.cover),
                cover=cv2.blur(cover, (7, 7)),
            )
        return paint.hair(face, rng) if with_head and rng.random() < 0.3 else face

    def _sitter_posed_like(self, face: Head, rng: Generator) -> Head:
        some = rng.integers(len(self.sitters), size=60)
        gaps = np.abs(self._sitter_poses[some] - (abs(face.yaw), face.pitch)).sum(axis=1)
        body = self.sitters[int(some[gaps.argmin()])]
        return body.mirrored() if body.yaw * face.yaw < 0 else body


def _draw(cumulative_odds: Plane, rng: Generator) -> int:
    return int(cumulative_odds.searchsorted(rng.random() * cumulative_odds[-1]))


def _rare_poses_first(photos: list[Photo], strength: float) -> Plane:
    cells = [(min(abs(p.yaw), 70) // 15, np.clip(p.pitch, -39, 29) // 10) for p in photos]
    _, cell, counts = np.unique(cells, axis=0, return_inverse=True, return_counts=True)
    odds: Plane = (counts[cell.ravel()] + 60.0) ** -strength
    return odds


def _crop(photo: Photo) -> Head:
    inside = np.pad(np.full(np.subtract(photo.pixels.shape, 4), 255, np.uint8), 2)
    cover = cv2.blur(onto_canvas(inside, photo.box), (3, 3))
    return _head(photo, onto_canvas(photo.pixels, photo.box), cover)


def _cut_out(photo: Photo) -> Head:
    """Separate a sitter from the plain wall, whose colour the picture's upper sides show."""
    colours = onto_canvas(photo.pixels, photo.box).astype(np.float32)
    sides = np.concatenate([photo.pixels[:150, :20], photo.pixels[:150, -20:]])
    wall = np.median(sides[::4, ::4], axis=(0, 1))
    change = colours - wall
    tint = np.ptp(change, axis=2)
    person = ((tint > 13) | (np.abs(change.mean(axis=2)) > 32)).astype(np.uint8) * 255
    oval(person, 0, 0, 0.4 * photo.box.width / photo.box.height, 0.45)
    person = cv2.morphologyEx(person, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    cover = cv2.blur(cv2.erode(person, np.ones((2, 2), np.uint8)), (2, 2)) * _FADE
    return _head(photo, grey(colours.astype(np.uint8)), cover.astype(np.uint8))


def _head(photo: Photo, pixels: Plane, cover: Plane) -> Head:
    return Head(pixels, cover, photo.yaw, photo.pitch, photo.box.width / photo.box.height)
