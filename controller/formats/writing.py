"""What the .mat and .sgf writers share: a game as the steps that a file can hold."""

from collections.abc import Iterator
from dataclasses import dataclass

from controller.formats.record import CubeTurn, GameRecord, Turn
from controller.rules import CubeAction, Match, Move, Play, Position, Roll, Side, find_play


@dataclass(frozen=True, slots=True)
class Step:
    """A turn that is written with its roll."""

    index: int
    """Among the game's actions."""
    side: Side
    roll: Roll | None
    """The roll, which is None only if the play is not known either."""
    moves: tuple[Move, ...] | None
    """The moves, or None if the play was illegal, was never made or is not known."""
    illegal_board: Position | None = None


@dataclass(frozen=True, slots=True)
class SetUp:
    """The board is put so, and `side` is the next to move."""

    side: Side
    position: Position


def steps(game: GameRecord) -> Iterator[tuple[Step | SetUp | CubeTurn, Match]]:
    """The game's steps, each with the cube as it stands afterwards. A closed-out turn with no throw leaves no trace."""
    position: Position | None = game.start
    match, first = game.match, game.actions[0] if game.actions else None
    # An illegal first play would be taken for a way to set the board up, unless that has been done.
    misopens = isinstance(first, Turn) and first.roll and first.after and not _legal_play(game.start, first)
    if game.start != match.terms.start or match.cube.owner or misopens:
        yield SetUp(first.side if first else Side.LIGHT, game.start), match
    for index, action in enumerate(game.actions):
        if isinstance(action, CubeTurn):
            match = match.after_cube(action.side, action.action)
            yield action, match
            continue
        side, before, position = action.side, position, action.after
        if position is None:
            yield Step(index, side, action.roll, action.hops), match
        elif action.roll is None:
            if position != before or not position.closed_out(side):
                yield SetUp(side.opponent, position), match
        elif before and (play := _legal_play(before, action)):
            yield Step(index, side, action.roll, play.moves), match
            if before.fault and index + 1 < len(game.actions):
                yield SetUp(side.opponent, position), match  # Other programs made that play on another board.
        else:
            yield Step(index, side, action.roll, None, position), match


def first_overruled(game: GameRecord) -> int:
    """Which of the game's `steps` begins the ending that its result overrules. With no such ending, their number.

    Other programs score a game by its last checker or its drop. So that ending is written where they do not read it,
    and they take the result for a resignation.
    """
    written = [step for step, _ in steps(game)]
    if not (game.result_ruled and written):
        return len(written)
    if not isinstance(written[-1], CubeTurn):
        return len(written) - 1
    doubles = (at for at, step in enumerate(written) if isinstance(step, CubeTurn) and step.action is CubeAction.DOUBLE)
    return max(doubles, default=len(written) - 1)


def _legal_play(before: Position, turn: Turn) -> Play | None:
    return find_play(before, turn.side, turn.roll, turn.after) if turn.roll and turn.after else None


def one_colour_a_point(position: Position, mover: Side) -> Position:
    """The board for other programs, none of which can hold a forgotten hit.

    The checkers of the side that moves next stay where they are, so that its play can be made. The opponent's on the
    same points are put on the bar.
    """
    own, opposing = position.of(mover), position.of(mover.opponent)
    kept = tuple(0 if facing else count for count, facing in zip(opposing[:-1], own[-2::-1], strict=True))
    return Position.seen_by(mover, own, (*kept, sum(opposing) - sum(kept)))


def one_line(text: str) -> str:
    """A name or a note without control characters, which would act in a terminal or a file, and with single spaces."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
