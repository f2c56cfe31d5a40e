"""Serves the hall's page: free for the public, and with alerts, records and assignments for the director."""

import asyncio
import json
import re
import sqlite3
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse, StreamingResponse
from pydantic import Field

from controller.feedback.language import Language
from controller.feedback.view import Role
from controller.hall.floor import Card, Floor
from controller.hall.messages import Identity
from controller.hall.presenting import director_card, public_card, result_json
from controller.hall.results import as_csv
from controller.hall.store import Kept
from controller.record.export import render
from controller.table.settings import LONGEST_MATCH, LONGEST_NAME, Settings
from controller.web.access import Guard, Key
from controller.web.assets import mount_static
from controller.web.forms import Form, Name
from controller.web.live import HEARTBEAT_S
from controller.web.server import Address, listening
from controller.web.visitors import Door

TICK_S = 0.1
"""Pages are brought up to date to this beat, whatever happens: a late or an extra message would be news too."""
MOST_RESULTS = 300
"""On the page, the newest. The CSV has them all."""


class TableForm(Form):
    table: Annotated[str, Field(max_length=LONGEST_NAME)]


class AssignmentForm(TableForm):
    light: Annotated[Name, Field(min_length=1)]
    dark: Annotated[Name, Field(min_length=1)]
    length: Annotated[int, Field(ge=0, le=LONGEST_MATCH)]
    replaces: Identity | None = None


class Bulletin:
    """The hall for one audience in one language, as JSON texts by key. Only what has changed is rendered again."""

    def __init__(self, floor: Floor, lang: Language, *, director: bool) -> None:
        self._floor = floor
        self._lang = lang
        self._director = director
        self._cards: dict[str, tuple[Card, str]] = {}
        self._results: tuple[tuple[Kept, ...], str] = ((), "[]")

    def tables(self) -> dict[str, str]:
        old, present = self._cards, director_card if self._director else public_card
        self._cards = {
            card.name: kept
            if (kept := old.get(card.name)) and kept[0] is card
            else (card, _json(present(card, self._lang)))
            for card in self._floor.cards()
        }
        return {name: text for name, (_, text) in self._cards.items()}

    def others(self) -> dict[str, str]:
        if (results := self._floor.results) is not self._results[0]:
            # The director may also want the record of a match that was broken off.
            shown = [
                result_json(kept.number, kept.result, self._lang, director=self._director)
                for kept in reversed(results)
                if kept.result and (self._director or kept.result.ending != "unfinished")
            ]
            self._results = (results, _json(shown[:MOST_RESULTS]))
        health = {"broker": self._floor.connected, "unsaved": self._director and self._floor.unsaved}
        return {"results": self._results[1], "health": _json(health)}


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


async def _updates(bulletin: Bulletin, closed: threading.Event) -> AsyncIterator[str]:
    """Everything at first, and then only the tables that differ, since a hall in full is some 100 kB."""
    tables: dict[str, str] | None = None
    others: dict[str, str] = {}
    clock = asyncio.get_running_loop().time
    beat_at = clock() + HEARTBEAT_S
    while not closed.is_set():
        old_tables, old_others, tables, others = tables, others, bulletin.tables(), bulletin.others()
        news = {name: text for name, text in others.items() if text != old_others.get(name)}
        if old_tables is None or tables.keys() != old_tables.keys():
            news["names"] = _json(list(tables))
        if changed := [text for name, text in tables.items() if text != (old_tables or {}).get(name)]:
            news["tables"] = f"[{','.join(changed)}]"
        if clock() >= beat_at:
            news["heartbeat"], beat_at = "0", beat_at + HEARTBEAT_S
        if news:
            yield "".join(f"event: {name}\ndata: {text}\n\n" for name, text in news.items())
        await asyncio.sleep(TICK_S - clock() % TICK_S)


def hall_routes(floor: Floor, door: Door, settings: Settings, closed: threading.Event) -> APIRouter:
    router = APIRouter()
    bulletins: dict[tuple[Role, str], Bulletin] = {}
    page = {"event": settings.hall.event, "length": settings.terms.length}

    @router.get("/")
    async def public(request: Request) -> Response:
        return door.page(request, "hall.html", Role.SPECTATOR, role=Role.SPECTATOR, **page)

    @router.get("/director")
    async def director(request: Request) -> Response:
        return door.page(request, "hall.html", Role.DIRECTOR, role=Role.DIRECTOR, **page)

    @router.get("/matches")
    async def matches() -> Response:
        return RedirectResponse("/director#results", 303)

    @router.get("/events/{role}")
    async def events(request: Request, role: Role) -> Response:
        door.require(request, role)
        lang = door.language(request)
        bulletin = bulletins.setdefault((role, lang.code), Bulletin(floor, lang, director=role is Role.DIRECTOR))
        return StreamingResponse(_updates(bulletin, closed), media_type="text/event-stream")

    @router.get("/results.csv")
    async def results() -> Response:
        return _download(as_csv(kept.result for kept in floor.results if kept.result), "results.csv", "text/csv")

    @router.get("/matches/{number}/match.{suffix}")
    def match_file(request: Request, number: int, suffix: Literal["mat", "sgf", "html"]) -> Response:
        door.require(request, Role.DIRECTOR)
        if not (kept := next((kept for kept in floor.results if kept.number == number), None)) or not kept.result:
            raise HTTPException(404)
        text = render(f".{suffix}", floor.events(number), kept.started, lang=door.language(request))
        name = re.sub(r"[^A-Za-z0-9]+", "-", f"{number} {kept.result.light} {kept.result.dark}").strip("-")
        return _download(text.encode(errors="replace"), f"{name}.{suffix}", "application/octet-stream")

    @router.post("/assignments")
    def assign(request: Request, form: AssignmentForm) -> None:
        door.require(request, Role.DIRECTOR)
        try:
            floor.assign(form.table, form.light, form.dark, form.length, form.replaces)
        except KeyError:
            raise HTTPException(404) from None

    @router.post("/forget")
    def forget(request: Request, form: TableForm) -> None:
        door.require(request, Role.DIRECTOR)
        floor.forget(form.table)

    return router


def _download(content: bytes, name: str, media_type: str) -> Response:
    return Response(content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})


@contextmanager
def open_hall_site(floor: Floor, settings: Settings, credential: str, host: str, port: int) -> Iterator[Address]:
    """Raises `CannotListen`."""
    # A hall has no players' token: a key without a secret opens for nobody.
    door = Door(Key("table", "", lasting=True), Key("director", credential), settings.language, has_table=False)
    closed = threading.Event()
    app = FastAPI(openapi_url=None, exception_handlers={RequestValidationError: _refused, sqlite3.Error: _refused})
    app.include_router(hall_routes(floor, door, settings, closed))
    app.include_router(door.director_routes())
    mount_static(app)
    with listening(Guard(app, (host, *settings.web.names)), host, port) as address:
        try:
            yield address
        finally:
            closed.set()


async def _refused(_: Request, error: Exception) -> Response:
    """The page checks its own forms, so a malformed one needs no words."""
    return JSONResponse({"detail": str(error)}, 507) if isinstance(error, sqlite3.Error) else Response(status_code=422)
