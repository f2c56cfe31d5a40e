"""The list of players, each player's page, and orders about practice at the table."""

import time
from functools import partial
from operator import attrgetter
from typing import Annotated
from urllib.parse import urlencode

from babel.numbers import format_decimal
from fastapi import APIRouter, Query, Request, Response

from controller.feedback import wording
from controller.feedback.language import N_, Language
from controller.library.names import player_key
from controller.match.transcript import Json
from controller.progress.players import PlayerBlunder, PlayerProgress, fresh_progress, player_names
from controller.progress.rating import GamePhase
from controller.progress.repetition import cards_for, played_by
from controller.progress.store import ProgressError, ProgressStore
from controller.rules import Side
from controller.table.practice.orders import (
    LONGEST_PLAYER,
    NextPosition,
    PracticeOrder,
    Practise,
    StopPractice,
    TryAgain,
)
from controller.web.forms import Message, read_order
from controller.web.house import House, require_student
from controller.web.position.advice_json import diagram_json
from controller.web.progress import chart
from controller.web.serving.visitors import Door
from controller.web.table.routes import submit

LISTED_BLUNDERS = 12
MOST_BLUNDERS = 200
"""Each is drawn, which takes a phone a moment."""

PHASES = {
    GamePhase.OPENING: N_("Opening"),
    GamePhase.MIDDLE: N_("Middle game"),
    GamePhase.RACE: N_("Race"),
    GamePhase.BEAR_OFF: N_("Bearing off"),
}

Text = Annotated[str, Query(max_length=LONGEST_PLAYER)]


_PRACTICE_ORDERS: dict[str, type[PracticeOrder]] = {
    "start": Practise,
    "next": NextPosition,
    "again": TryAgain,
    "stop": StopPractice,
}


def progress_routes(house: House, door: Door) -> APIRouter:
    router, store, admit = APIRouter(), house.progress, partial(require_student, door)

    def players_page(request: Request, problem: str = "") -> Response:
        return door.page(request, "players.html", door.keeper, players={}, unnamed=False, problem=problem)

    @router.get("/progress")
    def page(
        request: Request, player: Text = "", most: Annotated[int, Query(ge=1, le=MOST_BLUNDERS)] = LISTED_BLUNDERS
    ) -> Response:
        if not door.admits(request, door.keeper):
            return players_page(request)
        admit(request)
        lang = door.language(request)
        try:
            if (progress := fresh_progress(store, player)) is None:
                missing = lang.gettext("No stored match has a player called {name}.", name=player) if player else ""
                players = player_names(store.matches())
                unnamed = any(match.games and not all(match.players) for match in store.catalogue.matches())
                listing = door.page(
                    request, "players.html", door.keeper, players=players, problem=missing, unnamed=unnamed
                )
                listing.status_code = 404 if player else 200
                return listing
            cards = cards_for(progress.blunders, store.attempts(player_key(player)))
        except ProgressError as error:
            return players_page(request, str(error))
        return door.page(
            request,
            "progress.html",
            door.keeper,
            progress=progress,
            **_analysis_state(store, progress, lang),
            chart=chart,
            charts={
                part: chart.rating_chart(progress.matches, attrgetter(part)) for part in ("overall", "checker", "cube")
            },
            blunders=progress.blunders[:most],
            more=min(4 * most, MOST_BLUNDERS) if len(progress.blunders) > most < MOST_BLUNDERS else None,
            cards=cards,
            due=sum(card.due <= time.time() for card in cards.values()),
            diagram=lambda each: diagram_json(played_by(Side.LIGHT, each.blunder.situation)),
            turn_link=turn_link,
            weakest=progress.weakest,
            figure=partial(format_decimal, locale=lang.code),
            phases={phase: lang.gettext(words) for phase, words in PHASES.items()},
            choice_text=partial(wording.choice_text, lang),
            terms_text=partial(wording.terms_text, lang),
        )

    @router.get("/progress/analysis")
    def analysis(request: Request, player: Text) -> Json:
        admit(request)
        progress = fresh_progress(store, player)
        return _analysis_state(store, progress, door.language(request)) if progress else {"waiting": 0, "failures": []}

    if table := house.table:

        @router.post("/practice")
        async def practice(request: Request, message: Message) -> None:
            admit(request)
            await submit(table.loop, door, request, read_order(message, _PRACTICE_ORDERS))

    return router


def _analysis_state(store: ProgressStore, progress: PlayerProgress, lang: Language) -> Json:
    """How many games still wait, and why the others will not be analysed."""
    failures = [store.failures.get(key) for key in progress.unanalysed]
    reasons = {failure.said_in(lang) for failure in failures if failure}
    return {"waiting": failures.count(None), "failures": sorted(reasons)}


def turn_link(blunder: PlayerBlunder) -> str:
    return f"/matches/{blunder.match.match.number}/turn?{urlencode({'game': blunder.game, 'xgid': blunder.xgid})}"
