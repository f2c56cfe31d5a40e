"""One account of the present game: its turns, its cube, whose turn it is, and which dice are theirs."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from functools import lru_cache

from controller.match.conflicts import played_out
from controller.match.events import Breach, Void
from controller.match.state import Game
from controller.match.turns import Entry, Turn
from controller.referee.inference import costs
from controller.referee.inference.board import BoardEvidence, Misreads
from controller.referee.tracking.dice import DiceReading, Throw
from controller.rules import CubeFault, Roll, Side
from vision.observation import Count


@dataclass(frozen=True, slots=True)
class Charge:
    """A breach that an account lays at somebody's door. Nobody is accused until the rival accounts agree."""

    breach: Breach
    side: Side
    occasion: float
    """When the dice or the cube came to rest; for a misplay, how many turns the side had had."""
    cube_fault: CubeFault | None = None
    lead: float = field(default=math.inf, compare=False)
    """By how much it beats the nearest innocent account that is no longer followed."""


@dataclass(frozen=True, slots=True)
class OpenTurn:
    """The turn that is being played, or is about to be."""

    throws: tuple[Throw, ...] = ()
    """Its dice: where they landed, and wherever they were pushed or put since."""
    given: DiceReading | None = None
    """A roll that was entered, or is known from the record. It counts instead of the throws."""
    pressed: bool = False
    """The mover has pressed the turn button."""
    played_on: bool = False
    """It goes on after it was seen to end in a legal play."""
    early_throw: Throw | None = None
    early_double: float | None = None
    """The opponent's throw, and the time of their double, made before this turn was finished."""
    void: Void | None = None
    """Why the last throw does not count, if that is not to be seen from the dice."""
    illegal_board: tuple[Count, ...] | None = None
    """An illegal board that has been paid for."""

    @property
    def has_dice(self) -> bool:
        return bool(self.throws or self.given)

    @property
    def readings(self) -> tuple[DiceReading, ...]:
        return (self.given,) if self.given else tuple(throw.reading for throw in self.throws)

    @property
    def roll_costs(self) -> dict[Roll, float]:
        """The likeliest first."""
        return _roll_costs(self.readings)

    @property
    def roll(self) -> Roll | None:
        """What was seen, if both dice were."""
        return next(iter(self.roll_costs)) if any(reading.roll for reading in self.readings) else None


@lru_cache(64)
def _roll_costs(readings: tuple[DiceReading, ...]) -> dict[Roll, float]:
    """Readings of the same dice repeat each other's mistakes, so the one that objects most to a roll speaks for all."""
    if len(readings) < 2:
        return (readings[0] if readings else DiceReading()).costs
    least = [min(reading.costs.values()) for reading in readings]
    worst = {
        roll: max(reading.costs[roll] - best for reading, best in zip(readings, least, strict=True))
        for roll in readings[0].costs
    }
    shift = min(least) - min(worst.values())
    return {roll: cost + shift for roll, cost in sorted(worst.items(), key=lambda item: item[1])}


@dataclass(frozen=True, slots=True, eq=False)
class Hypothesis:
    cost: float
    game: Game
    turn: OpenTurn = OpenTurn()
    unseen_before: float = 0.0
    """The unseen time so far that this account has dealt with. Any more may hide something."""
    misreads: Misreads = ()
    unconfirmed: frozenset[tuple[int, int]] = frozenset()
    """The entries and slots where a play rests on a place that was hidden, or read otherwise, and is so still."""
    charges: tuple[Charge, ...] = ()
    last_board: BoardEvidence | None = None
    last_play_cost: float = 0.0
    """The board at the end of the last turn, and what that turn's play cost apart from its dice."""

    @property
    def movers(self) -> tuple[Side, ...]:
        """Who may be on roll: either side, until the opening roll has been played."""
        return (self.game.on_roll,) if self.game.on_roll else tuple(Side)

    @property
    def future(self) -> tuple[object, ...]:
        """Accounts that agree on this will pay alike for whatever comes."""
        game = self.game
        return game.start, game.position, game.on_roll, game.match.cube, game.doubled, game.outcome, self.turn

    def plus(self, cost: float) -> Hypothesis:
        return replace(self, cost=self.cost + cost)

    def with_turn(self, turn: OpenTurn, cost: float = 0.0) -> Hypothesis:
        return replace(self, cost=self.cost + cost, turn=turn)

    def with_entries(self, entries: tuple[Entry, ...], cost: float = 0.0) -> Hypothesis:
        """With these for the game's entries, and the result that they give."""
        game = replace(self.game, entries=entries, outcome=None)
        if outcome := played_out(game):
            game = replace(game, outcome=outcome)
        return replace(self, cost=self.cost + cost, game=game)

    def then(self, *entries: Entry, cost: float = 0.0) -> Hypothesis:
        return self.with_entries((*self.game.entries, *entries), cost)

    def charged(self, charge: Charge) -> Hypothesis:
        return replace(self, charges=(*(each for each in self.charges if each != charge), charge))

    def misplay(self, side: Side, lead: float = math.inf, index: int | None = None) -> Charge:
        """The charge of an illegal play by the side, in the open turn or in the entry with that index."""
        turns = sum(isinstance(entry, Turn) and entry.side is side for entry in self.game.entries[:index])
        return Charge(Breach.MISPLAY, side, turns, lead=lead)


def unseen_cost(usual: float, blind_s: float) -> float:
    """What an unseen throw or turn costs, which is less the longer the camera was blind."""
    share = min(max(blind_s, 0.0) / costs.SECONDS_A_TURN, 1.0)
    return usual + share * (costs.BLIND_TURN - usual)
