"""What the source photographs lack, painted on: hair, sunglasses, hard light, things in the way."""

import math
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from scripts.webcam.canvas import SIDE, Head, Plane, U, V, blank, blend, oval, point


def hair(head: Head, rng: Generator) -> Head:
    """Short or long, and in profile often over the ear and cheek."""
    turn, lift = math.sin(math.radians(head.yaw)), math.sin(math.radians(head.pitch))
    back = 0.27 * turn
    across = rng.uniform(0.46, 0.62) + 0.1 * abs(turn)
    mask = oval(blank(), back, -0.2 + 0.25 * lift, across, rng.uniform(0.48, 0.62))
    if rng.random() < 0.65:
        oval(mask, 1.2 * back, rng.uniform(0.1, 0.5), across, rng.uniform(0.6, 0.9))
        oval(mask, -0.3 * turn, 0.9, rng.uniform(0.2, 0.35) + 0.2 * abs(turn), 0.6, 0)
    else:
        mask[point(0, rng.uniform(-0.15, 0.1))[1] :] = 0
    opening = rng.uniform(0.3, 0.42) + 0.12 * abs(turn)
    forehead = rng.uniform(0.28, 0.55) + 0.18 * lift
    front = -turn * abs(turn) * rng.uniform(0.2, 0.55)
    oval(mask, front, 0.65 - forehead, opening, 0.65, 0, rng.normal(0, 8))
    oval(mask, -0.25 * turn, -0.02 - 0.2 * lift, 0.33 - 0.1 * abs(turn), 0.22, 0)
    return _with_hair(head, mask, rng)


def back_of_head(head: Head, rng: Generator) -> Head:
    """The face smoothed into a neck, under hair of any length."""
    plain = cv2.blur(head.grey, (19, 19))
    grey = blend(head.grey, plain, cv2.blur(oval(blank(), 0, 0.05, 0.42, 0.58), (5, 5)))
    length = rng.uniform(0.05, 0.4) if rng.random() < 0.55 else rng.uniform(0.5, 1.6)
    across = rng.uniform(0.42, 0.58)
    mask = oval(blank(), 0, -0.3, across, 0.42)
    oval(mask, rng.normal(0, 0.04), (length - 0.6) / 2, across, (length + 0.6) / 2)
    return _with_hair(head._replace(grey=grey), mask, rng)


def _with_hair(head: Head, mask: Plane, rng: Generator) -> Head:
    mask = cv2.blur(mask, (3, 3))
    level = rng.uniform(0.05, 0.4) if rng.random() < 0.65 else rng.uniform(0.4, 1.2)
    strands = cv2.convertScaleAbs(_strands(rng.integers(64)), alpha=level * skin(head) / 128)
    return head._replace(grey=blend(head.grey, strands, mask), cover=cv2.max(head.cover, mask))


def sunglasses(head: Head, rng: Generator) -> Head:
    yaw, lift = math.radians(head.yaw), math.sin(math.radians(head.pitch))
    turn, facing = math.sin(yaw), math.cos(yaw)
    middle = -0.27 * turn + rng.normal(0, 0.012)
    v = -0.09 - 0.27 * lift + rng.normal(0, 0.015)
    across = rng.uniform(0.14, 0.18) * (0.3 + 0.7 * facing)
    down = rng.uniform(0.085, 0.135) * (1 - 0.5 * abs(lift))
    mask = blank()
    for side in (-1, 1):
        lens = middle + side * 0.185 * facing
        oval(mask, lens, v, across, down)
        if side * turn > -0.2:
            ear = point(side * 0.39 * facing + 0.3 * turn, v + 0.4 * lift)
            cv2.line(mask, point(lens, v - down / 2), ear, (255,), int(rng.integers(1, 3)))
    bridge = [point(middle + side * 0.185 * facing, v - down / 2) for side in (-1, 1)]
    cv2.line(mask, bridge[0], bridge[1], (255,), int(rng.integers(1, 3)))
    glass = blank(rng.uniform(0, 0.3) * skin(head))
    if rng.random() < 0.3:
        oval(glass, middle + rng.normal(0, 0.15), v, 0.04, 0.03, int(rng.integers(80, 255)))
    mask = cv2.convertScaleAbs(cv2.blur(mask, (2, 2)), alpha=min(rng.uniform(0.7, 1.4), 1))
    return head._replace(grey=blend(head.grey, glass, mask), cover=cv2.max(head.cover, mask))


def hard_light(head: Head, rng: Generator) -> Head:
    """A lamp or window in some direction, most often to one side."""
    angle = (
        rng.normal(0, 0.5) + math.pi * rng.integers(2) if rng.random() < 0.7 else rng.random() * 7
    )
    middle = -0.2 * math.sin(math.radians(head.yaw)) + rng.normal(0, 0.1)
    along = (U - middle) * math.cos(angle) + V * math.sin(angle)
    light = 1 + rng.uniform(0.2, 0.8) * np.tanh(along * rng.uniform(2, 9))
    return head._replace(grey=cv2.convertScaleAbs(head.grey * light, alpha=0.85))


def obstacle(head: Head, texture: Plane, rng: Generator) -> Head:
    """A hand, cup, microphone or hat at the edge of the face."""
    angle, distance = rng.uniform(0, 2 * math.pi), rng.uniform(0.36, 0.6)
    u, v = 0.85 * distance * math.cos(angle), 1.1 * distance * math.sin(angle)
    mask = oval(
        blank(), u, v, rng.uniform(0.1, 0.25), rng.uniform(0.15, 0.45), 255, math.degrees(angle)
    )
    mask = cv2.blur(mask, (2, 2))
    return head._replace(grey=blend(head.grey, texture, mask), cover=cv2.max(head.cover, mask))


def skin(head: Head) -> float:
    """The mean grey of the middle of the face."""
    middle = slice(SIDE // 2 - 9, SIDE // 2 + 9)
    return cv2.mean(head.grey[middle, middle])[0] + 2


@cache
def _strands(seed: int) -> Plane:
    rng = np.random.default_rng(seed)
    texture: Plane = np.zeros((SIDE, SIDE))
    for across, down in ((rng.uniform(0.5, 1.2), rng.uniform(1.5, 9)), (7, 10)):
        noise = cv2.GaussianBlur(rng.normal(size=(SIDE, SIDE)), (0, 0), across, sigmaY=down)
        texture += noise / noise.std() * rng.uniform(10, 35)
    turn = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), rng.normal(0, 15), 1)
    texture = cv2.warpAffine(texture, turn, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)
    return cv2.convertScaleAbs(texture, beta=128)
