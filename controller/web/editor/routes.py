"""The addresses that the editor's page calls."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi import Path as InPath
from fastapi.responses import FileResponse, JSONResponse

from controller.devices.video import VideoError
from controller.feedback.wording import refusal_text
from controller.match.orders import Objection, Refused
from controller.match.state import Game
from controller.match.transcript import Json
from controller.rules import Side
from controller.web.editor import video
from controller.web.editor.choices import gap_choices, typed_choices, why_none
from controller.web.editor.objections import warnings
from controller.web.editor.record_json import first_to_show, record_json
from controller.web.editor.saving import EDITS, save_edit
from controller.web.forms import Message, read_order
from controller.web.matches.finder import MatchFinder, OpenedMatch

LONGEST_PLAY = 100
"""The most letters in a typed play. Four moves with hits take 40."""
MOST_CLIPS = 100_000
"""Nine days of video."""


def editor_routes(finder: MatchFinder) -> APIRouter:
    router = APIRouter(prefix="/{number}")
    door, clips = finder.door, video.Clips()
    Match = Annotated[OpenedMatch, Depends(finder.open)]

    def game_at(request: Request, match: OpenedMatch, game: int, start: int, stop: int) -> Game:
        games = (*match.state.past, match.state.game)
        if not (0 <= game < len(games) and 0 <= start <= stop <= len(games[game].entries)):
            raise HTTPException(404, refusal_text(door.language(request), Objection.NO_SUCH_TURN))
        return games[game]

    def footage_at(match: OpenedMatch, file: int) -> video.PlayableFile:
        sources = match.state.sources
        if not (0 <= file < len(sources) and (footage := video.find_footage(sources[file]))):
            raise HTTPException(404)
        return footage

    @router.get("/record")
    def record(request: Request, match: Match, game: int | None = None) -> Response:
        only = None if game is None else first_to_show(match.state, game)
        return JSONResponse(record_json(door.language(request), match, only))

    @router.get("/revision")
    def revision(match: Match) -> int:
        return match.state.revision

    @router.get("/games/{game}/plays")
    def plays(
        request: Request,
        match: Match,
        game: int,
        start: int,
        stop: int,
        side: Side,
        text: Annotated[str, Query(max_length=LONGEST_PLAY)],
    ) -> Json:
        lang = door.language(request)
        choices = typed_choices(lang, game_at(request, match, game, start, stop), start, stop, side, text)
        return {"choices": choices, "why_none": "" if choices else why_none(lang, text)}

    @router.get("/games/{game}/gap")
    def gap(request: Request, match: Match, game: int, start: int) -> list[Json]:
        return gap_choices(door.language(request), game_at(request, match, game, start, start), start)

    @router.post("/warnings")
    def what_the_rules_say(request: Request, match: Match, message: Message) -> list[str]:
        lang = door.language(request)
        try:
            return warnings(lang, match.state, read_order(message, EDITS))
        except Refused as refused:
            raise HTTPException(409, refusal_text(lang, refused.objection)) from None

    @router.post("/corrections")
    def correction(request: Request, match: Match, message: Message) -> None:
        lang = door.language(request)
        if match.number is None:
            raise HTTPException(409, refusal_text(lang, Objection.NOT_BEGUN))
        journal = finder.archive_of(match.number).journal
        if refusal := save_edit(journal, finder.loop, match.number, message, lang):
            raise HTTPException(507 if journal.trouble else 409, refusal)

    @router.get("/video")
    def video_files(match: Match) -> list[Json]:
        files: list[Json] = []
        for source in match.state.sources:
            files.append({"name": Path(source.path).name, "offset": source.offset, "found": False})
            if footage := video.find_footage(source):
                as_it_is = footage.path.suffix.lower() in video.BROWSER_TYPES
                files[-1] |= {"found": True, "as_it_is": as_it_is, "clip_s": video.CLIP_S}
                files[-1] |= {"duration": footage.duration or source.duration, "frame_s": footage.frame_s}
        return files

    @router.get("/video/{file}")
    def video_file(match: Match, file: int) -> Response:
        path = footage_at(match, file).path
        if (kind := video.BROWSER_TYPES.get(path.suffix.lower())) is None:
            raise HTTPException(404)
        return FileResponse(path, media_type=kind)

    @router.get("/video/{file}/clips/{index}")
    def video_clip(match: Match, file: int, index: Annotated[int, InPath(ge=0, le=MOST_CLIPS)]) -> Response:
        try:
            clip = clips.clip(footage_at(match, file), index)
        except VideoError as error:
            raise HTTPException(409, str(error)) from None
        return FileResponse(clip, media_type="video/mp4") if clip else Response(status_code=404)

    return router
