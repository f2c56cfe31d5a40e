"""The director's routes for running an event: assignments and pairings, downloads and publishing."""

import mimetypes
from collections.abc import Iterator
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Path, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from pydantic import Field

from controller.feedback.view import Role
from controller.hall import pairings
from controller.hall.floor import MOST_TABLES, Floor
from controller.hall.messages import Assignment, Identity
from controller.hall.preview import Preview
from controller.hall.results import as_csv
from controller.match.fields import LONGEST_MATCH, LONGEST_NAME, Name
from controller.match.transcript import Json
from controller.record.export import render
from controller.web.downloads import download, zip_download
from controller.web.forms import Form
from controller.web.hall.cards_json import result_json
from controller.web.hall.publishing import Choices, EventPages, stem_of
from controller.web.matches.frozen import frozen_page
from controller.web.serving.visitors import Door

UPLOADS = dict.fromkeys(("/pairings", "/round", "/publish"), pairings.MOST_BYTES)
"""The most bytes for the requests that list a whole event."""


class TableForm(Form):
    table: Annotated[str, Field(max_length=LONGEST_NAME)]


class AssignmentForm(TableForm):
    light: Annotated[Name, Field(min_length=1)]
    dark: Annotated[Name, Field(min_length=1)]
    length: Annotated[int, Field(ge=0, le=LONGEST_MATCH)]
    round: Name = ""
    replaces: Identity | None = None
    renames: Identity | None = None


class RoundForm(Form):
    assignments: Annotated[list[AssignmentForm], Field(max_length=MOST_TABLES)]


class SeenForm(TableForm):
    match: int
    alert: str


def director_routes(floor: Floor, door: Door, pages: EventPages, usual_length: int) -> APIRouter:
    async def director_only(request: Request) -> None:
        door.require(request, Role.DIRECTOR)

    router = APIRouter(dependencies=[Depends(director_only)])

    @router.get("/open")
    def open_table(table: str) -> Response:
        """Leads to a table's page with a pass, which signs the director in there if it has the same credential."""
        status = next((card.status for card in floor.cards() if card.name == table), None)
        if not (status and status.url and door.director_key):
            raise HTTPException(404)
        given = door.director_key.new_pass(status.url, status.sitting or "")
        return RedirectResponse(f"{status.url}director?pass={given}", 303)

    @router.post("/assignments")
    def assign(form: AssignmentForm) -> None:
        start_round(RoundForm(assignments=[form]))

    @router.post("/round")
    def start_round(form: RoundForm) -> None:
        if {each.table for each in form.assignments} - {card.name for card in floor.cards()}:
            raise HTTPException(404)
        for each in form.assignments:
            floor.assign(each.table, Assignment(**each.model_dump(exclude={"table"})))

    @router.post("/pairings")
    async def preview(request: Request) -> list[Json]:
        """The body is the CSV file. Nothing is started."""
        data, lang = await request.body(), door.language(request)
        results = [kept.result for kept in floor.results if kept.result]
        checked = Preview(floor.cards(), results, usual_length, lang)
        try:
            return await run_in_threadpool(lambda: checked.rows(pairings.read_pairings(data, lang)))
        except pairings.UnreadablePairings as error:
            raise HTTPException(422, str(error)) from None

    @router.post("/forget")
    def forget(form: TableForm) -> None:
        floor.forget(form.table)

    @router.post("/seen")
    def mark_seen(form: SeenForm) -> None:
        floor.mark_seen(form.table, form.match, form.alert)

    @router.get("/matches/{number}/match.{suffix}")
    def match_file(request: Request, number: int, suffix: Literal["mat", "sgf", "html"]) -> Response:
        if not (kept := floor.match(number)):
            raise HTTPException(404)
        events, lang = floor.events(number), door.language(request)
        text = (
            frozen_page(events, kept.started, lang) if suffix == "html" else render(f".{suffix}", events, kept.started)
        )
        return download(text, f"{stem_of(kept)}.{suffix}")

    @router.get("/matches.zip")
    async def every_match() -> Response:
        return zip_download(all_matches(floor), "matches.zip")

    @router.get("/publish")
    def offer(request: Request) -> Json:
        lang = door.language(request)
        finished = [(kept.number, kept.result) for kept in pages.finished if kept.result]
        matches = [result_json(number, result, lang, director=True) for number, result in finished]
        return {"matches": matches, "choices": pages.choices}

    @router.post("/publish")
    def publish(request: Request, form: Choices) -> Json:
        _ = door.language(request).gettext
        try:
            pages.publish(form, door.language(request))
        except OSError as error:
            words = _("{folder} cannot be written: {error}.", folder=pages.folder, error=error.strerror)
            raise HTTPException(507, words) from None
        return {"folder": str(pages.folder)}

    @router.get("/published.zip")
    def packed() -> Response:
        if not pages.folder.is_dir():
            raise HTTPException(404)
        return zip_download(((path.name, path.read_bytes()) for path in pages.folder.iterdir()), "published.zip")

    return router


def all_matches(floor: Floor) -> Iterator[tuple[str, bytes]]:
    """The name and the content of each file in the director's ZIP."""
    matches = floor.matches
    yield "results.csv", as_csv(kept.result for kept in matches if kept.result)
    for kept in matches:
        yield f"{stem_of(kept)}.mat", render(".mat", floor.events(kept.number), kept.started).encode(errors="replace")


def published_routes(pages: EventPages) -> APIRouter:
    """The hall itself serves what was published, to anyone."""
    router = APIRouter(prefix="/published")

    @router.get("/")
    async def index() -> Response:
        return RedirectResponse("/published/index.html", 303)

    @router.get("/{name}")
    def file(name: Annotated[str, Path(pattern=r"^[a-z0-9]{1,20}\.[a-z]{2,4}$")]) -> Response:
        if not (path := pages.folder / name).is_file():
            raise HTTPException(404)
        return Response(path.read_bytes(), media_type=mimetypes.guess_type(name)[0] or "application/octet-stream")

    return router
