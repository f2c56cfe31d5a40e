"""The overlay for video streams, and the winning chances that a director may add to it."""

import asyncio
from concurrent.futures import Future
from dataclasses import replace

from fastapi import APIRouter, HTTPException, Request, Response

from controller.engine.errors import EngineError
from controller.feedback.advice import Chances
from controller.feedback.view import Role
from controller.formats import Situation
from controller.match.transcript import as_situation
from controller.rules import Side
from controller.table.loop import Loop
from controller.web.serving.visitors import Door


def overlay_routes(loop: Loop, door: Door) -> APIRouter:
    router = APIRouter(prefix="/overlay")
    asked: dict[Situation, Future[Chances]] = {}

    @router.get("")
    async def page(request: Request, board: bool = True, pips: bool = False, chances: bool = False) -> Response:
        needs = door.keeper if chances else Role.SPECTATOR
        return door.page(request, "overlay.html", needs, board=board, pips=pips, chances=chances)

    @router.get("/chances")
    async def winning_chances(request: Request) -> dict[Side, int] | None:
        """Each side's chance in this game, in per cent.

        They are for the position that spectators see, so they give no verdict away.
        """
        door.require(request, door.keeper)
        state = loop.snapshot.view(Role.SPECTATOR).state
        if state.over or not state.game.last_turn:
            return None
        situation = replace(as_situation(state), roll=None, doubled=False)
        if situation not in asked:
            asked.clear()
            asked[situation] = loop.table.engine.chances(situation)
        try:
            chances = await asyncio.shield(asyncio.wrap_future(asked[situation]))
        except EngineError as error:
            asked.pop(situation, None)
            raise HTTPException(409, str(error)) from None
        wins = round(100 * chances.win)
        return {situation.turn: wins, situation.turn.opponent: 100 - wins}

    return router
