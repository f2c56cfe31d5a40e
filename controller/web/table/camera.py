"""What the camera sees, and calibration by hand."""

import asyncio
import zlib
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

import cv2
import numpy as np
from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import Field

from calibration.locating import find_given
from controller.feedback.captions import hindrance_caption, view_fault_text
from controller.feedback.view import Role, Trouble
from controller.record.evidence import jpeg
from controller.table.loop import Loop
from controller.table.orders import FindBoard
from controller.web.forms import Form
from controller.web.serving.visitors import Door
from controller.web.table.routes import submit
from controller.web.table.view_json import in_language
from vision.frame import Frame
from vision.observation import Hindrance
from vision.overlay import draw_overlay
from vision.profile import Corners

WIDTH_PX = 1280
QUALITY = 78
SMALLEST_FIELD = 0.02
"""The least share of the picture's area that corners may enclose."""

_NO_PICTURE = {Trouble.CAMERA_DEAD, Trouble.CAMERA_FROZEN, Trouble.CAMERA_STARTING}
Width = Annotated[int, Query(ge=160, le=WIDTH_PX)]


class Monitor:
    """Makes pictures one at a time and keeps the last, so that however many look, the referee keeps a core."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._worker = ThreadPoolExecutor(1, "camera view")
        self._source: object = None
        self._made_with: object = None
        self._jpeg = b""

    @property
    def frame(self) -> Frame | None:
        """The camera's present frame. While it gives none there is None, since an old one would pass for live."""
        return None if _NO_PICTURE & set(self._loop.snapshot.view().troubles) else self._loop.table.frame

    async def picture(self, width: int, *, reading: bool) -> Response:
        """Viewers wait for the one worker, and hold no thread of their own meanwhile."""
        return await asyncio.wrap_future(self._worker.submit(self._picture, width, reading))

    async def board_between(self, frame: Frame, corners: Corners) -> Corners | None:
        """The corners of the board that those mean, if the frame shows one."""
        found = await asyncio.wrap_future(self._worker.submit(find_given, frame.picture, corners))
        return found.straight.corners if found else None

    def _picture(self, width: int, reading: bool) -> Response:
        frame, profile, seen = self.frame, self._loop.table.profile, self._loop.table.observation
        if frame is None:
            return Response(status_code=204)
        drawn = (profile.corners, seen.places, seen.dice, seen.cube) if reading and profile and seen else None
        if frame.source is not self._source or (width, drawn) != self._made_with:
            picture = frame.picture
            if drawn and profile and seen:
                picture = draw_overlay(picture, profile.corners, seen)
            self._source, self._made_with, self._jpeg = frame.source, (width, drawn), jpeg(picture, width, QUALITY)
        headers = {"ETag": f'"{zlib.crc32(self._jpeg)}"', "Cache-Control": "no-store"}
        return Response(self._jpeg, media_type="image/jpeg", headers=headers)


Share = Annotated[float, Field(ge=0, le=1)]


class Calibration(Form):
    """Corners as shares of the picture's width and height. None has the table look for them."""

    corners: Annotated[tuple[tuple[Share, Share], ...], Field(min_length=4, max_length=4)] | None


def camera_routes(loop: Loop, door: Door) -> APIRouter:
    router = APIRouter(prefix="/camera")
    monitor = Monitor(loop)

    @router.get("")
    async def page(request: Request) -> Response:
        return door.page(request, "camera.html", door.keeper)

    @router.get("/picture.jpg")
    async def picture(request: Request, width: Width = WIDTH_PX) -> Response:
        door.require(request, Role.PLAYER)
        return await monitor.picture(width, reading=False)

    @router.get("/reading.jpg")
    async def reading(request: Request, width: Width = WIDTH_PX) -> Response:
        door.require(request, door.keeper)  # It shows a cocked die as cocked, which is a verdict.
        return await monitor.picture(width, reading=True)

    @router.get("/finding")
    async def finding(request: Request) -> dict[str, object]:
        door.require(request, door.keeper)
        view, profile = in_language(loop.snapshot.view(door.keeper), door.language(request)), loop.table.profile
        _ = view.language.gettext
        if monitor.frame is None:
            return {"words": _("The camera gives no picture."), "tone": "bad"}
        if view.hindrance not in (None, Hindrance.NO_BOARD):
            caption = hindrance_caption(view.language, view.hindrance)
            return {"words": f"{caption.headline}. {caption.detail}", "tone": "warn"}
        if profile is None or Trouble.NO_BOARD in view.troubles:
            return {
                "words": _("No board has been found. Put it under the camera, or drag the corners."),
                "tone": "warn",
            }
        width, height = profile.picture_size
        return {
            "words": view_fault_text(view) if view.view_faults else _("The board has been found."),
            "tone": "warn" if view.view_faults else "good",
            "corners": [(x / width, y / height) for x, y in profile.corners],
        }

    @router.post("/corners")
    async def calibrate(request: Request, form: Calibration) -> None:
        door.require(request, door.keeper)
        _ = door.language(request).gettext
        corners: Corners | None = None
        if form.corners:
            outline = np.array(form.corners, np.float32)
            if not cv2.isContourConvex(outline) or cv2.contourArea(outline, oriented=True) < SMALLEST_FIELD:
                raise HTTPException(422, _("The outline crosses itself or is too small. Drag each corner to its own."))
            if (frame := monitor.frame) is None:
                raise HTTPException(409, _("The camera gives no picture."))
            height, width = frame.picture.shape[:2]
            first, second, third, fourth = ((x * width, y * height) for x, y in form.corners)
            if (corners := await monitor.board_between(frame, (first, second, third, fourth))) is None:
                raise HTTPException(422, _("No board is seen between these corners, so they are not saved."))
        await submit(loop, door, request, FindBoard(corners))

    return router
