"""What a visitor may do to the virtual set."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from controller.feedback.buttons import Button
from controller.feedback.view import Role
from controller.match.fields import Face
from controller.rules import Side
from controller.simulation import shortcuts
from controller.simulation.pieces import CHECKERS, PLACES
from controller.simulation.virtual_table import VirtualTable
from controller.table.loop import Loop
from controller.table.orders import FindBoard
from controller.web.forms import Form

Checker = Annotated[int, Field(ge=0, lt=CHECKERS)]
Near = Annotated[float, Field(ge=-0.2, le=1.2)]
Spot = tuple[Near, Near]
CubeFace = Annotated[int, Field(ge=1, le=2**30)]


class Simple(Form):
    do: Literal["lift-dice", "dim", "cock", "bump", "other-set", "sweep", "arrange", "play", "misplay", "take-over"]


class Hold(Form):
    do: Literal["hold"]
    checker: Checker | None


class MoveAction(Form):
    do: Literal["move"]
    checker: Checker
    to: Annotated[int, Field(ge=0, lt=PLACES)] | Spot


class ThrowAction(Form):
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


class HandAction(Form):
    do: Literal["hand"]
    spot: Spot | None


class PressButton(Form):
    do: Literal["press"]
    button: Button
    held: bool = False


Action = Simple | Hold | MoveAction | ThrowAction | PushDie | PlaceCube | HandCube | HandAction | PressButton


def carry_out(action: Action, table: VirtualTable, loop: Loop) -> None:
    luck, view = table.luck, loop.snapshot.view()
    match action:
        case Hold(checker=checker):
            table.change(lambda pieces: replace(pieces, held=checker))
        case MoveAction(checker=checker, to=to):
            table.change(lambda pieces: pieces.moved(checker, to))
        case ThrowAction(side=side, values=values):
            table.throw(side, values)
        case PushDie(index=index, spot=spot):
            table.change(lambda pieces: pieces.pushed(index, spot))
        case PlaceCube(spot=spot, face=face):
            table.change(lambda pieces: replace(pieces, cube_spot=spot, cube_face=face))
        case HandCube(do=do, side=side, face=face):
            table.change(lambda pieces: pieces.with_cube(face, side, offered=do == "double"))
        case HandAction(spot=hand):
            table.change(lambda pieces: replace(pieces, hand=hand))
        case Simple(do="lift-dice"):
            table.change(lambda pieces: replace(pieces, dice=()))
        case Simple(do="dim"):
            table.change(lambda pieces: replace(pieces, dim=not pieces.dim))
        case Simple(do="cock"):
            table.change(lambda pieces: replace(pieces, cocking=not pieces.cocking))
        case Simple(do="bump"):
            table.change(lambda pieces: pieces.bumped(luck))
        case Simple(do="other-set"):
            table.change(lambda pieces: replace(pieces, set_number=pieces.set_number + 1))
            # A table takes no other board for its own in mid-game, so a player would tell it of the change.
            table.await_frame()
            loop.submit(FindBoard(), Role.DIRECTOR)
        case Simple(do="sweep"):
            start = view.state.match.terms.start
            table.change(lambda pieces: replace(pieces.rearranged(start).with_cube(1, None), dice=()))
        case Simple(do="arrange"):
            table.change(lambda pieces: shortcuts.as_wanted(pieces, view))
        case Simple(do="play" | "misplay" as do):
            table.change(lambda pieces: shortcuts.played(pieces, view, luck, wrongly=do == "misplay"))
        case Simple(do="take-over"):
            table.take_over()
