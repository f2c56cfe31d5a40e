"""A position as the page's controls hold it, which need not be one that a game can reach."""

from typing import Annotated, Self

from pydantic import Field

from controller.formats import FormatError, Situation
from controller.formats.errors import phrase
from controller.formats.situation import playable, possible
from controller.match.fields import MOST_POINTS, CheckedPosition, Face, Points
from controller.rules import Cube, Match, Roll, Score, Side, Terms
from controller.web.forms import Form

HIGHEST_CUBE_POWER = 15
"""An XGID allows no higher cube than two to this power."""


class Setting(Form):
    position: CheckedPosition
    turn: Side
    dice: tuple[Face, Face] | None
    doubled: bool
    cube_power: Annotated[int, Field(ge=0, le=HIGHEST_CUBE_POWER)]
    owner: Side | None
    length: Annotated[int, Field(ge=0, le=MOST_POINTS)]
    score: tuple[Points, Points]
    crawford: bool
    jacoby: bool
    beavers: bool

    @classmethod
    def of(cls, situation: Situation) -> Self:
        match = situation.match
        return cls(
            position=situation.position,
            turn=situation.turn,
            dice=(situation.roll.high, situation.roll.low) if situation.roll else None,
            doubled=situation.doubled,
            cube_power=match.cube.value.bit_length() - 1,
            owner=match.cube.owner,
            length=match.terms.length,
            score=match.score,
            crawford=match.crawford,
            jacoby=match.terms.jacoby,
            beavers=match.terms.beavers,
        )

    def situation(self) -> Situation:
        """The situation that is set. Raises FormatError, with a phrase, if there is nothing to decide in it."""
        terms = Terms(self.length) if self.length else Terms(jacoby=self.jacoby, beavers=self.beavers)
        match = Match(
            terms, Score(*self.score), Cube(2**self.cube_power, self.owner), self.crawford and not terms.money
        )
        if possible(self.position).winner:
            raise FormatError(phrase("a player has borne off all the checkers"))
        roll = Roll(*self.dice) if self.dice else None
        doubled = self.doubled and not (roll or match.double_fault(self.turn))
        return Situation(self.position, self.turn, roll, playable(match), doubled)
