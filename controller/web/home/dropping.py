"""Uploads. Each streams to the disk, so that a recording of any size takes no memory."""

import asyncio
import math
import os
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from babel.numbers import format_decimal
from fastapi import APIRouter, HTTPException, Query, Request
from starlette.requests import ClientDisconnect

from controller.feedback.language import Language
from controller.transcribing.inbox.inbox import MOST_BYTES, NoRoom
from controller.web.home.intake import Taken, Unusable, take
from controller.web.house import House, require_student
from controller.web.serving.visitors import Door

UPLOADS = {"/drop": MOST_BYTES}
"""The largest body that each of these addresses takes."""
STALLED_S = 120.0
"""An upload that sends nothing for this long has lost its phone."""
WRITTEN_AT_ONCE = 4 << 20
"""An upload is written to the disk in pieces of so many bytes."""

FileName = Annotated[str, Query(min_length=1, max_length=255)]


def size_text(lang: Language, size: int) -> str:
    amount, unit = (size / 10**9, "GB") if size >= 10**9 else (math.ceil(size / 10**5) / 10, "MB")
    return f"{format_decimal(amount, '#,##0.#' if amount < 100 else '#,##0', lang.code)} {unit}"


def drop_routes(house: House, door: Door) -> APIRouter:
    router = APIRouter(prefix="/drop")

    @contextmanager
    def explained(lang: Language, name: str, size: int) -> Iterator[None]:
        _ = lang.gettext
        facts = {"name": name, "size": size_text(lang, size)}
        if size > MOST_BYTES:
            most = size_text(lang, MOST_BYTES)
            raise HTTPException(413, _("{name} has {size}, and a file may have {most}.", most=most, **facts))
        try:
            yield
        except NoRoom as room:
            free = size_text(lang, room.free)
            words = _(
                "{name} needs {size}, and the disk has room for {free}. Delete a video first.", free=free, **facts
            )
            raise HTTPException(507, words) from None
        except (ClientDisconnect, TimeoutError):
            raise HTTPException(408, _("{name} did not arrive whole. Try again.", name=name)) from None
        except OSError:
            words = _("{name} cannot be stored. The disk is full or faulty, or the library is busy.", name=name)
            raise HTTPException(507, words) from None
        except Unusable as unusable:
            raise HTTPException(422, str(unusable)) from None

    @router.get("/room")
    def room(request: Request, name: FileName, size: Annotated[int, Query(ge=0, lt=2**63)]) -> None:
        """A browser shows no answer to an upload before it has sent all of it, so the page asks first."""
        require_student(door, request)
        with explained(door.language(request), name, size):
            house.inbox.check_room(size)

    @router.post("")
    async def drop(request: Request, name: FileName) -> Taken:
        """The body is the file itself."""
        require_student(door, request)
        lang, size = door.language(request), int(request.headers.get("content-length", 0))
        with explained(lang, name, size), house.inbox.arrival(name, size) as path:
            await _write(request.stream(), path)
            return await asyncio.to_thread(take, house, path, name, lang)

    return router


async def _write(chunks: AsyncIterator[bytes], path: Path) -> None:
    with path.open("wb") as file:
        held = bytearray()
        while chunk := await asyncio.wait_for(anext(chunks, b""), STALLED_S):
            held += chunk
            if len(held) >= WRITTEN_AT_ONCE:
                await asyncio.to_thread(file.write, held)
                held = bytearray()
        file.write(held)
        file.flush()
        await asyncio.to_thread(os.fsync, file.fileno())
