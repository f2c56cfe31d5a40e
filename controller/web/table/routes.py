"""The pages of a live table, its event streams and its orders."""

import asyncio
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError

from controller.feedback.complaints import form_complaint
from controller.feedback.language import Language
from controller.feedback.view import Role
from controller.feedback.wording import refusal_text
from controller.match import orders as for_referee
from controller.match.fields import Index
from controller.match.orders import Objection, Refused
from controller.match.transcript import Json
from controller.table import orders
from controller.table.loop import Loop
from controller.table.match.questions import question_for
from controller.table.orders import Order
from controller.table.settings import Settings
from controller.table.snapshot import Snapshot
from controller.web.forms import Message, by_name, read_order
from controller.web.serving.event_streams import Channel, Feed, stream
from controller.web.serving.visitors import Door
from controller.web.table.api import api_routes
from controller.web.table.overlay import overlay_routes
from controller.web.table.view_json import Rendering, alerts_json, table_json, turns_json

_ORDERS: dict[str, type[Order]] = by_name(
    for_referee.Undo, for_referee.Redo, for_referee.EndTurn, for_referee.AcceptBoard, for_referee.SetDice,
    for_referee.SetPosition, for_referee.Double, for_referee.Take, for_referee.Drop, for_referee.Beaver,
    for_referee.Resign, for_referee.Abandon, for_referee.Rule, for_referee.CorrectTurn, for_referee.CorrectOutcome,
    orders.NewMatch, orders.ResumeMatch, orders.Pause, orders.Resume, orders.CallDirector, orders.MarkSeen,
    orders.Hint, orders.KeepPlay, orders.SetCoach, orders.Mute,
)  # fmt: skip
"""What a table's page may ask for."""
_OPEN_TO_COMPETITORS = (orders.Pause, orders.Resume, orders.CallDirector)
"""Ending a turn is left to the buttons: a refusal here would be an answer, and a silent table gives none."""


def table_feeds(snapshots: Channel[Snapshot], role: Role, language: Language) -> dict[str, Feed]:
    parts = {"table": table_json, "turns": turns_json} | ({"alerts": alerts_json} if role is Role.DIRECTOR else {})
    return {name: Feed(snapshots, Rendering(part, role, language)) for name, part in parts.items()}


def page_order(message: Message, settings: Settings) -> Order:
    """The terms that a new match leaves out come from the settings. Raises RequestValidationError."""
    usual = asdict(settings.terms) if message.get("do") == "new-match" else {}
    return read_order(usual | message, _ORDERS)


async def submit(loop: Loop, door: Door, request: Request, order: Order) -> None:
    """Returns once the table has obeyed, or answers the visitor with the reason why it did not."""
    try:
        await asyncio.wrap_future(loop.submit(order, door.role(request)))
    except Refused as refused:
        status = 403 if refused.objection in (Objection.WATCHING_ONLY, Objection.DIRECTOR_ONLY) else 409
        raise HTTPException(status, refusal_text(door.language(request), refused.objection)) from None


def table_routes(loop: Loop, snapshots: Channel[Snapshot], door: Door) -> APIRouter:
    """What a page shows goes by its address, not by the visitor's keys: a director may stream the spectators' view."""
    router = APIRouter()
    router.include_router(overlay_routes(loop, door))
    router.include_router(api_routes(snapshots))

    @router.get("/")
    async def home(request: Request, token: str | None = None) -> Response:
        if token is not None:
            return door.redeem(request, token, "/")
        role = Role.PLAYER if door.admits(request, Role.PLAYER) else Role.SPECTATOR
        return door.page(request, "table.html", role=role, in_charge=role is door.keeper)

    @router.get("/watch")
    async def watch(request: Request) -> Response:
        return door.page(request, "table.html", role=Role.SPECTATOR, in_charge=False)

    @router.get("/director")
    async def director(request: Request, given: Annotated[str | None, Query(alias="pass")] = None) -> Response:
        if given is not None:
            view = loop.snapshot.view(Role.DIRECTOR)
            return await asyncio.to_thread(door.redeem_pass, request, given, view.address, view.sitting)
        return door.page(request, "table.html", Role.DIRECTOR, role=Role.DIRECTOR, in_charge=True)

    @router.get("/events/{role}")
    async def events(request: Request, role: Role) -> Response:
        door.require(request, role)
        return stream(table_feeds(snapshots, role, door.language(request)), door.visit(request))

    @router.get("/coach")
    async def coach(request: Request) -> dict[str, object]:
        door.require(request, door.keeper)
        return loop.snapshot.settings.coach.model_dump()

    @router.post("/orders")
    async def order(
        request: Request, message: Message, sitting: str = "", revision: Index = 0, ask: bool = False
    ) -> Json | None:
        """`sitting` and `revision` say what the page showed. With `ask`, a director may get a question instead."""
        door.require(request, Role.PLAYER)
        lang, snapshot = door.language(request), loop.snapshot
        try:
            wanted = page_order(message, snapshot.settings)
        except RequestValidationError as error:
            raise HTTPException(422, form_complaint(lang, error.errors())) from None
        if not isinstance(wanted, _OPEN_TO_COMPETITORS):
            door.require(request, door.keeper)
        if sitting:
            wanted = orders.Considered(wanted, orders.InView(sitting, revision))
        if ask and door.director_key and (question := question_for(lang, snapshot, wanted)):
            return {"question": question._asdict()}
        await submit(loop, door, request, wanted)
        return None

    return router
