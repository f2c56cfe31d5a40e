"""What the pages share, whether or not a table is running."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import Enum, auto

from fastapi import HTTPException, Request

from controller.engine.engine import Engine
from controller.feedback.wording import refusal_text
from controller.library.archive import Archive
from controller.match.orders import Objection
from controller.progress.store import ProgressStore
from controller.table.loop import Loop
from controller.table.settings import Settings
from controller.transcribing.inbox.inbox import Inbox
from controller.web.position.photographs import Photographs
from controller.web.serving.visitors import Door


class NoCamera(Enum):
    SIMULATOR = auto()
    NO_TABLE = auto()


Wish = str | NoCamera
"""The table that a visitor asks for. A real one is named by its camera, as `camera.source` names it."""


class CannotStart(Exception):
    """The table that was asked for cannot run. The argument is a message to translate."""


@dataclass(frozen=True, slots=True)
class Seated:
    """The table that is running."""

    loop: Loop
    archive: Archive
    """Where it stores its matches."""
    simulated: bool = False
    phone_link: str | None = None
    """The link for a phone that is to be the table's camera."""


@dataclass
class House:
    settings: Settings
    library: Archive
    progress: ProgressStore
    switch: Callable[[Wish], Future[None]] | None = None
    """Ends the table and starts another, if the program can. Its future may hold `CannotStart`."""
    table: Seated | None = None
    engine: Engine = field(default_factory=Engine)
    """The engine for single positions. A table has its own, so that no page delays a hint."""

    def __post_init__(self) -> None:
        self.inbox = Inbox(self.library.paths)
        self.photographs = Photographs(self.library.paths.photographs)


def require_student(door: Door, request: Request) -> None:
    """Analysis is for those with the token, and for nobody in a tournament."""
    door.require(request, door.keeper)
    if door.director_key:
        raise HTTPException(409, refusal_text(door.language(request), Objection.AID_OFF))
