"""The list of players, each player's page, imports of match files, and orders about practice."""

import asyncio
import tempfile
import threading
import time
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response

from controller.engine.errors import EngineMissing
from controller.feedback import wording
from controller.feedback.findings import finding_lines
from controller.feedback.language import Language
from controller.formats import FormatError, read_match
from controller.formats.files import MOST_BYTES
from controller.library.journal import JournalError
from controller.library.names import player_key
from controller.library.storing import Fate, import_match
from controller.match.orders import Objection
from controller.progress.players import PlayerBlunder, PlayerProgress, fresh_progress, player_names
from controller.progress.repetition import cards_for, played_by
from controller.progress.store import ProgressError, ProgressStore
from controller.rules import Side
from controller.table.loop import Loop
from controller.table.practice.orders import (
    LONGEST_PLAYER,
    NextPosition,
    PracticeOrder,
    Practise,
    StopPractice,
    TryAgain,
)
from controller.web.forms import Message, read_order
from controller.web.matches.turns_json import Json, position_json, roll_json
from controller.web.progress import chart
from controller.web.serving.visitors import Door
from controller.web.table.routes import submit

UPLOADS = {"/progress/import": MOST_BYTES}
"""The largest body that each of these addresses takes."""
LISTED_BLUNDERS = 12
MOST_BLUNDERS = 200
"""Each is drawn, which takes a phone a moment."""

Text = Annotated[str, Query(max_length=LONGEST_PLAYER)]


_PRACTICE_ORDERS: dict[str, type[PracticeOrder]] = {
    "start": Practise,
    "next": NextPosition,
    "again": TryAgain,
    "stop": StopPractice,
}


def progress_routes(store: ProgressStore, door: Door, loop: Loop | None = None) -> APIRouter:
    """Without a loop there is no table to practise on."""
    router = APIRouter()
    importing = threading.Lock()

    def admit(request: Request) -> None:
        door.require(request, door.keeper)
        if door.director_key:
            raise HTTPException(409, wording.refusal_text(door.language(request), Objection.AID_OFF))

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
            diagram=_diagram,
            choice_text=partial(wording.choice_text, lang),
            terms_text=partial(wording.terms_text, lang),
        )

    @router.get("/progress/analysis")
    def analysis(request: Request, player: Text) -> Json:
        admit(request)
        try:
            progress = fresh_progress(store, player)
        except ProgressError as error:
            raise HTTPException(500, str(error)) from None
        return _analysis_state(store, progress, door.language(request)) if progress else {"waiting": 0, "failures": []}

    def store_file(data: bytes, name: str, lang: Language) -> Json:
        with importing, tempfile.TemporaryDirectory(prefix="gammoneye-import-") as folder:
            path = Path(folder, "upload")
            try:
                path.write_bytes(data)
                replay = read_match(path)
                imported = import_match(store.catalogue, replay.record, name)
            except FormatError as error:
                raise HTTPException(422, str(error).replace(str(path), name)) from None
            except (OSError, JournalError) as error:
                raise HTTPException(507, f"{name}: {error}") from None
        return {
            "new": imported.fate is Fate.NEW,
            "changed": imported.fate is not Fate.KNOWN,
            "match": imported.match.number,
            "findings": finding_lines(lang, replay),
        }

    @router.post("/progress/import")
    async def import_file(request: Request, name: Text = "match") -> Json:
        """The body is the file itself."""
        admit(request)
        return await asyncio.to_thread(store_file, await request.body(), name, door.language(request))

    if loop:

        @router.post("/practice")
        async def practice(request: Request, message: Message) -> None:
            admit(request)
            await submit(loop, door, request, read_order(message, _PRACTICE_ORDERS))

    return router


def _analysis_state(store: ProgressStore, progress: PlayerProgress, lang: Language) -> Json:
    """How many games still wait, and why the others will not be analysed."""
    failures = [store.failures.get(key) for key in progress.unanalysed]
    missing = wording.refusal_text(lang, Objection.ENGINE_MISSING)
    reasons = {missing if isinstance(failure, EngineMissing) else str(failure) for failure in failures if failure}
    return {"waiting": failures.count(None), "failures": sorted(reasons)}


def _diagram(blunder: PlayerBlunder) -> Json:
    """The player sits at the bottom, with the light checkers."""
    situation = played_by(Side.LIGHT, blunder.blunder.situation)
    match = situation.match
    cube = {"value": match.cube.value << situation.doubled, "owner": match.cube.owner, "offered": situation.doubled}
    return position_json(situation.position) | {
        "turn": situation.turn,
        "dice": roll_json(situation.roll),
        "cube": cube if match.terms.cube and not match.crawford else None,
    }
