"""The simulator's page: what a visitor does to the virtual set, and what the virtual devices show."""

import asyncio
import base64
from dataclasses import asdict, replace
from typing import Annotated, Literal

import cv2
from fastapi import APIRouter, Body, Request, Response
from pydantic import Field

from controller.devices.ledmap import STANDARD_SPOTS
from controller.feedback.buttons import Button
from controller.feedback.lights import DARK, Colour
from controller.feedback.sounds import Sound
from controller.feedback.view import Role
from controller.rules import OPENING, Side
from controller.simulation import favours
from controller.simulation.virtual_table import Laid, VirtualTable
from controller.simulation.wood import CHECKERS, PLACES
from controller.table.loop import Loop
from controller.table.orders import Press
from controller.table.snapshot import Snapshot
from controller.web.access import new_token
from controller.web.forms import Face, Form
from controller.web.live import Channel, Feed, stream
from controller.web.table_routes import table_feeds
from controller.web.visitors import Door
from vision.frame import Picture

Checker = Annotated[int, Field(ge=0, lt=CHECKERS)]
Near = Annotated[float, Field(ge=-0.2, le=1.2)]
Spot = tuple[Near, Near]
CubeFace = Annotated[int, Field(ge=1, le=2**30)]


class Simple(Form):
    do: Literal["lift-dice", "dim", "cock", "bump", "other-set", "sweep", "arrange", "play", "misplay", "take-over"]


class Hold(Form):
    do: Literal["hold"]
    checker: Checker | None


class Move(Form):
    do: Literal["move"]
    checker: Checker
    to: Annotated[int, Field(ge=0, lt=PLACES)] | Spot


class Throw(Form):
    do: Literal["throw"]
    side: Side | None = None
    values: tuple[Face, Face] | None = None


class PushDie(Form):
    do: Literal["push-die"]
    index: Literal[0, 1]
    spot: Spot


class PlaceCube(Form):
    do: Literal["cube"]
    spot: Spot
    face: Literal[2, 4, 8, 16, 32, 64]


class HandCube(Form):
    """Offers the cube, or puts it where its owner keeps it."""

    do: Literal["double", "take"]
    side: Side | None
    face: CubeFace


class Hand(Form):
    do: Literal["hand"]
    spot: Spot | None


class PressButton(Form):
    do: Literal["press"]
    button: Button
    held: bool = False


Action = Simple | Hold | Move | Throw | PushDie | PlaceCube | HandCube | Hand | PressButton


class Outputs:
    """The virtual set and the virtual devices' outputs, as channels for the page to follow."""

    def __init__(self, table: VirtualTable) -> None:
        self.table = table
        self.run = new_token()
        self.laid = Channel(table.laid)
        self.leds: Channel[tuple[Colour, ...]] = Channel(())
        self.lamps: Channel[frozenset[str]] = Channel(frozenset())
        self.display: Channel[Picture | None] = Channel(None)
        self.sound: Channel[tuple[int, Sound]] = Channel((0, ()))
        table.on_change = self.laid.publish

    def hear(self, sound: Sound) -> None:
        self.sound.publish((self.sound.value[0] + 1, sound))

    def feeds(self) -> dict[str, Feed]:
        return {
            "wood": Feed(self.laid, self.wood_json),
            "leds": Feed(self.leds, _lit),
            "lamps": Feed(self.lamps, sorted),
            "display": Feed(self.display, _data_url),
            "sound": Feed(self.sound, _sound_json),
        }

    def wood_json(self, laid: Laid) -> dict[str, object]:
        return asdict(laid.wood) | {
            "run": self.run,
            "serial": laid.serial,
            "colours": laid.colours,
            "acting": laid.acting,
        }


def simulator_routes(outputs: Outputs, loop: Loop, snapshots: Channel[Snapshot], door: Door) -> APIRouter:
    """For a visitor with the token, the simulator takes the place of the table's page."""
    router = APIRouter()

    @router.get("/")
    async def home(request: Request, token: str | None = None) -> Response:
        if token is not None:
            return door.redeem(request, token, "/")
        if not door.admits(request, Role.PLAYER):
            return door.page(request, "table.html", role=Role.SPECTATOR, in_charge=False)
        return door.page(request, "simulator.html", in_charge=door.keeper is Role.PLAYER, leds=STANDARD_SPOTS)

    @router.get("/simulator/events")
    async def events(request: Request) -> Response:
        door.require(request, Role.PLAYER)
        return stream(**table_feeds(snapshots, Role.PLAYER, door.language(request)), **outputs.feeds())

    @router.post("/simulator/actions")
    async def act(request: Request, action: Annotated[Action, Body(discriminator="do")]) -> dict[str, object]:
        door.require(request, Role.PLAYER)
        if isinstance(action, PressButton):
            loop.submit(Press(action.button, action.held))
        else:
            await asyncio.to_thread(_carry_out, action, outputs.table, loop)
        return outputs.wood_json(outputs.table.laid)

    return router


def _carry_out(action: Action, table: VirtualTable, loop: Loop) -> None:
    luck, view = table.luck, loop.snapshot.view()
    match action:
        case Hold(checker=checker):
            table.change(lambda wood: replace(wood, held=checker))
        case Move(checker=checker, to=to):
            table.change(lambda wood: wood.moved(checker, to))
        case Throw(side=side, values=values):
            table.throw(side, values)
        case PushDie(index=index, spot=spot):
            table.change(lambda wood: wood.pushed(index, spot))
        case PlaceCube(spot=spot, face=face):
            table.change(lambda wood: replace(wood, cube_spot=spot, cube_face=face))
        case HandCube(do=do, side=side, face=face):
            table.change(lambda wood: wood.with_cube(face, side, offered=do == "double"))
        case Hand(spot=hand):
            table.change(lambda wood: replace(wood, hand=hand))
        case Simple(do="lift-dice"):
            table.change(lambda wood: replace(wood, dice=()))
        case Simple(do="dim"):
            table.change(lambda wood: replace(wood, dim=not wood.dim))
        case Simple(do="cock"):
            table.change(lambda wood: replace(wood, cocking=not wood.cocking))
        case Simple(do="bump"):
            table.change(lambda wood: wood.bumped(luck))
        case Simple(do="other-set"):
            table.change(lambda wood: replace(wood, set_number=wood.set_number + 1))
        case Simple(do="sweep"):
            table.change(lambda wood: replace(wood.rearranged(OPENING).with_cube(1, None), dice=()))
        case Simple(do="arrange"):
            table.change(lambda wood: favours.as_wanted(wood, view))
        case Simple(do="play" | "misplay" as do):
            table.change(lambda wood: favours.played(wood, view, luck, wrongly=do == "misplay"))
        case Simple(do="take-over"):
            table.take_over()


def _lit(colours: tuple[Colour, ...]) -> list[tuple[int, Colour]]:
    return [(index, colour) for index, colour in enumerate(colours) if colour != DARK]


def _data_url(picture: Picture | None) -> str | None:
    if picture is None:
        return None
    return "data:image/png;base64," + base64.b64encode(cv2.imencode(".png", picture)[1].tobytes()).decode()


def _sound_json(heard: tuple[int, Sound]) -> dict[str, object]:
    return {"serial": heard[0], "notes": heard[1]}
