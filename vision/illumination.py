"""How the light on the whole board has changed: exposure, white balance, and the bands of a flickering lamp."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import Array

BANDS, SAMPLES = 64, 41
"""The strips that the picture is cut into, each way, and the cells of a strip that are measured."""
DEEPEST_BAND = 0.35
"""The logarithm of a gain. A cell that has changed by more holds something else now, and has no say."""
OTHER_HUE = 0.12
"""The same for the difference between its red and its blue gain."""
NEGLIGIBLE = 0.025
"""The logarithm of a gain that is not worth taking out."""
BLACK = 6.0
"""Grey levels that are added before dividing, so that the noise of dark cells stays small."""


class Illumination(NamedTuple):
    """Logarithms of how much brighter a picture is than its reference."""

    overall: Array
    """The gain of the whole picture, in blue, green and red."""
    bands: Array | None = None
    """The further gain of each cell, if the lamp flickers."""

    @property
    def cast(self) -> float:
        """How much the colour of the light has changed."""
        return float(np.ptp(self.overall))

    @property
    def band_depth(self) -> float:
        return 0.0 if self.bands is None else 1.5 * float(self.bands.std())

    @property
    def reversed(self) -> "Illumination":
        """How much brighter the reference is than the picture."""
        return Illumination(-self.overall, None if self.bands is None else -self.bands)

    def removed_from(self, picture: Array) -> Array:
        """The picture in the reference's light. It shows the same cells, at any scale."""
        if self.bands is not None:
            gain = cv2.resize(cv2.exp(-self.bands), picture.shape[1::-1])
            gains = cv2.merge([gain * each for each in np.exp(-self.overall).tolist()])
            return cv2.multiply(picture, gains, dtype=cv2.CV_8U)
        if np.abs(self.overall).max() > NEGLIGIBLE:
            return cv2.transform(picture, np.diag(np.exp(-self.overall)))
        return picture


class LightMeter:
    """A sensor is read line by line, so bands run along the picture's rows, or its columns if it was turned."""

    def __init__(self, spots: Array, usable: Array) -> None:
        """`spots` holds each cell's x and y in the picture, and `usable` marks those that belong to the board."""
        cells, samples, self._strip_of = np.flatnonzero(usable), [], []
        for position in (spots[..., 1], spots[..., 0]):
            strips = np.array_split(cells[np.argsort(position.ravel()[cells], kind="stable")], BANDS)
            samples.append([np.sort(strip)[np.linspace(0, len(strip) - 1, SAMPLES).astype(int)] for strip in strips])
            starts = [position.ravel()[strip[0]] for strip in strips[1:]]
            self._strip_of.append(np.searchsorted(starts, position, side="right"))
        self._samples = np.array(samples)
        self._abstentions = np.resize(np.array([1, -1], np.float32), SAMPLES) * DEEPEST_BAND
        self._abstentions[-1] = 0

    def measure(self, picture: Array, reference: Array) -> Illumination:
        gains = cv2.log(cv2.divide(picture.astype(np.float32) + BLACK, reference.astype(np.float32) + BLACK))
        few = gains.reshape(-1, 3)[self._samples[0, :, ::5].ravel()]
        overall = np.sort(few, axis=0)[len(few) // 2]
        blue, green, red = cv2.split(gains)
        rest = green - overall[1]
        other = (np.abs(rest) > DEEPEST_BAND) | (np.abs(red - blue - (overall[2] - overall[0])) > OTHER_HUE)
        bands = None
        for samples, strip_of in zip(self._samples, self._strip_of, strict=True):
            votes = np.where(other.take(samples), self._abstentions, rest.take(samples))
            medians = np.sort(votes, axis=1)[:, SAMPLES // 2]
            medians[np.abs(medians) >= DEEPEST_BAND] = 0
            if np.abs(medians).mean() > NEGLIGIBLE / 2:
                found = medians.take(strip_of)
                rest, bands = rest - found, found if bands is None else bands + found
        return Illumination(overall, bands)
