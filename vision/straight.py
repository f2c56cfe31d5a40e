"""The board seen from straight above, at the scale that the board network knows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.frame import Frame
from vision.geometry import (
    UNIT_SQUARE,
    Array,
    as_corners,
    field_to_picture,
    grown,
    resample,
    resizing,
    scaling,
    to_rays,
    transform,
)
from vision.networks import BARE_SHRINK, FIELD_PX, STRIDE, Board, infer, sigmoid
from vision.profile import Corners

MARGIN_PX = (52, 20)
"""Around the field: a tray at each end, for the cube, and a rail above and below."""
SIZE_STEP_PX = 16
"""The board network halves its input four times."""
CONTEXT_CELLS = 7
"""How far around a cell the board network must see to judge it."""
ASPECTS = (0.85, 1.8)
"""The narrowest and widest fields, width over depth."""
LENSES = (0.6, 1, 5)
"""Focal lengths, in long sides of the picture, from a wide lens to a photograph that was cropped to the board."""
SHAPE_ERROR = 0.05
"""The share by which the field's shape is uncertain, once it is settled."""
TO_CELLS = resizing(1 / STRIDE, 1 / STRIDE)
"""The homography from pixels to the cells of a network's maps."""
FROM_CELLS = np.linalg.inv(TO_CELLS)


@dataclass(frozen=True)
class Straightener:
    """Converts between the picture, the straightened view and field coordinates."""

    corners: Corners
    picture_size: tuple[int, int]
    margin: tuple[int, int] = MARGIN_PX
    depth: float | None = None
    """The field's depth in the view, if that is settled."""

    @cached_property
    def extent(self) -> Array:
        """The field's width and depth in the view. Until that is settled, the lens is taken for an ordinary one."""
        return np.array([FIELD_PX, self.depth or self._depth_through(1)])

    def _depth_through(self, lens: float) -> float:
        """The field's depth in the view, if the lens's focal length is so many of the picture's long sides."""
        across, down, _ = np.linalg.norm(to_rays(self.picture_size, lens) @ field_to_picture(self.corners), axis=0)
        return float(FIELD_PX / np.clip(across / down, *ASPECTS))

    def deepened(self, factor: float) -> Straightener:
        """The one whose field is deeper by that factor, or as nearly so as any lens could make it."""
        depths = [self._depth_through(lens) for lens in LENSES]
        return replace(self, depth=float(np.clip(self.extent[1] * factor, min(depths), max(depths))))

    @cached_property
    def lens(self) -> float:
        """The focal length that gives the field its shape. From overhead any does, and an ordinary one is likeliest."""
        lenses = np.geomspace(LENSES[0], LENSES[-1], 13)
        misfit = np.log([self._depth_through(lens) / self.extent[1] for lens in lenses])
        return float(lenses[np.hypot(misfit, SHAPE_ERROR * np.log(lenses)).argmin()])

    @cached_property
    def size(self) -> tuple[int, int]:
        width, height = np.ceil((self.extent + 2 * np.array(self.margin)) / SIZE_STEP_PX) * SIZE_STEP_PX
        return int(width), int(height)

    @cached_property
    def origin(self) -> Array:
        """The field's top left corner in the view."""
        return np.asarray((np.array(self.size) - self.extent) / 2)

    @cached_property
    def to_picture(self) -> Array:
        return np.asarray(field_to_picture(self.corners) @ np.linalg.inv(scaling(*self.extent, *self.origin)))

    def after(self, push: Array) -> Straightener:
        """The one that gives the same view of a board which has moved so in this one's view."""
        corners = transform(self.to_picture @ push, self.origin + UNIT_SQUARE * self.extent)
        return replace(self, corners=as_corners(corners), depth=float(self.extent[1]))

    def to_field(self, points: ArrayLike) -> Array:
        return np.asarray((np.asarray(points) - self.origin) / self.extent)

    def view(self, picture: Array) -> Array:
        return resample(picture, self.to_picture, self.size)

    def window(self, frame: Frame, cells: Array, bare: Array | None = None) -> tuple[Array, Array, Array]:
        """Reads only around those cells. Gives a view and maps, blank elsewhere, and the cells read."""
        view, maps = np.zeros((*self.size[::-1], 3), np.uint8), np.zeros((len(Board), *cells.shape), np.float32)
        read, step, limit = np.zeros(cells.shape, bool), SIZE_STEP_PX // STRIDE, np.array(cells.shape[::-1])
        for corner, extent in np.reshape(_boxes(cells), (-1, 2, 2)):
            low = np.maximum((corner - CONTEXT_CELLS) // step * step, 0)
            high = np.minimum(-((-corner - extent - CONTEXT_CELLS) // step) * step, limit)
            (x, y), (across, down) = (low * STRIDE).tolist(), ((high - low) * STRIDE).tolist()
            part = frame.view(self.to_picture @ scaling(1, 1, x, y), (across, down))
            view[y : y + down, x : x + across] = part
            box = np.s_[low[1] : high[1], low[0] : high[0]]
            (left, top), (right, bottom) = (each * STRIDE // BARE_SHRINK for each in (low, high))
            beneath = None if bare is None else bare[top:bottom, left:right]
            np.copyto(maps[:, *box], board_maps(part, beneath), where=~read[box])
            low, high = np.where(low > 0, low + CONTEXT_CELLS, 0), np.where(high < limit, high - CONTEXT_CELLS, limit)
            read[low[1] : high[1], low[0] : high[0]] = True
        return view, maps, read


def _boxes(cells: Array) -> list[tuple[int, int, int, int]]:
    """Left, top, width and height of boxes around the cells: several where that is less to read than one."""

    def cost(box: Sequence[int]) -> int:
        return (box[2] + 2 * CONTEXT_CELLS + 4) * (box[3] + 2 * CONTEXT_CELLS + 4)

    patches = cv2.connectedComponentsWithStats(grown(cells, 2).view(np.uint8))[2][1:, :4].tolist()
    parts = []
    for left, top, width, height in patches:
        x, y, across, down = cv2.boundingRect(cells[top : top + height, left : left + width].view(np.uint8))
        parts.append((left + x, top + y, across, down))
    left, top, width, height = whole = cv2.boundingRect(cells.view(np.uint8))
    return parts if sum(map(cost, parts)) < cost(whole) else [(left, top, width, height)]


def cell_at(x: float, y: float) -> tuple[int, int]:
    """The row and column of the cell that holds a view pixel."""
    return int(y / STRIDE), int(x / STRIDE)


def cells_near(spots: Array, reach: float, shape: tuple[int, ...]) -> Array:
    """The cells within so many view pixels of a spot."""
    cells = np.zeros(shape, np.uint8)
    for x, y in spots.tolist():
        cv2.circle(cells, cell_at(x, y)[::-1], round(reach / STRIDE), (1,), -1)
    return cells.view(bool)


def board_maps(view: Array, bare: Array | None = None) -> Array:
    """The board network's maps, all but the size from 0 to 1."""
    maps: Array = infer("board", view[None], None if bare is None else bare[None])[0]
    maps[: Board.SIZE] = sigmoid(maps[: Board.SIZE])
    return maps


def peaks(heat: Array, least: float) -> Array:
    """Rows of x and y in view pixels and height, highest first."""
    padded = cv2.copyMakeBorder(heat, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    highest = (heat >= least) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8)))
    rows, columns = np.divmod(np.flatnonzero(highest), heat.shape[1])
    top = np.log(heat[rows, columns])
    spot, rise = [], np.zeros(len(rows))
    for at, down, right in ((columns, 0, 1), (rows, 1, 0)):
        # A parabola through three logarithms finds the middle of a bell exactly.
        before, after = (np.log(padded[rows + 1 + side * down, columns + 1 + side * right] + 1e-9) for side in (-1, 1))
        shift = (after - before) / (2 * (2 * top - before - after) + 1e-6)
        spot.append((at + shift + 0.5) * STRIDE - 0.5)
        rise += np.minimum((after - before) * shift / 4, 0.15)
    found = np.column_stack([*spot, np.minimum(np.exp(top + rise), 1)])
    return found[np.argsort(-found[:, 2])]


def sample(heat: Array, points: ArrayLike) -> Array:
    """A map's values at view pixels of shape (..., 2)."""
    cells = (np.asarray(points, np.float32) + 0.5) / STRIDE - 0.5
    xs, ys = cells.reshape(-1, cells.shape[-2], 2).transpose(2, 0, 1).copy()
    return cv2.remap(heat, xs, ys, cv2.INTER_LINEAR).reshape(cells.shape[:-1])
