"""The dropped videos as the home page lists them, and the orders about each."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import Field

from controller.feedback.language import N_, Language
from controller.library.summary import Summary
from controller.match.fields import LONGEST_MATCH, Name
from controller.match.transcript import Json
from controller.transcribing.footage import printable
from controller.transcribing.inbox.video import FRAME, DroppedVideo, Stage
from controller.transcribing.request import Cause
from controller.web.forms import Form
from controller.web.home.dropping import size_text
from controller.web.house import House, require_student
from controller.web.serving.visitors import Door

_FAILURES = {
    Cause.VIDEO: N_("The video has moved, or cannot be played. Drop it again."),
    Cause.NO_BOARD: N_("No backgammon board was found in it. Film the whole board from above."),
    Cause.SPEEDED_UP: N_("It seems to be speeded up, so dice and turns are missed. Give one at its true speed."),
    Cause.BLIND: N_("Most of it is too dark, covered or shaky to be read."),
    Cause.NO_GAME: N_("It shows a board, but no game being played on it."),
    Cause.DISK: N_("The match cannot be stored. Make room on the disk, and try again."),
    Cause.CRASH: N_("The transcription crashed, or ran out of memory. Try again."),
}


class Details(Form):
    length: Annotated[int, Field(ge=0, le=LONGEST_MATCH)]
    light: Name = ""
    dark: Name = ""


class Sequel(Form):
    video: str


def video_routes(house: House, door: Door) -> APIRouter:
    router, inbox = APIRouter(prefix="/videos"), house.inbox

    def named(request: Request, video_id: str) -> DroppedVideo:
        require_student(door, request)
        if video := inbox.video(video_id):
            return video
        raise HTTPException(404, door.language(request).gettext("That video has been deleted."))

    @contextmanager
    def changing(request: Request, *, allowed: bool = True) -> Iterator[None]:
        _ = door.language(request).gettext
        if not allowed:
            raise HTTPException(409, _("That video has been started meanwhile."))
        try:
            yield
        except OSError:
            raise HTTPException(507, _("That cannot be saved. The disk is full or faulty.")) from None

    Video = Annotated[DroppedVideo, Depends(named)]

    @router.get("")
    def listing(request: Request) -> Json:
        require_student(door, request)
        lang, videos, catalogue = door.language(request), inbox.videos(), house.library.catalogue
        if videos:
            catalogue.refresh()
        matches = {match.number: match for match in catalogue.matches()} if videos else {}
        under_way = [video.id for video in inbox.pending()[:1]]
        return {
            "videos": [_video_json(lang, video, matches) | {"under_way": video.id in under_way} for video in videos],
            "used": size_text(lang, sum(video.room for video in videos)),
            "free": size_text(lang, inbox.free()),
        }

    @router.get("/{video_id}/frame.jpg")
    def frame(video: Video) -> Response:
        try:
            return Response((video.folder / FRAME).read_bytes(), media_type="image/jpeg")
        except OSError:
            raise HTTPException(404) from None

    @router.post("/{video_id}/start")
    def start(request: Request, video: Video, details: Details) -> None:
        _ = door.language(request).gettext
        with changing(request, allowed=video.stage not in (Stage.PENDING, Stage.DONE)):
            inbox.start(video, details.length, details.light or _("Light"), details.dark or _("Dark"))

    @router.post("/{video_id}/cancel")
    def cancel(request: Request, video: Video) -> None:
        with changing(request):
            video.change(cancelled=True)

    @router.post("/{video_id}/join")
    def join(request: Request, video: Video, form: Sequel) -> None:
        sequel = named(request, form.video)
        with changing(request, allowed=video.stage is sequel.stage is Stage.NEW and video.id != sequel.id):
            inbox.join(video, sequel)

    @router.post("/{video_id}/delete")
    def delete(request: Request, video: Video) -> None:
        with changing(request):
            inbox.delete(video)

    return router


def _video_json(lang: Language, video: DroppedVideo, matches: dict[int, Summary]) -> Json:
    entry, run = video.entry, video.run
    match = next((matches[number] for number in run.matches if number in matches), None)
    return {
        "id": video.id,
        "name": " + ".join(printable(path.name) for path in video.paths),
        "size": size_text(lang, room) if (room := video.room) else None,
        "duration": entry.duration,
        "outline": entry.outline,
        "stage": video.stage,
        "asked": entry.asked and entry.asked.model_dump(exclude={"time"}),
        "reached": run.reached,
        "left_s": run.left_s,
        "failure": run.failure and lang.gettext(_FAILURES[run.failure]),
        "gaps": run.gaps,
        "match": match and {"number": match.number, "turns": match.turns, "unsure": match.unsure},
    }
