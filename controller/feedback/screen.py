"""A picture for the display."""

import numpy as np
from numpy.typing import NDArray

from controller.feedback.palette import PALETTE

WIDTH = 320
HEIGHT = 240

Screen = NDArray[np.uint8]
"""HEIGHT rows of WIDTH indices into `PALETTE`."""


def screen_picture(screen: Screen) -> NDArray[np.uint8]:
    """The screen in blue, green and red, as OpenCV writes pictures."""
    return np.array([colour[::-1] for colour in PALETTE], np.uint8)[screen]
