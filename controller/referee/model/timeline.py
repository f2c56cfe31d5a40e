"""What an account says has happened: a chain of facts, shared with its rivals as far as they agree."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from controller.match.events import Breach
from controller.match.state import Game
from controller.match.turns import CubeCall, Doubt, Illegal, Inference, Outcome, Turn
from controller.rules import Cube, CubeFault, Match, Position, Side

GUESS_LASTS = 2
"""Each side plays once before a guessed position is borne out."""


@dataclass(frozen=True, slots=True)
class Began:
    """A game begins, or begins again."""

    position: Position
    first: Side | None = None
    cube: Cube | None = None
    """The cube as it lay, in a game that was under way when it was first seen."""
    doubt: Doubt | None = None
    """What the game's first entry inherits."""
    keeps_plays: bool = False
    """True if a wrong set-up was put right under the plays so far."""


@dataclass(frozen=True, slots=True)
class Tie:
    """The opening roll was tied, which may double the stake."""


@dataclass(frozen=True, slots=True)
class Jump:
    """Something happened that no other step describes, and play goes on from this position."""

    t: float
    position: Position
    side: Side
    blind: bool


@dataclass(frozen=True, slots=True)
class Charge:
    """A breach that an account lays at somebody's door. Nobody is accused until its rivals have fallen behind."""

    breach: Breach
    side: Side | None
    occasion: Hashable
    """Tells it from the side's other breaches of the kind."""
    position: Position | None = None
    cube_fault: CubeFault | None = None
    announced: bool = True
    """False for a misplay that the turn's own verdict reports."""
    provable: bool = True
    """False if it rests on what a camera cannot vouch for. It then stays a doubt, however far it leads."""


Fact = Began | Tie | Turn | CubeCall | Jump | Charge | Outcome


class Link:
    """One fact and all before it. Equal chains are the same object, so that accounts are compared by identity."""

    __slots__ = (
        "__weakref__",
        "_next",
        "claim",
        "depth",
        "fact",
        "game",
        "games",
        "guessed",
        "last",
        "match",
        "parent",
        "quiet",
        "shaken",
        "signs",
        "turns",
    )

    def __init__(self, games: tuple[Game, ...]) -> None:
        """A chain that begins with the record as it stands."""
        game = games[-1]
        self.games: tuple[Game, ...] | None = games
        """The record up to here. Only the first link of a chain has it."""
        self.parent: Link | None = None
        self.fact: Fact | None = None
        self.claim: Hashable = None
        """What a rival must also say, somewhere in its own chain, to agree with the fact."""
        self.depth = self.quiet = 0
        self.match: Match = game.match
        odd_start = game.begun and not (game.entries or game.first) and game.start != game.match.terms.start
        self.game = Began(game.start, game.first, doubt=Doubt.BOARD if odd_start else None)
        """How the present game began, or is to begin."""
        self.turns = sum(isinstance(entry, Turn) for entry in game.entries)
        self.last: Turn | None = game.last_turn
        self.guessed = GUESS_LASTS * any(
            set(entry.doubts) - {Doubt.DICE, Doubt.CUBE} for entry in game.entries[-GUESS_LASTS:]
        )
        """For how many more turns the position rests on a guess that no rival account stands for."""
        self.shaken = False
        """True if the game has gone on from a position that may have been wrong."""
        self.signs = frozenset[str]()
        """What else bears on how likely the fact is to be right."""
        self._next: WeakValueDictionary[Hashable, Link] | None = None

    def then(self, fact: Fact) -> Link:
        claim = claim_of(fact, self.quiet)
        key: Hashable = fact if isinstance(fact, Charge | Began | Outcome) else claim
        if isinstance(fact, Turn | CubeCall):
            key = (
                claim,
                fact.doubts,
                fact.by_hand,
                isinstance(fact, Turn) and (fact.attempt, Inference.DICE in fact.inferred),
            )
        if self._next is None:
            self._next = WeakValueDictionary()
        if (link := self._next.get(key)) is None:
            link = self._next[key] = Link.__new__(Link)
            link._follow(self, fact, claim)
        return link

    def _follow(self, parent: Link, fact: Fact, claim: Hashable) -> None:
        self.parent, self.fact, self.claim, self.depth = parent, fact, claim, parent.depth + 1
        self.games = self._next = None
        self.match, self.game, self.turns, self.last = parent.match, parent.game, parent.turns, parent.last
        self.quiet, self.guessed = parent.quiet, parent.guessed
        self.signs = frozenset()
        self.shaken = _shakes(fact, parent.fact) or (parent.shaken and not isinstance(fact, Began))
        match fact:
            case Turn():
                self.turns, self.last = self.turns + 1, fact
                self.guessed = GUESS_LASTS if Doubt.MISSED in fact.doubts else max(self.guessed - 1, 0)
                self.quiet = self.quiet + 1 if fact.after == fact.before else 0
            case CubeCall():
                self.match, self.quiet = self.match.after_cube(fact.side, fact.action), self.quiet + 1
            case Began():
                self.game, self.match = fact, replace(self.match, cube=fact.cube or self.match.cube)
                self.turns, self.last, self.quiet = self.turns * fact.keeps_plays, None, 0
                self.guessed = GUESS_LASTS * (fact.doubt is Doubt.BOARD)
            case Tie():
                self.match = self.match.after_tied_opening()
            case Jump():
                self.turns, self.last, self.quiet, self.guessed = self.turns + 1, None, 0, GUESS_LASTS
            case Outcome():
                self.match = self.match.after_game(fact.winner, fact.points)
                self.game, self.turns, self.last, self.quiet = Began(self.match.terms.start), 0, None, 0

    def chain(self) -> Iterator[Link]:
        """This link and those before it, the latest first, without the one that holds the record."""
        link = self
        while link.parent:
            yield link
            link = link.parent


def _shakes(fact: Fact, before: Fact | None) -> bool:
    """True if the position that the fact leads to was not both seen and borne out by the dice."""
    if isinstance(fact, Turn):
        unproved = fact.illegal is Illegal.STOOD and isinstance(before, Charge) and not before.provable
        return unproved or (Inference.CHECKERS in fact.inferred and bool(fact.doubts or fact.inferred[1:]))
    return isinstance(fact, Jump) or (isinstance(fact, Began) and fact.doubt is Doubt.BOARD)


def claim_of(fact: Fact, quiet: int = 0) -> Hashable:
    """`quiet` counts the entries since a checker last moved, so that a rival with more or fewer of them disagrees."""
    match fact:
        case Turn():
            return fact.side, fact.roll, fact.after, quiet
        case CubeCall():
            return fact.side, fact.action
        case Charge():
            return fact.breach, fact.side, fact.occasion
        case Outcome():
            return fact.winner, fact.points, fact.ending
        case Jump():
            return fact.position, fact.side
        case Began():
            return fact.position
    return fact


def parting(one: Link, other: Link) -> tuple[list[Link], list[Link], Link | None]:
    """The links of each chain since they parted, the latest first, and the last link that they share."""
    ones, others = [], []
    while one is not other:
        if one.parent and (one.depth >= other.depth or not other.parent):
            ones.append(one)
            one = one.parent
        elif other.parent:
            others.append(other)
            other = other.parent
        else:
            return ones, others, None
    return ones, others, one


def disputed(mine: Link, theirs: list[Link]) -> Doubt:
    """What it is about a fact that a rival, with these links, tells otherwise."""
    fact = mine.fact
    if isinstance(fact, Outcome):
        return Doubt.CUBE if any(isinstance(link.fact, CubeCall) for link in theirs) else Doubt.BOARD
    if not isinstance(fact, Turn):
        return Doubt.LEGALITY if isinstance(fact, Charge) else Doubt.CUBE
    if fact.illegal:
        return Doubt.LEGALITY
    for other in (link.fact for link in theirs if isinstance(link.fact, Turn) and link.fact.side is fact.side):
        if other.after == fact.after and other.roll != fact.roll:
            return Doubt.DICE
    return Doubt.BOARD
