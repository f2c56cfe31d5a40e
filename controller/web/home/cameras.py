"""The cameras that a real table could use, and a picture from each."""

import sys
from contextlib import closing, suppress
from itertools import islice

from controller.devices.camera import CameraError, open_camera
from controller.devices.rpicam import attached_cameras
from controller.devices.settings import CameraSettings
from controller.devices.streams import WEBCAMS
from controller.record.evidence import jpeg
from vision.frame import BrokenFrame, Frame

MOST_WEBCAMS = 4
"""Windows and macOS have no list of them, so this many numbers are tried."""
SETTLING_FRAMES = 4
"""A camera's first pictures are dark."""
WIDTH_PX, QUALITY = 640, 75


def possible_cameras(settings: CameraSettings) -> list[str]:
    """The cameras as `camera.source` names them, with that of the settings first. Not all need give a picture."""
    named = [] if settings.source.strip().lower() in ("auto", "phone", "webcam") else [settings.source.strip()]
    webcams = sorted(WEBCAMS.glob("*-video-index0")) if sys.platform == "linux" else range(MOST_WEBCAMS)
    return list(dict.fromkeys([*named, *["pi"] * bool(attached_cameras()), *map(str, webcams)]))


def preview(settings: CameraSettings, source: str) -> bytes | None:
    """A JPEG, or None if the camera gives none. The camera is switched off again."""
    with suppress(CameraError, BrokenFrame), closing(open_camera(settings, source).source.pictures()) as pictures:
        for picture in list(islice(pictures, SETTLING_FRAMES))[-1:]:
            return jpeg((picture if isinstance(picture, Frame) else Frame(0.0, picture)).picture, WIDTH_PX, QUALITY)
    return None
