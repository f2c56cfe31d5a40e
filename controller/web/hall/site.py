"""Serves the hall's page: free for the public, and with alerts, records and assignments for the director."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from controller.feedback.language import Language
from controller.feedback.view import Role
from controller.hall.floor import Floor, TableCard
from controller.hall.results import as_csv
from controller.hall.store import HallMatch, StoreError
from controller.table.settings import Settings
from controller.web.downloads import download
from controller.web.hall.cards_json import director_card, public_card, result_json
from controller.web.hall.director import UPLOADS, director_routes, published_routes
from controller.web.hall.publishing import EventPages
from controller.web.serving.access import Guard, Key
from controller.web.serving.application import application
from controller.web.serving.event_streams import Channel, json_text, stream_of_texts
from controller.web.serving.server import Address, listening
from controller.web.serving.visitors import Door

TICK_S = 0.1
"""Pages are brought up to date to this beat, whatever happens: a late or an extra message would be news too."""
MOST_RESULTS = 300
"""The page lists so many of the newest results. The CSV has them all."""


class HallFeed:
    """The hall for one audience in one language, as JSON texts by key. Only what has changed is rendered again."""

    def __init__(self, floor: Floor, pages: EventPages, lang: Language, *, director: bool) -> None:
        self._floor = floor
        self._pages = pages
        self._lang = lang
        self._director = director
        self._cards: dict[str, tuple[TableCard, str]] = {}
        self._results: tuple[tuple[HallMatch, ...], str] = ((), "[]")

    def texts(self) -> dict[str, str]:
        """Each table has a key of its own, so that only those that change are sent: a whole hall is some 100 kB."""
        old, present = self._cards, director_card if self._director else public_card
        self._cards = {
            card.name: kept
            if (kept := old.get(card.name)) and kept[0] is card
            else (card, json_text([present(card, self._lang)]))
            for card in self._floor.cards()
        }
        tables = {f"tables {name}": text for name, (_, text) in self._cards.items()}
        health = {"broker": self._floor.connected, "published": self._pages.choices is not None}
        if self._director:
            health |= {"unsaved": self._floor.unsaved, "outdated": self._pages.outdated}
        return {
            "results": self._results_text(),
            "health": json_text(health),
            "names": json_text([*self._cards]),
        } | tables

    def _results_text(self) -> str:
        if (results := self._floor.results) is not self._results[0]:
            # The director may also want the record of a match that was broken off.
            shown = [
                result_json(kept.number, kept.result, self._lang, director=self._director)
                for kept in reversed(results)
                if kept.result and (self._director or kept.result.ending != "unfinished")
            ]
            self._results = (results, json_text(shown[:MOST_RESULTS]))
        return self._results[1]


async def _ticks(closed: threading.Event, visit: Channel[None] | None) -> AsyncGenerator[None, None]:
    clock = asyncio.get_running_loop().time
    while not (closed.is_set() or (visit and visit.closed)):
        yield
        await asyncio.sleep(TICK_S - clock() % TICK_S)


def hall_routes(floor: Floor, pages: EventPages, door: Door, settings: Settings, closed: threading.Event) -> APIRouter:
    router = APIRouter()
    feeds: dict[tuple[Role, str], HallFeed] = {}
    page = {"event": settings.hall.title, "length": settings.terms.length}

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
        feed = feeds.setdefault((role, lang.code), HallFeed(floor, pages, lang, director=role is Role.DIRECTOR))
        return stream_of_texts(feed.texts, _ticks(closed, door.visit(request)))

    @router.get("/results.csv")
    async def results() -> Response:
        return download(as_csv(kept.result for kept in floor.results if kept.result), "results.csv", "text/csv")

    return router


@contextmanager
def open_hall_site(
    floor: Floor, settings: Settings, credential: str, address: tuple[str, int], published: Path
) -> Iterator[Address]:
    """`published` is the folder for the event's static pages. Raises `CannotListen`."""
    # A hall has no players' token: a key without a secret opens for nobody.
    door = Door(Key("table", "", lasting=True), Key("director", credential), settings.language, has_table=False)
    closed = threading.Event()

    async def unsaved(request: Request, _error: StoreError) -> Response:
        _ = door.language(request).gettext
        return JSONResponse(
            {"detail": _("The hall's disk is full or faulty, so alerts and results are not arriving.")}, 507
        )

    pages = EventPages(floor, published, settings.hall.title)
    routers = (
        hall_routes(floor, pages, door, settings, closed),
        director_routes(floor, door, pages, settings.terms.length),
        published_routes(pages),
        door.director_routes(),
    )
    app = application(door, routers, {StoreError: unsaved})
    guarded = Guard(app, (address[0], *settings.web.names), uploads=UPLOADS)
    with listening(guarded, *address, language_code=settings.language) as served:
        try:
            yield served
        finally:
            closed.set()
