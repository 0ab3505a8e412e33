"""What the source photographs lack, painted on: hair, sunglasses, masks, things in the way."""

import math
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from scripts.webcam.canvas import FACE, SIDE, Head, Plane, blank, blend, oval, point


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


def cropped_head_from_behind(rng: Generator) -> Head:
    """Short hair down to the nape, with an ear on each side, on a neck and shoulders."""
    shade, across, nape = rng.uniform((70, 0.32, 0.15), (190, 0.46, 0.5))
    turn, ear = rng.normal(0, 0.04), rng.uniform(-0.05, 0.2)
    flesh = oval(oval(blank(), 0, 0.5, 0.72 * across, 0.6), 0, 0, 0.95 * across, 0.5)
    for side in (-1, 1):
        oval(flesh, turn + side * across, ear, rng.uniform(0.04, 0.08), 0.13, 255, side * 12)
    head = Head(blank(shade), blank()).behind(
        _toned(_strands(0), shade, 0.2), cv2.blur(flesh, (2, 2))
    )
    coat = oval(blank(), 0, rng.uniform(1.1, 1.35), rng.uniform(0.8, 1.2), 0.55)
    head = head.behind(blank(255 * rng.random() ** 2), cv2.blur(coat, (2, 2)))
    mask = oval(blank(), 0, -0.22, across, rng.uniform(0.4, 0.52))
    oval(mask, turn, nape - 0.4, rng.uniform(0.5, 0.9) * across, 0.4)
    return _with_hair(head, mask, rng)


def _with_hair(head: Head, mask: Plane, rng: Generator) -> Head:
    mask = cv2.blur(mask, (3, 3))
    level = rng.uniform(0.05, 0.4) if rng.random() < 0.65 else rng.uniform(0.4, 1.2)
    strands = cv2.convertScaleAbs(_strands(rng.integers(64)), alpha=level * skin(head) / 128)
    return head.behind(strands, mask)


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
    return head.behind(glass, mask)


def beard(head: Head, rng: Generator) -> Head:
    """From stubble to a full beard, most often dark."""
    length, cheek = rng.uniform((0.5, -0.2), (0.75, -0.05))
    half = [(0.4, 0.0, -0.15), (0.25, cheek, 0.18), (0.08, -0.14, 0.33), (0.36, -0.35, -0.1)]
    half += [(0.14, -length, 0.2)]
    outline = head.seen_at([(side * x, y, z) for side in (-1, 1) for x, y, z in half])
    mask = cv2.fillConvexPoly(blank(), cv2.convexHull(outline), (int(rng.integers(120, 256)),))
    eyes_and_nose = head.seen_at(
        [(-0.34, 0.2, 0.1), (0.34, 0.2, 0.1), (0.2, -0.1, 0.25), (-0.2, -0.1, 0.25)]
    )
    cv2.fillConvexPoly(mask, cv2.convexHull(eyes_and_nose), (0,))
    lips = head.seen_at([(-0.11, -0.26, 0.27), (0, -0.26, 0.33), (0.11, -0.26, 0.27)])
    cv2.polylines(mask, [lips], False, (0,), 2)
    return _with_hair(head, cv2.min(mask, head.cover), rng)


def visor(head: Head, plastic: Plane, rng: Generator) -> Head:
    """A virtual-reality headset, or goggles: a box over the eyes, with a strap."""
    wide, top, bottom, depth = rng.uniform((0.36, 0.24, -0.08, 0.35), (0.48, 0.4, 0.04, 0.7))
    corners = [(x * wide, y, z) for x in (-1, 1) for y in (top, bottom) for z in (0.05, depth)]
    mask = cv2.fillConvexPoly(blank(), cv2.convexHull(head.seen_at(corners)), (255,))
    for side in (side for side in (-1, 1) if side * head.yaw > -10):
        strap = head.seen_at([(side * wide, 0.15, 0.1), (side * 0.42, 0.2, -0.6)])
        cv2.polylines(mask, [strap], False, (255,), int(rng.integers(2, 6)))
    shade = 255 * rng.random() ** 2
    box = _toned(plastic, shade, rng.uniform(0, 0.2))
    front = cv2.convexHull(head.seen_at(corners[1::2]))
    cv2.fillConvexPoly(box, front, (shade * rng.uniform(0.6, 1.3),))
    return head.behind(box, cv2.blur(mask, (2, 2)))


def face_mask(head: Head, cloth: Plane, rng: Generator) -> Head:
    """A mask over the nose, mouth and chin: pale, dark or patterned, with pleats and straps."""
    top = rng.uniform(-0.03, 0.09) if rng.random() < 0.92 else -0.15  # or worn under the nose
    wide, chin, bulge, dip = rng.uniform((0.28, -0.66, 0.34, 0.02), (0.42, -0.46, 0.48, 0.14))
    half = [(0.03, top, 0.33), (0.22, top - dip, 0.22), (wide, top - dip - 0.02, -0.02)]
    half += [(wide - 0.04, -0.33, -0.02), (0.15, chin + 0.05, 0.14), (0.05, chin, 0.24)]
    half += [(0.03, top - 0.14, bulge), (0.05, -0.34, bulge - 0.04), (0.42, 0.07, -0.3)]
    points = head.seen_at([(side * x, y, z) for side in (-1, 1) for x, y, z in half])
    points = points.reshape(2, -1, 2)
    mask = cv2.fillConvexPoly(blank(), cv2.convexHull(points[:, :-1].reshape(-1, 2)), (255,))
    for side, (_, _, cheek, jaw, *_, ear) in zip((-1, 1), points, strict=True):
        if side * head.yaw > -10:
            strap = np.array([cheek, ear, ear + np.array([0, 7]), jaw], np.int32)
            cv2.polylines(mask, [strap], False, (int(rng.integers(60, 255)),))
    shade = rng.uniform(1.0, 2.1) if rng.random() < 0.52 else rng.uniform(0.03, 0.8)
    fabric = _toned(cloth, shade * skin(head), rng.uniform(0, 0.25))
    if rng.random() < 0.25:  # printed
        motif = cv2.resize(cloth, None, fx=0.34, fy=0.34, interpolation=cv2.INTER_AREA)
        fabric = _toned(np.tile(motif, (3, 3))[:SIDE, :SIDE], skin(head), rng.uniform(0.5, 2))
    # Cloth takes the light that the face had, and a little of its shape.
    fabric = cv2.addWeighted(fabric, 1, cv2.blur(head.grey, (13, 13)), 0.3, -0.3 * skin(head))
    if rng.random() < 0.5:
        for y in np.arange(top - 0.15, chin + 0.05, -rng.uniform(0.08, 0.16)):
            pleat = head.seen_at([(-0.3, y + 0.03, 0.1), (0, y, bulge), (0.3, y + 0.03, 0.1)])
            cv2.polylines(fabric, [pleat], False, (shade * skin(head) * rng.uniform(0.7, 0.95),))
    return head.behind(cv2.blur(fabric, (2, 2)), cv2.GaussianBlur(mask, (3, 3), 0.6))


def cap(head: Head, cloth: Plane, rng: Generator) -> Head:
    """A cap or a fringe, down to the brows, that shades the eyes."""
    low, peak = rng.uniform(0.2, 0.35), rng.uniform(0.3, 0.65)
    half = [(0.2, low, peak), (0.42, low + 0.03, 0.1), (0.45, low, -0.3), (0.2, low, -0.7)]
    half += [(0.35, 0.55, -0.2), (0.15, 0.58, 0.15), (0.12, 0.72, -0.2)]
    outline = head.seen_at([(side * x, y, z) for side in (-1, 1) for x, y, z in half])
    mask = cv2.fillConvexPoly(blank(), cv2.convexHull(outline), (255,))
    shadow = cv2.convertScaleAbs(cv2.blur(np.roll(mask, 4, 0), (5, 5)), alpha=rng.uniform(0, 0.7))
    head = head._replace(grey=blend(head.grey, blank(), shadow))
    return head.behind(_toned(cloth, 255 * rng.random() ** 2, 0.2), cv2.blur(mask, (2, 2)))


def headset(head: Head, rng: Generator) -> Head:
    """Headphones, and sometimes a microphone before the mouth."""
    mask, turn = blank(), abs(math.sin(math.radians(head.yaw)))
    arc = np.linspace(0, math.pi, 9)
    band = head.seen_at(np.stack([0.5 * np.cos(arc), 0.72 * np.sin(arc), 0 * arc - 0.3], 1))
    for side, ear, half in ((1, band[0], band[:5]), (-1, band[-1], band[4:])):
        if side * head.yaw > -20:
            cv2.polylines(mask, [half], False, (255,), int(rng.integers(2, 5)))
            radii = round(rng.uniform(3, 6) + 3 * turn), int(rng.integers(6, 11))
            cv2.ellipse(mask, ear.tolist(), radii, 0, 0, 360, (255,), -1)
            if rng.random() < 0.3:
                boom = head.seen_at([(side * 0.48, 0, -0.3), (side * 0.14, -0.27, 0.36)])
                cv2.polylines(mask, [boom], False, (255,))
                cv2.circle(mask, boom[1].tolist(), int(rng.integers(2, 4)), (255,), -1)
    return head.behind(blank(255 * rng.random() ** 3), cv2.blur(mask, (2, 2)))


def obstacle(head: Head, texture: Plane, rng: Generator) -> Head:
    """A microphone, a hat or anything else at the edge of the face."""
    angle, distance = rng.uniform(0, 2 * math.pi), rng.uniform(0.36, 0.6)
    u, v = 0.85 * distance * math.cos(angle), 1.1 * distance * math.sin(angle)
    mask = oval(
        blank(), u, v, rng.uniform(0.1, 0.25), rng.uniform(0.15, 0.45), 255, math.degrees(angle)
    )
    return head.behind(texture, cv2.blur(mask, (2, 2)))


def half_hidden(head: Head, texture: Plane, rng: Generator) -> Head:
    """A hand, a cup, a book or a door over up to half of the face, from one side or below."""
    # Of a turned head the back is hidden, since without its front it would be no face.
    side = math.copysign(1, head.yaw if abs(head.yaw) > 25 else rng.normal())
    angle = math.pi / 2 if rng.random() < 0.18 else math.pi / 2 * (1 - side)
    angle += rng.normal(0, 0.09)
    outwards, edge = np.array([math.cos(angle), math.sin(angle)]), rng.uniform(-0.07, 0.13)
    kind, mask = rng.random(), blank()
    if kind < 0.24:
        return _hand(head, outwards * (edge + 0.22), rng)
    across, down = rng.uniform(0.2, 0.6), rng.uniform(0.35, 0.9)
    u, v = outwards * (edge + across) + rng.normal(0, 0.08) * outwards[::-1]
    if kind < 0.48:
        oval(mask, u, v, across, down, 255, math.degrees(angle))
    else:
        corners = cv2.boxPoints(
            (point(u, v), (2 * FACE * across, 2 * FACE * down), math.degrees(angle))
        )
        cv2.fillConvexPoly(mask, np.rint(corners).astype(np.int32), (255,))
    shade = rng.uniform(0, 255) if rng.random() < 0.6 else skin(head) * rng.uniform(0.7, 1.3)
    thing = _toned(texture, shade, rng.choice((0, 0.2, 1, 1)))
    return head.behind(thing, cv2.GaussianBlur(mask, (3, 3), 0.6))


def _hand(head: Head, place: Plane, rng: Generator) -> Head:
    shade, spread = skin(head) * rng.uniform(0.75, 1.35), rng.uniform(0, 0.12)
    mask, hand = blank(), blank(shade)
    lean = rng.normal(0, 0.3)
    along = np.array([math.sin(lean), -math.cos(lean)])
    across, knuckles = np.array([-along[1], along[0]]), np.add(place, (0, rng.uniform(-0.1, 0.15)))
    u, v = knuckles - 0.2 * along
    oval(mask, u, v, 0.24, 0.3, 255, math.degrees(lean))
    cv2.line(mask, point(*(knuckles - 0.4 * along)), point(*(knuckles - 1.3 * along)), (255,), 13)
    for finger in (-1.5, -0.5, 0.5, 1.5):
        root = knuckles + 0.11 * finger * across
        tip = root + (0.5 - 0.07 * abs(finger)) * (along + spread * finger * across)
        cv2.line(mask, point(*root), point(*tip), (255,), 4)
        gap = 0.055 * across
        cv2.line(hand, point(*(root + gap)), point(*(tip + gap)), (shade * rng.uniform(0.5, 0.9),))
    rounded = cv2.addWeighted(hand, 1, cv2.blur(mask, (7, 7)), shade / 500, -shade / 2)
    return head.behind(cv2.blur(rounded, (2, 2)), cv2.blur(mask, (2, 2)))


def animal(fur: Plane, rng: Generator) -> Head:
    """Fur with round eyes, a muzzle, a dark nose and ears: dogs, which the data lacks."""
    shade, turn = rng.uniform(40, 220), rng.normal(0, 0.08)
    coat, mask = _toned(fur, shade, rng.uniform(0.3, 1)), oval(blank(), 0, 0.9, 0.55, 0.7)
    oval(mask, 0, -0.05, rng.uniform(0.42, 0.6), rng.uniform(0.45, 0.6))
    gap, eye, snout, nose = rng.uniform((0.16, 0.04, 0.1, 0.07), (0.26, 0.075, 0.32, 0.14))
    muzzle = oval(blank(), 1.5 * turn, snout + 0.06, 2 * nose, 0.2)
    oval(muzzle, turn, -0.1, rng.uniform(0, 0.08), 0.3)
    coat = blend(coat, _toned(fur, shade * rng.uniform(0.4, 1.7), 0.3), cv2.blur(muzzle, (7, 7)))
    ears, dark, hanging = blank(), blank(), rng.random() < 0.55
    for side in (-1, 1):
        ear = (0.52, 0.0, 0.14, 0.36) if hanging else (0.38, -0.58, 0.13, 0.26)
        oval(ears, side * ear[0], *ear[1:], 255, side * rng.normal(-12 if hanging else 15, 10))
        oval(dark, turn + side * gap, -0.12, 1.15 * eye, eye)
        lip = [(0, 0), (0, nose + 0.05), (side * 0.1, nose + 0.1), (side * 0.2, nose + 0.03)]
        cv2.polylines(
            dark, [np.array([point(2 * turn + u, snout + v) for u, v in lip])], False, 170
        )
    oval(dark, 2 * turn, snout, nose, 0.75 * nose)
    if rng.random() < 0.35:  # panting
        oval(dark, 1.7 * turn, snout + nose + 0.16, 0.14, rng.uniform(0.04, 0.12), 190)
    head = Head(coat, cv2.blur(mask, (5, 5)))
    head = head.behind(_toned(fur, shade * rng.uniform(0.4, 1), 0.6), cv2.blur(ears, (3, 3)))
    return head.behind(blank(shade * rng.uniform(0, 0.3)), cv2.blur(dark, (3, 3)))


def _toned(texture: Plane, mean: float, contrast: float) -> Plane:
    return cv2.addWeighted(texture, contrast, texture, 0, mean - contrast * cv2.mean(texture)[0])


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
