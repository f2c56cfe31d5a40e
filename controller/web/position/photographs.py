"""The photographs that were dropped last, each with the position that was read in it."""

import json
import secrets
import threading
import time
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from calibration.locating import locate
from calibration.whole_file import write_whole
from controller.devices.photo_file import open_photo
from controller.match.transcript import Json
from controller.record.evidence import jpeg
from controller.rules import CHECKERS, Position
from controller.transcribing.photograph import Home, Photograph
from controller.web.position.setting import Setting
from vision.frame import Picture
from vision.profile import Corners

KEPT = 24
PHOTO_ID = "[0-9]{13}-[0-9a-f]{4}"
"""The time in milliseconds comes first, so that names sort by age."""
WIDTH_PX, HEIGHT_PX, MARGIN_PX = 1000, 820, 90
"""The size of the straightened picture. The margin shows the frame and what lies beside it."""
QUALITY = 82


class NoBoard(Exception):
    """The photograph shows none."""


class Photographs:
    """The folder of photographs, safe to use from any thread."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._reading = threading.Lock()

    def add(self, path: Path) -> str:
        """Gives its ID. Raises PhotoError, NoBoard, OSError."""
        with self._reading:
            picture = open_photo(path).picture
            if (board := locate(picture)) is None:
                raise NoBoard
            photograph = Photograph.of(picture, board)
            photo_id = f"{time.time_ns() // 10**6:013}-{secrets.token_hex(2)}"
            self._folder.mkdir(parents=True, exist_ok=True)
            write_whole(self.picture(photo_id), jpeg(_straightened(picture, board.straight.corners), WIDTH_PX, QUALITY))
            write_whole(self._folder / f"{photo_id}.json", json.dumps(_reading_json(photograph)))
            for old in self.newest()[KEPT:]:
                for file in self._folder.glob(f"{old}.*"):
                    file.unlink()
        return photo_id

    def newest(self) -> list[str]:
        return sorted((path.stem for path in self._folder.glob("*.json")), reverse=True)

    def picture(self, photo_id: str) -> Path:
        return self._folder / f"{photo_id}.jpg"

    def reading(self, photo_id: str) -> Json | None:
        """What was read in a photograph, as the position page takes it. None if it is no longer kept."""
        try:
            reading: Json = json.loads((self._folder / f"{photo_id}.json").read_bytes())
        except (OSError, ValueError):
            return None
        return reading


def _reading_json(photograph: Photograph) -> Json:
    reading = photograph.reading
    ways = [_way_json(photograph, home) for home in photograph.homes]
    return {"version": 1, "ways": ways, "sure": reading.sure, "miscounted": reading.miscounted}


def _way_json(photograph: Photograph, home: Home) -> Json:
    """The position if light's home is there. The page seats light at the bottom, and turns the picture to match."""
    situation, seating = photograph.situation(home), home.seating
    doubts = photograph.doubtful_points(home)
    light, dark = situation.position
    position = Position(_at_most_15(light, doubts), _at_most_15(dark, [25 - point or 25 for point in doubts]))
    return {
        "setting": Setting.of(replace(situation, position=position)).model_dump(mode="json"),
        "doubts": doubts,
        "mirrored": seating.home_on_left != seating.light_on_top,
        "turned": seating.light_on_top,
    }


def _at_most_15(counts: tuple[int, ...], doubts: list[int]) -> tuple[int, ...]:
    """A board has no more to show. Those too many are taken from doubtful points first, and then from the tallest."""
    left = list(counts)
    while sum(left) > CHECKERS:
        left[max(range(len(left)), key=lambda at: (left[at] > 0 and at + 1 in doubts, left[at]))] -= 1
    return tuple(left)


def _straightened(picture: Picture, corners: Corners) -> Picture:
    right, bottom = WIDTH_PX - MARGIN_PX, HEIGHT_PX - MARGIN_PX
    field = np.array([(MARGIN_PX, MARGIN_PX), (right, MARGIN_PX), (right, bottom), (MARGIN_PX, bottom)], np.float32)
    outline = np.array(corners, np.float32)
    shrink = max(1.0, float(np.linalg.norm(outline[1] - outline[0])) / WIDTH_PX)  # Warping alone would alias.
    small = cv2.resize(picture, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    matrix = cv2.getPerspectiveTransform(outline / np.float32(shrink), field)
    return np.asarray(cv2.warpPerspective(small, matrix, (WIDTH_PX, HEIGHT_PX), borderValue=(21, 23, 19)), np.uint8)
