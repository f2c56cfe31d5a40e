"""One account of the match: the state that the table is in, how it got there, and what that has cost."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum, StrEnum
from types import MappingProxyType
from typing import NamedTuple

from controller.match.turns import CubeCall, Doubt, Turn
from controller.referee.model.chances import Answer
from controller.referee.model.timeline import Charge, Fact, Link
from controller.referee.stills.dice import LyingDie
from controller.rules import BAR, Counts, Cube, Position, Roll, Side
from vision.observation import FULL_ROW
from vision.profile import Seating


class Stage(Enum):
    BETWEEN_GAMES = "between games"
    TO_ROLL = "to roll"
    PLAYING = "playing"
    DOUBLED = "doubled"


KINDS: dict[type, str] = {Turn: "turn", CubeCall: "cube action"}
"""The sign that every entry has. All others are signs of trouble."""


class Past(StrEnum):
    """What is known of a misreading. It tells a passing one from a slip, and a slip from a flaw of the place."""

    FRESH = "fresh"
    """It began at a place that no play had changed, and may be a checker on the move."""
    OLD = "old"
    """The misreading began where no play had changed anything, a turn ago or before the game."""
    PLAYED = "played"
    """It began when a play changed the place."""
    FLAW = "flaw"
    """The misreading has outlasted a play that changed the place."""


class Misreading(NamedTuple):
    """A place of one colour that reads wrongly."""

    slot: int
    """Its index in the colour's `Row`."""
    error: int
    """The checkers that are read there and are not there. Negative if some are missed."""
    true: int
    """The checkers that were there when it was last paid for."""
    past: Past


Misreadings = tuple[Misreading, ...]


class Ended(Enum):
    """How the mover has declared the turn over, if at all, and what came of that."""

    NO = "no"
    PRESSED = "pressed"
    """The turn button was pressed, and the board has not been seen since."""
    LIFTED = "lifted"
    """The dice were lifted from a play that may still be finished in the same breath."""
    WHOLE = "whole"
    """It ended on a legal play, and would go on only if the dice were merely out of sight."""
    GOES_ON = "goes on"
    WRONG = "wrong"
    """It ended on an illegal play, which can still be corrected."""


class Playing(NamedTuple):
    """A turn that has begun. Its roll and its play are chosen only when it is judged."""

    dice: tuple[LyingDie, ...] = ()
    """The best view of its dice. Empty if they were not seen."""
    lying: tuple[LyingDie, ...] = ()
    """The turn's dice, where they were last put."""
    thrown: tuple[LyingDie, ...] = ()
    """The turn's dice, where they landed."""
    roll: Roll | None = None
    """The roll, once a person has given it or the account has staked something on it."""
    by_hand: bool = False
    unseen: bool = False
    """True if it began with no dice in sight."""
    ended: Ended = Ended.NO
    attempt: Charge | None = None
    """An illegal play that was made in it."""
    judged: Counts = ()
    """How the mover's checkers read when a pause was last paid for."""
    made: bool = False
    """True if a whole legal play has stood on the board, and has not been taken back."""

    @property
    def known(self) -> bool:
        """True if its roll was given, or both dice were seen."""
        return self.roll is not None or len(self.dice) == 2

    @classmethod
    def of(cls, dice: tuple[LyingDie, ...]) -> Playing:
        """The turn that these dice begin."""
        return cls(dice, dice, dice)


class Ahead(NamedTuple):
    """The opponent's throw or double, made before the turn in hand could be closed."""

    throw: Playing | None
    """The opponent's throw, or None for a double."""
    early: bool = False
    """True if the play was plainly unfinished."""
    hidden: bool = False
    """True if only its end could not be seen, so that the opponent may be playing on."""


class State(NamedTuple):
    """All that the future depends on. Accounts in the same state are merged."""

    stage: Stage
    position: Position
    """The position before the turn in hand."""
    side: Side | None
    """Whose turn it is, also while their double awaits an answer. None before the opening roll."""
    cube: Cube
    seating: Seating | None
    misread: tuple[Misreadings, Misreadings] = ((), ())
    """Light's and dark's."""
    turn: Playing | None = None
    """The turn in hand, or outside PLAYING a roll that is waiting to be played."""
    ahead: Ahead | None = None
    undeclared: bool = False
    """True if the last play is taken for over, though nobody has done anything since to say so."""
    adrift: bool = False
    """True while the checkers are handled outside play: swept, set up, knocked or put back."""
    throws: int = 0
    """How many throws there have been while adrift, up to a few."""
    unwatched: bool = False
    """True if the board may have come to where it is while nobody was looking."""
    undone: bool = False
    """True while checkers are to be put back because a person took their play back."""
    what_if: int = 0
    """One more than the turns that have been tried since a double was dropped. They go on no record."""

    @property
    def thrown_at(self) -> float:
        """When the dice of the turn in hand landed. It is before everything if they were not seen."""
        return self.turn.thrown[0].since if self.turn and self.turn.thrown else -math.inf

    def misread_of(self, side: Side) -> Misreadings:
        return self.misread[side is Side.DARK]

    def misreading(self, side: Side, misread: Misreadings) -> State:
        if misread == self.misread_of(side):
            return self
        return self._replace(misread=(self.misread[0], misread) if side is Side.DARK else (misread, self.misread[1]))

    def forgetting(self, *sides: Side) -> State:
        """The state without those sides' fresh misreadings, which may have been checkers moving."""
        light, dark = (
            tuple(each for each in self.misread_of(side) if each.past is not Past.FRESH or side not in sides)
            for side in Side
        )
        return self._replace(misread=(light, dark))

    def is_free(self, side: Side) -> bool:
        """True if the side's checkers may be anywhere, because its player is in the middle of a turn."""
        if side is self.side:
            return self.stage is Stage.PLAYING
        return self.ahead is not None and self.ahead.throw is not None and self.ahead.hidden

    def with_counts(self, side: Side, counts: Counts) -> Position:
        return Position.seen_by(side, counts, self.position.of(side.opponent))


class Trace:
    """The answers that an account has given, the latest first. The table's customs are learned from them."""

    __slots__ = ("answers", "before", "still")

    def __init__(
        self, before: Trace | None, still: int, answers: Iterable[Answer] | Callable[[], Iterable[Answer]]
    ) -> None:
        self.before, self.still, self.answers = before, still, answers


Leads = Mapping[Link, tuple[float, Doubt]]


class Account(NamedTuple):
    cost: float
    state: State
    link: Link
    leads: Leads = MappingProxyType({})
    """For each fact that a rival disputed before it was merged into this account: by how much it lost, and why."""
    trace: Trace | None = None
    handled: int = 0
    """How often a place has changed in the colour that is being played."""
    owed: float = 0.0
    """What the changes since the last play will cost, should they turn out to be no play."""
    refund: float = 0.0
    """What is given back for the changes while adrift, should they turn out to have put the checkers back."""
    last_dice: tuple[Side | None, tuple[LyingDie, ...]] = (None, ())
    """The player of the last turn, and its dice if they were seen."""
    unseen: frozenset[Side] = frozenset()
    """The players whose last throw was not seen. A far half can hide only one player's."""
    blots_unpaid: bool = False
    """True if the last still was in the turn in hand, and so excused the blots that were gone."""

    def told(self, *facts: Fact) -> Account:
        """The account with more facts, unless the players are only trying what might have been."""
        if self.state.what_if:
            return self
        link = self.link
        for fact in facts:
            link = link.then(fact)
            link.signs = link.signs or frozenset(_signs(self.state, link))
        return self._replace(link=link)

    def but(self, **changes: object) -> Account:
        """The account with changes to its state."""
        return Account(self.cost, self.state._replace(**changes), *self[2:])  # type: ignore[arg-type]


def _signs(state: State, link: Link) -> Iterator[str]:
    """A position that is wrong shows as lasting misreadings, and is likelier where less is seen."""
    yield KINDS.get(type(link.fact), KINDS[Turn])
    if isinstance(link.fact, Turn) and state.turn and len(state.turn.dice) < 2 and not state.turn.by_hand:
        yield "one die" if state.turn.dice else "no dice"
    if link.shaken:
        yield "shaken, and misread" if any(state.misread) else "shaken"
    if sum(map(len, state.misread)) > 2:
        yield "several misreadings"
    if link.parent and link.parent.guessed:
        yield "after a guess"
    for misread in state.misread:
        plain = [each for each in misread if each.true <= FULL_ROW and each.slot != BAR - 1]
        if any(each.past is Past.FRESH for each in plain):
            yield "fresh misreading"
        if any(each.true > FULL_ROW for each in misread):
            yield "misread pile"
        if any(one.error * other.error < 0 for one in plain for other in plain):
            yield "a checker astray"
