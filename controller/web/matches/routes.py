"""Stored matches: their list, pages, pictures and downloads. They hold every verdict."""

import math
from functools import partial
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from controller.feedback import wording
from controller.feedback.language import Language
from controller.library.catalogue import search
from controller.match.fields import LONGEST_XGID
from controller.match.orders import Objection
from controller.match.transcript import Json
from controller.progress.store import ProgressStore
from controller.progress.study import Study, study_of
from controller.record.export import render
from controller.web.downloads import download, file_stem
from controller.web.editor.routes import editor_routes
from controller.web.house import require_student
from controller.web.matches.analysis_json import analysis_json, stamp, turn_with
from controller.web.matches.finder import MatchFinder, Number, OpenedMatch
from controller.web.matches.frozen import frozen_page
from controller.web.matches.log_json import log_json
from controller.web.matches.modules import STATIC, edition, page_modules
from controller.web.matches.turns_json import entry_json

LISTED = 30
"""Matches on one page of the list."""
MOST_LISTED = 2000
LONGEST_SEARCH = 200
YEAR_S = 365 * 24 * 3600


def record_routes(finder: MatchFinder, store: ProgressStore) -> APIRouter:
    router = APIRouter(prefix="/matches")
    door = finder.door
    router.include_router(editor_routes(finder))
    Match = Annotated[OpenedMatch, Depends(finder.open)]
    last: Study | None = None

    def study(match: OpenedMatch) -> Study:
        """Whatever it lacks is analysed next."""
        nonlocal last
        last = found = study_of(store, match.state, last)
        store.want(found.waiting)
        return found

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
            wanted=name,
            page=page,
            pages=pages,
            address=address,
            **finder.cards(lang, copies),
        )

    @router.get("/scripts/{_edition}/{name:path}")
    async def script(name: str) -> Response:
        """Asking whether each of thirty scripts has changed would double the time that a match takes to open."""
        if name not in page_modules():
            raise HTTPException(404)
        kept = {"Cache-Control": f"max-age={YEAR_S}, immutable"}
        return Response((STATIC / name).read_bytes(), headers=kept, media_type="text/javascript")

    @router.get("/{number}")
    def page(request: Request, number: Number, token: str | None = None) -> Response:
        if token is not None:
            return door.redeem(request, token, f"/matches/{number}")
        missing = door.admits(request, door.keeper) and not finder.has(number)
        response = door.page(request, "match.html", door.keeper, number=number, missing=missing, **_scripts())
        response.status_code = 404 if missing else response.status_code
        return response

    @router.get("/{number}/analysis")
    def analysis(request: Request, match: Match, known: str = "") -> Response:
        """The match's analysis, or null if it still has the stamp that is `known`."""
        require_student(door, request)
        found = study(match)
        return JSONResponse(None if stamp(found) == known else analysis_json(door.language(request), found))

    @router.get("/{number}/log")
    def log(request: Request, match: Match) -> Json:
        return log_json(door.language(request), match.events)

    @router.get("/{number}/turn")
    def turn(
        request: Request, number: Number, game: int, xgid: Annotated[str, Query(max_length=LONGEST_XGID)]
    ) -> Response:
        """Leads to the turn on which a decision was made, wherever edits have moved it in its game."""
        match = finder.find(number) if door.admits(request, door.keeper) else None
        return RedirectResponse(f"/matches/{number}{turn_with(match.state, game, xgid) if match else ''}", 303)

    @router.get("/{number}/games/{game}/entries/{index}")
    def entry(request: Request, match: Match, game: int, index: int) -> Json:
        state, lang = match.state, door.language(request)
        if not (0 <= game < len(state.games) and 0 <= index < len(state.games[game].entries)):
            raise HTTPException(404, wording.refusal_text(lang, Objection.NO_SUCH_TURN))
        entry, place = state.games[game].entries[index], {"number": game + 1, "turn": index + 1}
        return entry_json(lang, state, state.games[game], index) | {
            "game": game,
            "title": lang.gettext("Game {number}, turn {turn}: {name}", name=state.name(entry.side), **place),
            "last": entry is state.game.last_turn,
            "mirrored": state.mirrored,
            "revision": state.revision,
            "figures": _figures(lang, match, [t for t in entry.pictures if finder.picture(match, t)]),
        }

    @router.get("/{number}/pictures/{t}")
    def picture(match: Match, t: float) -> Response:
        data = finder.picture(match, t)
        return Response(data, media_type="image/jpeg") if data else Response(status_code=404)

    @router.get("/{number}/match.{kind}")
    def match_file(request: Request, match: Match, kind: Literal["mat", "sgf", "html"]) -> Response:
        """The report has as much of the analysis as the page has."""
        if kind == "html":
            found = None if door.director_key else study(match)
            text = frozen_page(
                match.events, match.started, door.language(request), partial(finder.picture, match), found
            )
        else:
            text = render(f".{kind}", match.events, match.started)
        day = match.state.details.date or (f"{match.started:%Y-%m-%d}" if match.started else "")
        return download(text, f"{file_stem(day, match.state.light, match.state.dark) or 'match'}.{kind}")

    return router


def _scripts() -> dict[str, object]:
    return {"scripts": f"/matches/scripts/{edition()}", "modules": page_modules()}


def _figures(lang: Language, match: OpenedMatch, times: list[float]) -> list[Json]:
    """The address and the caption of each picture."""
    _ = lang.gettext
    return [
        {
            "url": f"/matches/{match.number}/pictures/{t}",
            "caption": _("{seconds} s later", seconds=f"{t - times[0]:.1f}") if order else _("The first picture"),
        }
        for order, t in enumerate(times)
    ]
