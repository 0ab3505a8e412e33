"""Endless examples for the two networks. A target has the name of its output."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from facepose.detection import rotations
from facepose.detection.detector import POSE_PREPARATION
from facepose.detection.outputs import (
    ASPECT,
    BOX_UNIT,
    FINDER_FACE,
    FINDER_OUTPUTS,
    POSE_OUTPUTS,
    ROTATION_OUTPUTS,
)
from facepose.detection.pyramid import CELL, SMALLEST_SEEN, finder_input
from facepose.imaging.augment import exposed
from facepose.imaging.preparation import FACE_WINDOW
from facepose.results import INPUT_SHAPE, Pose
from scripts.webcam import camera, spoil
from scripts.webcam.camera import Shape, View
from scripts.webcam.canvas import Plane
from scripts.webcam.material import Mark, Material, Spot, Urn

PATCH = 64
# Beside the outputs' own targets, how much each error counts: of `face`, the box and the rotation.
_FINDER_TARGETS = np.dtype([(name, "f4") for name in (*FINDER_OUTPUTS, "judged", "placed")])
_POSE_TARGETS = np.dtype([(name, "f4") for name in (*POSE_OUTPUTS, "judged", "placed", "posed")])

Mistakes = Urn[tuple[int, Spot]]  # where in which scene a face was wrongly seen


class Shot(NamedTuple):
    """`marks` starts with the `subject`, if that is a face. `view` is None for a painted head."""

    picture: Plane
    marks: list[Mark]
    subject: bool
    scene: Plane | None = None
    view: View | None = None


class Examples:
    def __init__(self, material: Material, mistakes: Mistakes, rng: Generator) -> None:
        self._material, self._mistakes, self._rng = material, mistakes, rng
        self._last: Plane | None = None

    def for_finder(self, count: int) -> tuple[Plane, Plane]:
        """Patches of a pyramid's level, and targets for each of their cells."""
        rng, shape = self._rng, (PATCH, PATCH)
        pictures, shown = np.empty((count, *shape), np.uint8), np.zeros((count, *shape), np.uint8)
        targets = np.zeros((count, PATCH // CELL, PATCH // CELL), _FINDER_TARGETS)
        marks = []
        for picture, inside in zip(pictures, shown, strict=True):
            height = 0.92 * SMALLEST_SEEN * 2.5 ** rng.random()
            height *= rng.uniform(0.55, 1.5) if rng.random() < 0.12 else 1
            lean = rng.normal(0, 0.17) if rng.random() < 0.75 else rng.uniform(-1.2, 1.2)
            lean += math.pi * (rng.random() < 0.04)
            target = Spot(rng.uniform(5, PATCH - 5), rng.uniform(5, PATCH - 5), height, lean)
            shot = self._shot(target, shape, (0.33, 0.24, 0.05, 0.24), None)
            picture[:], kept = self._spoiled(shot, target, 0.04, 0.15)
            inside[kept] = 1
            if shot.view and shot.scene is not None:
                inside &= _outline(shot.scene, shot.view, shape)
            marks.append(shot.marks)
        inputs = shown * np.array([finder_input(picture) for picture in exposed(pictures, rng)])
        for cells, own, patch in zip(targets, marks, inputs, strict=True):
            _label_cells(cells, own, patch)
        return inputs[..., None], targets

    def for_pose(self, count: int) -> tuple[Plane, Plane]:
        """Windows that are a little out, as the finder or the last frame would place them."""
        rng, (rows, columns) = self._rng, INPUT_SHAPE
        windows, targets = (
            np.empty((count, rows, columns), np.uint8),
            np.zeros(count, _POSE_TARGETS),
        )
        for window, own in zip(windows, targets, strict=True):
            rough, fragment = rng.random() < 0.33, rng.random() < 0.025
            shift = (0.075 if rng.random() < 0.8 else 0.12) if rough else 0.025
            dx, dy, zoom, lean = rng.normal(
                0, (shift, shift, *((0.15, 0.22) if rough else (0.05, 0.11)))
            )
            lean = rng.uniform(-1, 1) if rough and rng.random() < 0.3 else lean
            if fragment:  # An ear or a chin is no face.
                zoom, angle, away = rng.uniform((-0.2, 0, 0.55), (0.7, math.tau, 0.8))
                dx, dy = (away * math.exp(zoom) * way(angle) for way in (math.cos, math.sin))
            upside_down, height = rng.random() < 0.045, rows / FACE_WINDOW * math.exp(zoom)
            target = Spot(
                columns / 2 + dx * rows, rows / 2 + dy * rows, height, lean + math.pi * upside_down
            )
            stretch = camera.stretch(rng)
            shot = self._shot(target, INPUT_SHAPE, (0.27, 0.43, 0.04, 0.26), stretch)
            window[:] = self._spoiled(shot, target, 0.16, 0.12)[0]
            # Upside down, a lowered head is like a raised one.
            own["judged"] = not (shot.subject and upside_down and shot.marks[0].pitch < -20)
            if shot.subject and not (fragment or upside_down):
                mark = shot.marks[0]
                pose = Pose.from_pitch_first(mark.yaw * math.copysign(1, stretch), mark.pitch, 0)
                six = rotations.targets([pose.turned(math.degrees(lean))])[0]
                box = {
                    "x": dx,
                    "y": dy,
                    "height": zoom,
                    "width": math.log(mark.aspect * abs(stretch) / ASPECT),
                }
                for name, value in zip(ROTATION_OUTPUTS, six, strict=True):
                    own[name] = value
                for name, value in box.items():
                    own[name] = value / BOX_UNIT
                own["face"], own["placed"], own["posed"] = 1, 1, mark.trust * (0.6 if rough else 1)
        windows = exposed(windows, rng)
        # Where poor light has left only an outline, either answer will do.
        faint = windows[:, 9:21, 10:22].reshape(count, 6, 2, 6, 2).mean((2, 4)).std((1, 2)) < 2
        for weight in ("judged", "placed", "posed"):
            targets[weight][faint & (targets["face"] == 1)] = 0
        return POSE_PREPARATION.inputs(windows), targets

    def _shot(
        self, target: Spot, shape: Shape, shares: tuple[float, ...], stretch: float | None
    ) -> Shot:
        """`shares` are of real faces, painted heads, decoys and mistakes. The rest is anywhere.

        A given `stretch` asks for the subject alone, and not for the other faces in its scene.
        """
        material, rng, alone = self._material, self._rng, stretch is not None
        kind, stretch = (
            int(np.searchsorted(np.cumsum(shares), rng.random())),
            stretch or camera.stretch(rng),
        )
        if kind in (1, 2):
            head = (material.heads if kind == 1 else material.decoys).draw(rng)
            behind = material.pictures[material.backdrops.draw(rng)]
            picture = camera.of_head(behind, head, target, stretch, shape, rng)
            return Shot(picture, [Mark(target, True, *head[2:])] * (kind == 1), kind == 1)
        if kind == 0:
            scene, subject = material.faces.draw(rng)
            view = View(subject.spot, target, stretch)
        elif kind == 3 and self._mistakes.things:
            is_throat = material.throats.things and rng.random() < 0.07
            scene, spot = (material.throats if is_throat else self._mistakes).draw(rng)
            view = View(spot, target._replace(lean=rng.normal(0, 0.12)), stretch)
        else:
            scene = material.scenes.draw(rng)
            view = camera.anywhere(material.pictures[scene], shape, rng)
        marks = [subject] * 1 if alone and kind == 0 else [] if alone else material.marks[scene]
        picture = camera.of_scene(material.pictures[scene], view, shape, rng)
        return Shot(
            picture, camera.marks_in(view, marks), kind == 0, material.pictures[scene], view
        )

    def _spoiled(
        self, shot: Shot, face: Spot, blur: float, crop: float
    ) -> tuple[Plane, tuple[slice, slice]]:
        rng, picture, thing, self._last = self._rng, shot.picture, self._last, shot.picture
        # The painter has spoiled its own heads. Much more, and nobody could see a face there.
        if thing is not None and (shot.view or rng.random() < 0.4):
            spoiled = spoil.hidden(picture, face, thing[::-1], rng) if shot.view else picture
            spoiled = spoil.badly_lit(picture, face, rng) if spoiled is picture else spoiled
            picture = spoil.blurred(picture, blur, rng) if spoiled is picture else spoiled
        picture = picture if thing is None else spoil.framed(picture, face, thing[::-1], rng)
        return spoil.cropped(picture, face, rng) if rng.random() < crop else (picture, np.s_[:, :])


def _outline(scene: Plane, view: View, shape: Shape) -> Plane:
    """1 where the view shows the scene, and 0 beyond its edges."""
    rows, columns = scene.shape
    corners = [view.point(*corner) for corner in ((0, 0), (columns, 0), (columns, rows), (0, rows))]
    points = np.rint(np.subtract(corners, 0.5)).astype(np.int32)
    return cv2.fillConvexPoly(np.zeros(shape, np.uint8), points, (1,))


def _label_cells(cells: Plane, marks: list[Mark], patch: Plane) -> None:
    """The cells nearest a face must find it, and those around it may say anything.

    A face that is faint, or rather small or large for this level, need not be found, but must be
    placed rightly if it is.
    """
    cells["judged"] = 1
    for (x, y, height, lean), *_ in marks:
        if height < 50 and abs(lean) < 2.3:
            cells["judged"][_near(y, 0.35 * height + 5), _near(x, 0.35 * height + 5)] = 0
    for (x, y, height, lean), sure, *_ in marks:
        in_view = 3 < x < PATCH - 3 and 3 < y < PATCH - 3 and patch[int(y), int(x)]
        if sure and in_view and 6 < height < 42 and abs(lean) < 1.35:
            middle = cv2.getRectSubPix(patch, (round(height / 2),) * 2, (x - 0.5, y - 0.5))
            is_faint = cv2.meanStdDev(middle)[1].item() < 0.12
            rows, columns = _near(y, 0.65 * CELL), _near(x, 0.65 * CELL)
            own, wanted = cells[rows, columns], 10.5 < height < 29 and not is_faint
            own["x"] = x / CELL - np.arange(PATCH // CELL)[columns]
            own["y"] = y / CELL - np.arange(PATCH // CELL)[rows, None]
            own["height"], own["lean"] = math.log(height / FINDER_FACE), lean
            own["face"], own["judged"], own["placed"] = wanted, wanted, 1 if wanted else 0.5


def _near(pixel: float, reach: float) -> slice:
    """The cells along one axis whose middles are within `reach` of a place."""
    return slice(
        max(math.ceil((pixel - reach) / CELL), 0), max(math.floor((pixel + reach) / CELL) + 1, 0)
    )
