"""Takes out of each frame what the whole picture did, so that what is left is what happened on the board."""

from functools import cached_property

import cv2
import numpy as np

from vision.alignment import Aligner
from vision.frame import Frame
from vision.geometry import Array, greatest, grown, resizing, transform
from vision.illumination import NEGLIGIBLE, Illumination, LightMeter
from vision.networks import STRIDE
from vision.straight import FROM_CELLS, TO_CELLS, Straightener

WATCHED = ((-0.13, 0.015), (1.12, 0.985))
"""The part of the view that is watched, in field coordinates: field and trays, but not the rails, where LEDs blink."""
STEADY_CELLS = 0.15
"""A smaller motion, of a picture that is not swaying, is within the error of measuring it."""
BLURRING_CELLS = 0.5
LEAST_AGREEMENT = 0.42
"""The share of the board's detail that must be found again. An unrelated picture matches a quarter by chance."""
OTHER_COLOURS = 0.3
"""The logarithm of a change in colour balance that may as well be another board."""
BRIEFLY_S, RETURNED_CELLS = 1.0, 1.5
"""A board that was gone for longer than the first is taken for the same only within the second of its old place."""
NEW_LIGHT = 0.3
"""The logarithm of a change in brightness from which the reference takes on the new light."""
CALM_LEVELS, CALM_SHARE = 3, 0.6
"""While this share of the board's edges is within these grey levels of the reference, there is nothing to measure."""
EDGE_CELLS = 500
SWAY_S = 1.0
"""How long after its last motion the picture counts as swaying."""
NOISE_LEVELS, CHANGE_SHARE = 3.0, 0.1
"""A cell has changed when it differs by these grey levels and this share of the view's brightness."""
SWAY_ERROR = 0.15
"""What blur and resampling leave of a sway, as a share of the contrast around a cell."""
LIGHT_ERROR, SETTLING_S = 0.5, 2.0
"""What burnt-out highlights and the camera's curve leave of a change of light, as a share of that change. It is
allowed for about this long. If the new light stays, what is left is then read as a change, once."""


class Steadier:
    """Gives frames at one pixel a cell, in the place and the light of `reference`."""

    def __init__(self, straight: Straightener, frame: Frame) -> None:
        self.straight = straight
        """The straightener, which goes with the board."""
        width, height = straight.size
        centres = (np.indices((height // STRIDE, width // STRIDE))[::-1].transpose(1, 2, 0) + 0.5) * STRIDE - 0.5
        self.field = straight.to_field(centres)
        """Each cell's field coordinates."""
        self.watched = np.asarray(((self.field > WATCHED[0]) & (self.field < WATCHED[1])).all(axis=2))
        self.light = Illumination(np.zeros(3))
        """The light of the last frame."""
        self.blurred = False
        """True if the last frame was taken in quick motion."""
        self._swayed_at, self._usual_light = -np.inf, 0.0
        self._glance_shape, self._seen_at = frame.glance.shape, frame.t
        self.reference = self._cells(frame.softened, straight)
        """Each cell as it was when last read."""
        self._anchor = self.reference.copy()
        """Each cell as it was first read, renewed only where things have come or gone, lest errors of place add up."""
        self._centres = centres
        self._aligner: Aligner | None = None

    @property
    def swaying(self) -> bool:
        return bool(abs(self._seen_at - self._swayed_at) < SWAY_S)

    def steadied(self, frame: Frame) -> Array | None:
        """The frame's cells, or None if it does not show this board anywhere near."""
        if frame.glance.shape != self._glance_shape:
            return None
        settled = min(abs(frame.t - self._seen_at) / SETTLING_S, 1)
        self._usual_light += (self.light.overall[1] - self._usual_light) * settled
        soft = frame.softened
        cells = self._cells(soft, self.straight)
        if self.light.bands is None and not self.swaying and self._calm(even := self.light.removed_from(cells)):
            self._seen_at, self.blurred = frame.t, False
            return even
        self._aligner = self._aligner or Aligner(self._anchor, self.watched)
        just_seen = abs(frame.t - self._seen_at) <= BRIEFLY_S
        straight, fit = self.straight, self._aligner.fit(cells, far=just_seen)
        if fit.agreement < LEAST_AGREEMENT or (fit.reach > RETURNED_CELLS and not just_seen):
            return None
        if fit.reach > (STEADY_CELLS / 2 if self.swaying else STEADY_CELLS):
            straight = straight.after(FROM_CELLS @ fit.motion @ TO_CELLS)
            cells = self._cells(soft, straight)
        light = self._meter.measure(cells, self.reference)
        if light.cast > OTHER_COLOURS:
            return None
        if fit.reach > STEADY_CELLS:
            self._swayed_at = frame.t
        self.straight, self.light, self._seen_at, self.blurred = straight, light, frame.t, fit.reach > BLURRING_CELLS
        return light.removed_from(cells)

    def tolerance(self) -> Array | float:
        """The grey levels by which a cell of the last frame may differ from another's without having changed."""
        levels: Array | float = NOISE_LEVELS + CHANGE_SHARE * sum(cv2.mean(self.reference)) / 3
        if self.swaying:
            levels = levels + SWAY_ERROR * self._contrast()
        if (change := abs(self.light.overall[1] - self._usual_light) + self.light.band_depth) > 2 * NEGLIGIBLE:
            levels = levels + LIGHT_ERROR * change * greatest(self.reference).astype(np.float32)
        return levels

    def remember(self, cells: Array, where: Array, changed: Array) -> None:
        """Makes some cells of a steadied frame the reference."""
        cv2.copyTo(cells, where.view(np.uint8), self.reference)
        things = cv2.erode((changed & where).view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)
        if things.any():
            cv2.copyTo(cells, (grown(things, 2) & where).view(np.uint8), self._anchor)
            self._aligner = None

    def adopt_light(self) -> Illumination | None:
        """After a large change, moves the reference into the present light. Gives what does the same to a picture."""
        if abs(self.light.overall[1]) < NEW_LIGHT:
            return None
        self._usual_light -= self.light.overall[1]
        change, self.light = Illumination(-self.light.overall), Illumination(np.zeros(3), self.light.bands)
        self.reference, self._anchor = change.removed_from(self.reference), change.removed_from(self._anchor)
        return change

    @cached_property
    def _meter(self) -> LightMeter:
        """The light meter. It is made only for a second frame, which a photograph never has."""
        return LightMeter(transform(self.straight.to_picture, self._centres), self.watched)

    @cached_property
    def _edges(self) -> Array:
        return np.argsort(-(self._contrast() * self.watched).ravel())[: 4 * EDGE_CELLS : 4]

    def _calm(self, cells: Array) -> bool:
        differences = cv2.absdiff(cells, self.reference)[..., 1].take(self._edges)
        return bool(np.count_nonzero(differences <= CALM_LEVELS) >= CALM_SHARE * EDGE_CELLS)

    def _contrast(self) -> Array:
        around = cv2.morphologyEx(self.reference, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        return greatest(around).astype(np.float32)

    def _cells(self, glance: Array, straight: Straightener) -> Array:
        across, down = np.divide(glance.shape[1::-1], straight.picture_size).tolist()
        to_glance = resizing(across, down) @ straight.to_picture @ FROM_CELLS
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(glance, to_glance, self.watched.shape[::-1], flags=flags)
