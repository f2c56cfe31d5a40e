import cv2
import numpy as np
import pytest


@pytest.fixture
def film(tmp_path):
    """Writes a video whose frame number n is all of grey 2n."""

    def write(name, frames, fps=25, codec="MJPG"):
        writer = cv2.VideoWriter(str(tmp_path / name), cv2.VideoWriter.fourcc(*codec), fps, (160, 96))
        for number in range(frames):
            writer.write(np.full((96, 160, 3), 2 * number % 256, np.uint8))
        writer.release()
        return tmp_path / name

    return write
