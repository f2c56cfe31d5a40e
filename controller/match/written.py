"""Turns that a match file gives after the board has been lost. They wait as written until a person supplies it."""

from collections.abc import Iterable
from dataclasses import replace

from controller.match.state import Game
from controller.match.turns import Doubt, Entry, Turn
from controller.rules import Position, judge_hops, legal_plays


def placed_after(so_far: Game, turn: Turn) -> Turn:
    """The turn on the board that `so_far` leaves, if that is known and its written play is legal there."""
    board = so_far.position
    if so_far.position_known and (after := _reached(board, turn)):
        return replace(turn, before=board, after=after, written=turn.written or (), doubts=())
    doubt = Doubt.PLAY if so_far.position_known else Doubt.POSITION
    return replace(turn, before=board, after=board, doubts=(doubt,))


def following(position: Position, entries: Iterable[Entry]) -> tuple[int, bool]:
    """How many written plays in a row can be made from a position, and whether that is all that are given."""
    count = 0
    for turn in (entry for entry in entries if isinstance(entry, Turn)):
        if turn.written is None:
            break
        if not (after := _reached(position, turn)):
            return count, False
        count, position = count + 1, after
    return count, True


def _reached(before: Position, turn: Turn) -> Position | None:
    if turn.roll is None:
        return before if before.closed_out(turn.side) else None
    if not turn.written:
        return None if legal_plays(before, turn.side, turn.roll) else before
    after, fault = judge_hops(before, turn.side, turn.roll, turn.written)
    return None if fault else after
