"""Opens a photograph as a phone or a camera saved it."""

import math
import warnings
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from vision.frame import Picture

FORMATS = ("JPEG", "HEIF", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF", "JPEG2000", "PPM")
MOST_MEGABYTES = 200
MOST_MEGAPIXELS = 250
"""The largest sensors in phones have 200."""
USEFUL_MEGAPIXELS = 16
"""A picture with over twice as many is halved each way as it is opened, as often as that holds."""
_UNREADABLE = (OSError, ValueError, EOFError, SyntaxError, RuntimeError)

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = MOST_MEGAPIXELS * 10**6


class PhotoError(Exception):
    """The file cannot be read as a photograph. The message names the file, the cause and what to do."""


class Photo(NamedTuple):
    picture: Picture
    """Upright."""
    shrink: int
    """The file's pixels to one of the picture's, each way."""


def open_photo(path: Path) -> Photo:
    try:
        file = path.open("rb")
    except OSError as error:
        raise PhotoError(f"{path} cannot be read: {error.strerror}. Check its name.") from None
    with file, warnings.catch_warnings(action="ignore"):
        if path.stat().st_size > MOST_MEGABYTES << 20:
            raise PhotoError(
                f"{path} is larger than {MOST_MEGABYTES} MB. Give a photograph; for a video use `transcribe`."
            )
        warnings.simplefilter("error", Image.DecompressionBombWarning)
        try:
            image = Image.open(file, formats=FORMATS)
            if image.format == "HEIF":
                _check_whole(path.read_bytes())
            return _decoded(image)
        except (Image.DecompressionBombError, Image.DecompressionBombWarning):
            raise PhotoError(f"{path} has more than {MOST_MEGAPIXELS} megapixels. Scale it down.") from None
        except _UNREADABLE:
            raise PhotoError(
                f"{path} is empty, cut short or not a picture. Give a whole JPEG, HEIC, PNG or WebP file."
            ) from None


def is_photo(path: Path) -> bool:
    """True if the file begins as a still picture does."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS):
            return True
    except Image.DecompressionBombError:
        return True
    except _UNREADABLE:
        return False


def _check_whole(heif: bytes) -> None:
    """libheif leaves the missing tiles of a cut file blank. The file is a row of boxes that state their lengths."""
    at = 0
    while at + 16 <= len(heif):
        length = int.from_bytes(heif[at : at + 4])
        length = int.from_bytes(heif[at + 8 : at + 16]) if length == 1 else length
        if heif[at + 4 : at + 8] == b"mdat" and at + length > len(heif):
            raise EOFError
        at += length or len(heif)


def _decoded(image: Image.Image) -> Photo:
    width, height = image.size
    shrink = 2 ** max(0, math.floor(math.log(width * height / 10**6 / USEFUL_MEGAPIXELS, 4) + 0.5))
    image.draft("RGB", (max(1, width // shrink), max(1, height // shrink)))
    remaining = round(shrink * image.width / width)
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey.
        image = image.point(lambda level: level / 256)
    image = image if image.mode == "RGB" else image.convert("RGB")
    upright = ImageOps.exif_transpose(image.reduce(remaining) if remaining > 1 else image)
    return Photo(np.asarray(cv2.cvtColor(np.asarray(upright), cv2.COLOR_RGB2BGR), np.uint8), shrink)
