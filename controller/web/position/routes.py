"""The position page: one position from a photograph, an ID or a turn, and what GNU Backgammon makes of it."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi import Path as InPath

from controller.engine.errors import EngineError
from controller.formats import FormatError, Situation, write_xgid
from controller.formats.ids import read_id
from controller.match.fields import LONGEST_XGID
from controller.match.transcript import Json
from controller.rules import OPENING, Side
from controller.web.house import House, require_student
from controller.web.position.advice_json import advice_json
from controller.web.position.photographs import PHOTO_ID
from controller.web.position.setting import Setting
from controller.web.serving.visitors import Door

PhotoId = Annotated[str, InPath(pattern=f"^{PHOTO_ID}$")]


def position_routes(house: House, door: Door) -> APIRouter:
    router = APIRouter(prefix="/position")

    @router.get("")
    def page(request: Request, token: str | None = None) -> Response:
        if token is not None:
            return door.redeem(request, token, f"/position?{request.url.remove_query_params('token').query}")
        if door.admits(request, door.keeper):
            require_student(door, request)
        return door.page(request, "position.html", door.keeper)

    @router.get("/setting")
    def setting(request: Request, xgid: Annotated[str, Query(max_length=LONGEST_XGID)] = "") -> Setting:
        """The setting of an XGID or a GNU Backgammon ID. With none, the opening position."""
        require_student(door, request)
        try:
            return Setting.of(read_id(xgid) if xgid.strip() else Situation(OPENING, Side.LIGHT))
        except FormatError as error:
            raise HTTPException(422, door.language(request).reworded(error)) from None

    @router.get("/photographs/{photo_id}.jpg")
    def picture(request: Request, photo_id: PhotoId) -> Response:
        require_student(door, request)
        try:
            return Response(house.photographs.picture(photo_id).read_bytes(), media_type="image/jpeg")
        except OSError:
            raise HTTPException(404) from None

    @router.get("/photographs/{photo_id}")
    def reading(request: Request, photo_id: PhotoId) -> Json:
        require_student(door, request)
        if found := house.photographs.reading(photo_id):
            return found
        _ = door.language(request).gettext
        raise HTTPException(404, _("That photograph is no longer kept. Drop it on the home page again."))

    @router.post("/advice")
    async def advice(request: Request, setting: Setting) -> Json:
        require_student(door, request)
        lang = door.language(request)
        try:
            situation = setting.situation()
        except FormatError as error:
            why = lang.reworded(error)
            return {"problem": lang.gettext("This position cannot be played: {why}.", why=why)}
        try:
            found = await asyncio.wrap_future(house.engine.advice(situation))
        except EngineError as error:
            return {"xgid": write_xgid(situation), "problem": error.said_in(lang)}
        return {"xgid": write_xgid(situation), "advice": advice_json(lang, found)}

    return router
