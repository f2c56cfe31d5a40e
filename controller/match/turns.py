"""What the record holds about one turn, and how a game ended."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum

from controller.rules import (
    CubeAction,
    Ending,
    Fault,
    Move,
    Position,
    Roll,
    Side,
    diagnose,
    find_play,
    is_legal,
    notation,
)


class Illegal(StrEnum):
    """What became of an illegal play."""

    OPEN = "open"
    """The play can still be corrected: the opponent has neither rolled nor doubled."""
    CORRECTED = "corrected"
    STOOD = "stood"


class Doubt(StrEnum):
    """Why a person should look."""

    DICE = "dice"
    """The dice were hard to read or not seen, and the play does not settle them."""
    BOARD = "board"
    """Another position fits what was seen nearly as well."""
    LEGALITY = "legality"
    """An illegal play and a misread legal one both fit."""
    MISSED = "missed"
    """The turn was not seen, and is worked out from the positions around it."""
    CUBE = "cube"
    MISFIT = "misfit"
    """An edit has left the entry no longer following from what comes before it."""
    PLAY = "play"
    """A match file does not give the play, or gives one that cannot be made."""
    POSITION = "position"
    """An earlier play is missing from the match file, so the board on which this one was made is not known."""


class Inference(StrEnum):
    """What the rules supplied because it could not be seen."""

    DICE = "dice"
    CHECKERS = "checkers"
    """Some checkers were under a hand, or piled on others."""
    TURN = "turn"
    """Nothing of the turn was seen."""


@dataclass(frozen=True, slots=True)
class Turn:
    """A roll and its play."""

    t: float
    """The time at which the turn ended."""
    side: Side
    roll: Roll | None
    """The roll, or None for a closed-out player who did not throw."""
    before: Position
    after: Position
    illegal: Illegal | None = None
    attempt: Position | None = None
    """The illegal position, whatever became of it."""
    doubts: tuple[Doubt, ...] = ()
    inferred: tuple[Inference, ...] = ()
    seen_roll: Roll | None = None
    """What doubtful dice looked like, when the play fits another roll."""
    by_hand: bool = False
    """True if a person entered or confirmed the turn."""
    pictures: tuple[float, ...] = ()
    """The times of the events whose pictures show it, the throw first."""
    original: Turn | None = None
    """The turn as it was first recorded, while edits have it begin from another position."""
    written: tuple[Move, ...] | None = None
    """The play as a match file gives it, where the file itself does not lead to the board for it."""

    @property
    def unsure(self) -> bool:
        return bool(self.doubts)

    @property
    def placed(self) -> bool:
        """True if the board after the turn is known. Otherwise `before` and `after` are the last known board."""
        return Doubt.PLAY not in self.doubts and Doubt.POSITION not in self.doubts

    @property
    def legal(self) -> bool:
        """True if the roll allows the play that finally stood. With no roll, nothing may move."""
        if not self.placed:
            return False
        if self.roll is None:
            return self.after == self.before
        return is_legal(self.before, self.side, self.roll, self.after)

    @property
    def seen(self) -> bool:
        """True if the camera watched it as one turn. Otherwise it was guessed or typed, to lead across a gap."""
        if self.original:
            return self.original.seen
        guessed = Doubt.MISSED in self.doubts or Inference.TURN in self.inferred
        typed = self.by_hand and not self.pictures
        return not (guessed or typed) and (self.illegal is not None or self.legal)

    def judged(self) -> Turn:
        """The turn with the verdict that the rules give it. One whose roll or board is not known is never illegal."""
        if self.roll and self.placed and not self.legal:
            illegal = Illegal.OPEN if self.illegal is Illegal.OPEN else Illegal.STOOD
            return replace(self, illegal=illegal, attempt=self.after)
        if self.illegal is Illegal.CORRECTED and self.attempt and not replace(self, after=self.attempt).legal:
            return self
        return replace(self, illegal=None, attempt=None) if self.illegal or self.attempt else self

    @property
    def fault(self) -> Fault | None:
        """What was wrong with the attempt."""
        if self.attempt is None or self.roll is None:
            return None
        return diagnose(self.before, self.side, self.roll, self.attempt)

    @property
    def play(self) -> str:
        """The play that finally stood, as players write it. Empty for a dance."""
        return notation(self.moves)

    @property
    def moves(self) -> tuple[Move, ...]:
        """The moves of the play that finally stood. A turn that an edit has left impossible keeps its old moves."""
        if self.roll is None or not self.placed:
            return self.written or ()
        if self.original and Doubt.MISFIT in self.doubts and not self.legal:
            return self.original.moves
        found = find_play(self.before, self.side, self.roll, self.after)
        found_or_fault = found or diagnose(self.before, self.side, self.roll, self.after)
        return found_or_fault.moves if found_or_fault else ()


@dataclass(frozen=True, slots=True)
class CubeCall:
    """A double, or the answer to one."""

    t: float
    side: Side
    action: CubeAction
    doubts: tuple[Doubt, ...] = ()
    inferred: tuple[Inference, ...] = ()
    by_hand: bool = False
    pictures: tuple[float, ...] = ()

    @property
    def unsure(self) -> bool:
        return bool(self.doubts)


Entry = Turn | CubeCall


@dataclass(frozen=True, slots=True)
class Outcome:
    winner: Side
    points: int
    ending: Ending
    unsure: bool = False
    """Inferred from a board that was swept."""
    unplayed: Roll | None = None
    """The roll that a match file gives last, thrown before a resignation and never played."""
