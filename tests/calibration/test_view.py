import cv2
import numpy as np
import pytest

from calibration.view import ViewFault, view_faults
from tests.vision.drawn import scene
from vision.geometry import as_corners, homography, scaling, transform
from vision.synthetic.studio import Studio

STUDIO = Studio()
PICTURE = STUDIO.draw(scene(STUDIO))
FRAME = [(0, 0), (1280, 0), (1280, 720), (0, 720)]


@pytest.mark.parametrize(
    ("picture", "faults"),
    [
        (PICTURE, []),
        (PICTURE // 6, [ViewFault.DARK]),
        (cv2.GaussianBlur(PICTURE, (0, 0), 3), [ViewFault.BLURRED]),
        (cv2.circle(PICTURE.copy(), (800, 360), 110, (255, 255, 255), -1), [ViewFault.GLARE]),
    ],
)
def test_light_and_focus(picture, faults):
    assert view_faults(picture, STUDIO.corners) == faults


@pytest.mark.parametrize(
    ("warp", "fault"),
    [
        (scaling(0.6, 0.6), ViewFault.SMALL),
        (scaling(1, 1, 0, 90), ViewFault.CUT_OFF),
        (homography(FRAME, [(200, 0), (1080, 0), *FRAME[2:]]), ViewFault.TILTED),
    ],
)
def test_the_cameras_place(warp, fault):
    picture = np.asarray(cv2.warpPerspective(PICTURE, warp, (1280, 720)))
    assert fault in view_faults(picture, as_corners(transform(warp, STUDIO.corners)))
