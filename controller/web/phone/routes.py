"""The phone's page, the frames that it sends, and what it is told in return."""

import asyncio
import math
import time
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse
from starlette.requests import ClientDisconnect

from controller.devices.phone import NotAFrame, PageReplaced, PhoneCamera, TooManyFrames
from controller.feedback.view import Role
from controller.table.loop import Loop
from controller.table.snapshot import Snapshot
from controller.web.phone import aiming
from controller.web.serving.event_streams import Channel, Feed, stream
from controller.web.serving.visitors import Door
from controller.web.table.view_json import Rendering, table_json
from vision.frame import BrokenFrame
from vision.observation import Hindrance
from vision.profile import Corners

PAGE = "/phone-camera"
FRAMES = f"{PAGE}/frames"
AIMING_S, PLAYING_S = 0.7, 10.0
"""How often the view is judged before a game and during one. It costs as much as reading the board."""
LONGEST_OPEN_S = 1e9
_BOARD_IN_SIGHT = (None, Hindrance.COVERED, Hindrance.UNSTEADY)
_ITS_OWN_CAPTION = (Hindrance.COVERED, Hindrance.UNSTEADY, Hindrance.OTHER_BOARD, Hindrance.TURNED)
"""The table already says what to do about these."""


class Aim:
    """The outline that was found and what to change, worked out no more often than is useful."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._advice = aiming.NO_BOARD
        self._judged_at = -math.inf
        self._judged: Corners | None = None

    async def now(self) -> tuple[str, list[tuple[float, float]] | None]:
        """The advice, and the corners as shares of the picture."""
        table, view = self._loop.table, self._loop.snapshot.view()
        frame, seen = table.frame, table.observation
        if view.hindrance in _ITS_OWN_CAPTION:
            return "", None
        profile = table.profile if seen and seen.hindrance in _BOARD_IN_SIGHT else None
        corners = profile.corners if profile else None
        playing = view.live and view.state.game.entries
        pause = PLAYING_S if playing and corners == self._judged else AIMING_S
        # A hand over a game in progress is no fault of the view.
        if frame and time.monotonic() - self._judged_at >= pause and not (playing and seen and not seen.clear):
            self._judged_at, self._judged = time.monotonic(), corners
            with suppress(BrokenFrame):
                self._advice = await asyncio.to_thread(lambda: aiming.aiming_advice(frame.picture, corners))
        if profile is None:
            return self._advice, None
        width, height = profile.picture_size
        return self._advice, [(x / width, y / height) for x, y in profile.corners]


def phone_routes(phone: PhoneCamera, loop: Loop, snapshots: Channel[Snapshot], door: Door) -> APIRouter:
    """Nothing here is shown without the door's key, and no more than the players may see."""
    router = APIRouter()
    aim = Aim(loop)

    @router.get("/")
    async def home() -> Response:
        return RedirectResponse(PAGE, 303)

    @router.get(PAGE)
    async def page(request: Request, token: str | None = None) -> Response:
        if token is not None:
            return door.redeem(request, token, PAGE)
        return door.page(request, "phone-camera.html", Role.PLAYER, fps=loop.snapshot.settings.camera.fps)

    @router.post(FRAMES)
    async def frame(
        request: Request,
        page: Annotated[str, Query(max_length=40)],
        taken: Annotated[float, Query(ge=0, le=LONGEST_OPEN_S)],
        can_lock: bool = False,
    ) -> dict[str, bool]:
        door.require(request, Role.PLAYER)  # Before the body is read.
        _ = door.language(request).gettext
        try:
            phone.receive(page, taken, await request.body(), can_lock=can_lock)
        except PageReplaced:
            raise HTTPException(409, _("Another phone or tab has become the camera.")) from None
        except TooManyFrames:
            raise HTTPException(429, _("The table is busy. Try again.")) from None
        except (NotAFrame, ClientDisconnect):
            raise HTTPException(422, _("That is not a camera's picture.")) from None
        return {"lock": phone.lock_wanted}

    @router.get(f"{PAGE}/aim")
    async def advice(request: Request) -> dict[str, object]:
        door.require(request, Role.PLAYER)
        words, corners = await aim.now()
        return {
            "words": words and door.language(request).gettext(words),
            "good": words == aiming.GOOD,
            "corners": corners,
        }

    @router.get(f"{PAGE}/events")
    async def events(request: Request) -> Response:
        door.require(request, Role.PLAYER)
        return stream({"table": Feed(snapshots, Rendering(table_json, Role.PLAYER, door.language(request)))})

    return router
