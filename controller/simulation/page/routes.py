"""The simulator's page: its routes, and its feeds from the virtual set and devices."""

import asyncio
import base64
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import cv2
from fastapi import APIRouter, Body, Request, Response

from controller.devices.ledmap import STANDARD_SPOTS
from controller.feedback.lights import DARK, Colour
from controller.feedback.sounds import Sound
from controller.feedback.view import Role
from controller.simulation.page.actions import Action, PressButton, carry_out
from controller.simulation.virtual_table import Arrangement, VirtualTable
from controller.table.loop import Loop
from controller.table.orders import Press, SetLanguage
from controller.table.snapshot import Snapshot
from controller.web.serving.access import new_token
from controller.web.serving.assets import static_routes
from controller.web.serving.event_streams import Channel, Feed, stream
from controller.web.serving.visitors import Door
from controller.web.table.routes import table_feeds
from vision.frame import Picture

PAGE = "simulation/page/simulator.html"


class Outputs:
    """The virtual set and the virtual devices' outputs, as channels for the page to follow."""

    def __init__(self, table: VirtualTable) -> None:
        self.table = table
        self.run = new_token()
        self.arrangement = Channel(table.arrangement)
        self.leds: Channel[tuple[Colour, ...]] = Channel(())
        self.lamps: Channel[frozenset[str]] = Channel(frozenset())
        self.display: Channel[Picture | None] = Channel(None)
        self.sound: Channel[tuple[int, Sound]] = Channel((0, ()))
        table.on_change = self.arrangement.publish

    def hear(self, sound: Sound) -> None:
        self.sound.publish((self.sound.value[0] + 1, sound))

    def feeds(self) -> dict[str, Feed]:
        return {
            "pieces": Feed(self.arrangement, self.pieces_json),
            "leds": Feed(self.leds, _lit),
            "lamps": Feed(self.lamps, sorted),
            "display": Feed(self.display, _data_url),
            "sound": Feed(self.sound, _sound_json),
        }

    def pieces_json(self, arrangement: Arrangement) -> dict[str, object]:
        return asdict(arrangement.pieces) | {
            "run": self.run,
            "serial": arrangement.serial,
            "colours": arrangement.colours,
            "acting": arrangement.acting,
        }


def simulator_routes(outputs: Outputs, loop: Loop, snapshots: Channel[Snapshot], door: Door) -> APIRouter:
    """For a visitor with the token, the simulator takes the place of the table's page."""
    router = static_routes("simulator", Path(__file__).with_name("static"))

    @router.get("/")
    async def home(request: Request, token: str | None = None) -> Response:
        if token is not None:
            return door.redeem(request, token, "/")
        if not door.admits(request, Role.PLAYER):
            return door.page(request, "table.html", role=Role.SPECTATOR, in_charge=False)
        loop.submit(SetLanguage(door.language(request).code), Role.DIRECTOR)
        return door.page(request, PAGE, in_charge=door.keeper is Role.PLAYER, leds=STANDARD_SPOTS)

    @router.get("/simulator/events")
    async def events(request: Request) -> Response:
        door.require(request, Role.PLAYER)
        return stream(
            table_feeds(snapshots, Role.PLAYER, door.language(request)) | outputs.feeds(), door.visit(request)
        )

    @router.post("/simulator/actions")
    async def act(request: Request, action: Annotated[Action, Body(discriminator="do")]) -> dict[str, object]:
        door.require(request, Role.PLAYER)
        if isinstance(action, PressButton):
            loop.submit(Press(action.button, action.held))
        else:
            await asyncio.to_thread(carry_out, action, outputs.table, loop)
        return outputs.pieces_json(outputs.table.arrangement)

    return router


def _lit(colours: tuple[Colour, ...]) -> list[tuple[int, Colour]]:
    return [(index, colour) for index, colour in enumerate(colours) if colour != DARK]


def _data_url(picture: Picture | None) -> str | None:
    if picture is None:
        return None
    return "data:image/png;base64," + base64.b64encode(cv2.imencode(".png", picture)[1].tobytes()).decode()


def _sound_json(heard: tuple[int, Sound]) -> dict[str, object]:
    return {"serial": heard[0], "notes": heard[1]}
