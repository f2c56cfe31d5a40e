"""The home page: the way to a table, the place to drop files, and what the library holds."""

import time
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple, Protocol

from babel.numbers import format_decimal
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from controller.engine.errors import EngineMissing
from controller.library.names import player_key
from controller.match.transcript import Json
from controller.progress.players import PlayerProgress, player_names, player_progress
from controller.progress.repetition import cards_for
from controller.progress.store import ProgressError, ProgressStore
from controller.transcribing.inbox.inbox import MOST_BYTES
from controller.web.house import House, require_student
from controller.web.matches.finder import MatchFinder
from controller.web.serving.assets import qr_code
from controller.web.serving.server import CannotListen

RECENT_MATCHES = 6
RECENT_PLAYERS = 4
RECENT_PHOTOGRAPHS = 6
KNOWN_PLAYERS = 50
"""Whose names are offered for a new video."""


class PhoneLink(Protocol):
    def __call__(self, *, letting_in: bool) -> str | None: ...


class PlayerCard(NamedTuple):
    progress: PlayerProgress
    due: int
    """How many positions are due for practice."""
    waiting: bool
    """True if some of the player's games are yet to be analysed."""


def home_routes(house: House, finder: MatchFinder, phone_link: PhoneLink) -> APIRouter:
    """A table's own page comes before these at `/`."""
    router, door = APIRouter(), finder.door

    @router.get("/")
    async def to_home(request: Request, token: str | None = None) -> Response:
        return RedirectResponse("/home", 303) if token is None else door.redeem(request, token, "/home")

    @router.get("/home")
    def page(request: Request, token: str | None = None) -> Response:
        if token is not None:
            return door.redeem(request, token, "/home")
        if not door.admits(request, door.keeper):
            return door.page(request, "home.html", door.keeper)
        lang, (matches, copies), studying = door.language(request), finder.listed(), not door.director_key
        return door.page(
            request,
            "home.html",
            door.keeper,
            table=house.table,
            can_switch=house.switch is not None,
            matches=[match for match in matches if match.games][:RECENT_MATCHES],
            players=_players(house.progress) if studying else [],
            photographs=house.photographs.newest()[:RECENT_PHOTOGRAPHS] if studying else [],
            no_engine=studying and not house.engine.available and EngineMissing().said_in(lang),
            figure=partial(format_decimal, locale=lang.code),
            known_players=list(player_names(house.progress.matches()))[:KNOWN_PLAYERS],
            most_gb=MOST_BYTES // 10**9,
            **finder.cards(lang, copies),
        )

    @router.post("/home/phone")
    def for_a_phone(request: Request, letting_in: bool = False) -> Json | None:
        """The link that opens this page on a phone. Null while only this computer may connect."""
        require_student(door, request)
        try:
            link = phone_link(letting_in=letting_in)
        except CannotListen:
            _ = door.language(request).gettext
            raise HTTPException(409, _("This computer is on no network that a phone could reach it by.")) from None
        return {"link": link, "code": qr_code(link)} if link else None

    return router


def _players(store: ProgressStore) -> list[PlayerCard]:
    """Cards for those who played last. Their own page says what is wrong with a store that cannot be read."""
    cards = []
    with suppress(ProgressError):
        for name in islice(player_names(store.matches()), RECENT_PLAYERS):
            if progress := player_progress(store, name):
                to_practise = cards_for(progress.blunders, store.attempts(player_key(name))).values()
                due = sum(card.due <= time.time() for card in to_practise)
                waiting = any(not each.games and not each.unanalysed for each in progress.matches)
                waiting |= any(key not in store.failures for key in progress.unanalysed)
                cards.append(PlayerCard(progress, due, waiting))
    return cards
