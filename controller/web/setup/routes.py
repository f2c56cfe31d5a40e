"""Settings, checks, LED calibration, Wi-Fi, restart and shut down. In a tournament they are the director's."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import BaseModel, Field

from controller.devices import systemd, wifi
from controller.devices.settings import MOST_LEDS
from controller.devices.setup.led_mapping import corner_points
from controller.feedback.wording import refusal_text
from controller.library.paths import Paths
from controller.match.orders import Objection
from controller.table.appliance.everyday_settings import (
    LABELS,
    NotSaved,
    Value,
    change_settings,
    shown_values,
    stored_settings,
)
from controller.table.appliance.upkeep import Upkeep
from controller.table.loop import Loop
from controller.table.orders import ShutDown
from controller.web.serving.assets import qr_code
from controller.web.serving.visitors import Door
from controller.web.table.routes import submit

Led = Annotated[int, Field(ge=0, lt=MOST_LEDS)]


class SettingsForm(BaseModel):
    changes: dict[str, Value]


class LedForm(BaseModel):
    led: Led


class CornerLedsForm(BaseModel):
    leds: tuple[Led, Led, Led, Led]


class WifiForm(BaseModel):
    name: str
    password: str = ""
    hidden: bool = False


@dataclass(frozen=True, slots=True)
class Appliance:
    """What the page works with, besides the table itself."""

    upkeep: Upkeep
    paths: Paths
    restart: Callable[[], None]
    """Starts the table afresh from its settings. The match goes on."""
    phone_link: str | None = None
    directors_pass: str | None = None


def setup_routes(appliance: Appliance, loop: Loop, door: Door) -> APIRouter:
    router = APIRouter(prefix="/setup")
    upkeep = appliance.upkeep

    @router.get("")
    async def page(request: Request) -> Response:
        hardware, seating = upkeep.hardware, loop.snapshot.view(door.keeper).progress.seating
        return door.page(
            request,
            "setup.html",
            door.keeper,
            labels=LABELS,
            phone_link=appliance.phone_link,
            phone_code=appliance.phone_link and qr_code(appliance.phone_link),
            pass_code=appliance.directors_pass and qr_code(appliance.directors_pass),
            led_count=hardware.lamps.strip.settings.count if hardware.lamps.strip else 0,
            corner_points=corner_points(seating) if seating else [],
            has_parts=bool(hardware.lamps.strip or hardware.lamps.plain.switches or hardware.buzzer),
            has_display=hardware.display is not None,
            is_service=systemd.runs_as_service(),
            has_wifi=wifi.manages_wifi(),
        )

    async def keeper_only(request: Request) -> None:
        door.require(request, door.keeper)

    for part in (
        _settings_routes(appliance.paths, door),
        _chore_routes(upkeep, door),
        _power_routes(appliance, loop, door),
    ):
        router.include_router(part, dependencies=[Depends(keeper_only)])
    return router


def _settings_routes(paths: Paths, door: Door) -> APIRouter:
    router = APIRouter()
    one_writer = asyncio.Lock()

    @router.get("/settings")
    def read(request: Request) -> dict[str, object]:
        try:
            return shown_values(stored_settings(paths.settings, door.language(request)))
        except NotSaved as error:
            raise HTTPException(409, str(error)) from None

    @router.post("/settings")
    async def save(request: Request, form: SettingsForm) -> None:
        try:
            async with one_writer:
                await asyncio.to_thread(change_settings, paths.settings, form.changes, door.language(request))
        except NotSaved as error:
            raise HTTPException(422, str(error).encode(errors="replace").decode()) from None

    return router


def _chore_routes(upkeep: Upkeep, door: Door) -> APIRouter:
    router = APIRouter()

    @router.get("/report")
    async def report(request: Request) -> dict[str, object]:
        said, now = door.language(request).reworded, upkeep.report
        findings = [
            {"part": said(each.part), "verdict": each.verdict, "text": said(each.text)} for each in now.findings
        ]
        return {"running": now.running, "done": now.done, "findings": findings}

    @router.post("/chores/{chore}")
    async def begin(chore: Literal["check", "try-parts", "map-leds", "flash"]) -> None:
        chores = {"check": upkeep.check, "try-parts": upkeep.try_parts, "map-leds": upkeep.map_leds}
        upkeep.start(chores.get(chore, upkeep.flash_display))

    @router.post("/led")
    async def light(form: LedForm) -> None:
        upkeep.start(partial(upkeep.light, form.led))

    @router.post("/corner-leds")
    async def map_by_hand(form: CornerLedsForm) -> None:
        upkeep.start(partial(upkeep.map_leds_by_hand, form.leds))

    @router.post("/wifi")
    async def add_network(request: Request, form: WifiForm) -> None:
        if not wifi.manages_wifi():
            raise HTTPException(404)
        try:
            upkeep.start(partial(upkeep.remember_wifi, wifi.WifiNetwork(form.name, form.password, hidden=form.hidden)))
        except wifi.WifiError as error:
            raise HTTPException(422, door.language(request).reworded(error)) from None

    return router


def _power_routes(appliance: Appliance, loop: Loop, door: Door) -> APIRouter:
    router = APIRouter()
    run = secrets.token_hex(4)

    @router.get("/run")
    async def which_run() -> str:
        """Changes with each start, which is how the page knows that a restart is over."""
        return run

    @router.post("/restart")
    async def restart() -> None:
        appliance.restart()

    @router.post("/reboot")
    def reboot(request: Request) -> None:
        if not systemd.reboot():
            raise HTTPException(409, refusal_text(door.language(request), Objection.CANNOT_SHUT_DOWN))

    @router.post("/shut-down")
    async def shut_down(request: Request) -> None:
        await submit(loop, door, request, ShutDown())

    return router
