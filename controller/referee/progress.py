"""The turn in progress, for LEDs, display and page. Unlike the state, it is not kept."""

from dataclasses import dataclass
from enum import StrEnum

from controller.match.events import Void
from controller.rules import Fault, Position, Roll, Shift, Side, Stage
from vision.profile import Seating


class Phase(StrEnum):
    SET_UP = "set-up"
    """Waiting for a game's first position."""
    RESTORE = "restore"
    """The board differs from the record: after a resume, an undo or a ruling, or when checkers were knocked."""
    ROLL = "roll"
    """`side` is to roll or double. None is the opening roll."""
    MOVE = "move"
    ILLEGAL = "illegal"
    """`side` ended the turn with an illegal play, which can still be corrected."""
    DOUBLED = "doubled"
    """`side` is to take or drop."""
    OVER = "over"


@dataclass(frozen=True, slots=True)
class Progress:
    phase: Phase
    side: Side | None = None
    seating: Seating | None = None
    """During set-up, the one that fits best. None until a board is seen."""
    position: Position | None = None
    """What is wanted on the board; in MOVE and ILLEGAL, the position before the play."""
    board: Position | None = None
    """What is on the board, as well as can be told."""
    roll: Roll | None = None
    stage: Stage | None = None
    """In MOVE: what is played, the dice that remain and the moves that may follow."""
    lifted: int | None = None
    """The mover's own point from which a checker is in the hand."""
    fault: Fault | None = None
    """Why the board is illegal: in ILLEGAL, and in MOVE once it has stood for three seconds."""
    put_back: tuple[Shift, ...] = ()
    """How to turn `board` into `position`, in SET_UP, RESTORE and with a fault."""
    void: Void | None = None
    """In ROLL: why the last throw does not count."""
    hidden: bool = False
    """Points or dice that matter have been covered for a while, so nothing is announced until they can be seen."""
    dice_lying: bool = False
    """True if the roll that is being played lies on the board."""
