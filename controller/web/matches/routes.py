"""Stored matches: their list, pages, pictures and downloads. They hold every verdict."""

import math
import re
import threading
from functools import partial
from typing import Annotated, Literal
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response

from controller import rules
from controller.engine.analysis import analyse
from controller.engine.errors import EngineError
from controller.feedback import wording
from controller.library.catalogue import search
from controller.match.orders import Objection
from controller.match.transcript import as_record
from controller.record.export import render
from controller.web.editor.routes import editor_routes
from controller.web.matches.finder import MatchFinder, Number, OpenedMatch
from controller.web.matches.turns_json import Json, entry_detail

LISTED = 30
"""Matches on one page of the list."""
MOST_LISTED = 2000
LONGEST_SEARCH = 200


def record_routes(finder: MatchFinder) -> APIRouter:
    router = APIRouter(prefix="/matches")
    door = finder.door
    router.include_router(editor_routes(finder))
    analysing = threading.Lock()
    Match = Annotated[OpenedMatch, Depends(finder.open)]

    @router.get("")
    def listing(
        request: Request,
        name: Annotated[str, Query(max_length=LONGEST_SEARCH)] = "",
        page: Annotated[int, Query(ge=1)] = 1,
        most: Annotated[int, Query(ge=1, le=MOST_LISTED)] = LISTED,
    ) -> Response:
        matches, copies = finder.listed() if door.admits(request, door.keeper) else ([], {})
        matches, lang = search(matches, name), door.language(request)
        pages = max(math.ceil(len(matches) / most), 1)
        page = min(page, pages)

        def address(of_page: int) -> str:
            asked = {"name": name, "page": of_page, "most": most != LISTED and most}
            return f"/matches?{urlencode({key: value for key, value in asked.items() if value})}"

        return door.page(
            request,
            "matches.html",
            door.keeper,
            matches=matches[(page - 1) * most : page * most],
            found=len(matches),
            copies=copies,
            wanted=name,
            page=page,
            pages=pages,
            address=address,
            live=finder.loop.snapshot.match_id if finder.loop else None,
            simulated_from=finder.own.journal.first_number if finder.own.journal.first_number > 1 else None,
            terms_text=lambda terms: wording.terms_text(lang, rules.Match(terms)),
        )

    @router.get("/{number}")
    def page(request: Request, number: Number, token: str | None = None) -> Response:
        if token is not None:
            return door.redeem(request, token, f"/matches/{number}")
        missing = door.admits(request, door.keeper) and not finder.find(number)
        response = door.page(request, "match.html", door.keeper, number=number, missing=missing)
        response.status_code = 404 if missing else response.status_code
        return response

    @router.get("/{number}/games/{game}/entries/{index}")
    def entry(request: Request, match: Match, game: int, index: int) -> Json:
        def url(t: float) -> str | None:
            return f"/matches/{match.number}/pictures/{t}" if finder.picture(match, t) else None

        games, lang = match.state.games, door.language(request)
        if not (0 <= game < len(games) and 0 <= index < len(games[game].entries)):
            raise HTTPException(404, wording.refusal_text(lang, Objection.NO_SUCH_TURN))
        return entry_detail(lang, match.state, game, index, url)

    @router.get("/{number}/pictures/{t}")
    def picture(match: Match, t: float) -> Response:
        data = finder.picture(match, t)
        return Response(data, media_type="image/jpeg") if data else Response(status_code=404)

    @router.get("/{number}/match.{kind}")
    def download(
        request: Request, match: Match, kind: Literal["mat", "sgf", "html"], analysis: bool = False
    ) -> Response:
        lang, found = door.language(request), None
        if analysis and kind == "html":
            if door.director_key:
                raise HTTPException(409, wording.refusal_text(lang, Objection.AID_OFF))
            if not analysing.acquire(blocking=False):
                raise HTTPException(409, wording.refusal_text(lang, Objection.BUSY))
            try:
                found = analyse(as_record(match.state))
            except EngineError as error:
                raise HTTPException(409, str(error)) from None
            finally:
                analysing.release()
        text = render(f".{kind}", match.events, match.started, partial(finder.picture, match), lang, found)
        disposition = f"attachment; filename*=utf-8''{quote(_file_name(match))}.{kind}"
        return Response(text, media_type="application/octet-stream", headers={"Content-Disposition": disposition})

    return router


def _file_name(match: OpenedMatch) -> str:
    day = match.state.details.date or (f"{match.started:%Y-%m-%d}" if match.started else "")
    return "-".join(re.findall(r"\w+", f"{day} {match.state.light} {match.state.dark}")) or "match"
