"""The illegal plays that people make."""

from collections.abc import Callable
from random import Random

from controller.referee.steps.fitting_plays import far_from_home
from controller.rules import BAR, OFF, Move, Play, Position, Roll, Side, find_play, moved

TRIES = 20
Moves = list[Move]


def _miscounted(moves: Moves, roll: Roll, luck: Random) -> Moves:
    last = moves[-1]
    return [*moves[:-1], Move(last.start, max(last.end + luck.choice((-1, 1)), OFF))]


def _die_misread(moves: Moves, roll: Roll, luck: Random) -> Moves:
    last = moves[-1]
    return [*moves[:-1], Move(last.start, max(last.start - luck.randint(1, 6), OFF))]


def _one_die_short(moves: Moves, roll: Roll, luck: Random) -> Moves:
    return moves[:-1]


def _one_move_more(moves: Moves, roll: Roll, luck: Random) -> Moves:
    start = luck.randint(1, BAR - 1)
    return [*moves, Move(start, max(start - luck.choice(roll.dice), OFF))]


def _any_checker(moves: Moves, roll: Roll, luck: Random) -> Moves:
    """The right distance, whatever is in the way, on the bar or not yet home."""
    start = luck.randint(1, BAR - 1)
    return [*moves[:-1], Move(start, max(start - (moves[-1].start - moves[-1].end), OFF))]


def _backwards(moves: Moves, roll: Roll, luck: Random) -> Moves:
    last = moves[-1]
    return [*moves[:-1], Move(last.start, min(2 * last.start - last.end, BAR - 1))]


def _hit_forgotten(moves: Moves, roll: Roll, luck: Random) -> Moves:
    return [move._replace(hit=False) for move in moves]


KINDS: dict[Callable[[Moves, Roll, Random], Moves], int] = {
    _miscounted: 6,
    _die_misread: 3,
    _one_die_short: 2,
    _one_move_more: 3,
    _any_checker: 6,
    _backwards: 1,
    _hit_forgotten: 2,
}
"""The kinds of mistake, with their weights. Most tries of the kinds that pick any checker come to nothing."""


def misplayed(before: Position, side: Side, roll: Roll, play: Play, luck: Random) -> Position | None:
    """An illegal position that is one slip away from the play, if one is found. It never ends the game."""
    for kind in luck.choices(list(KINDS), list(KINDS.values()), k=TRIES):
        moves = kind(list(play.moves), roll, luck)
        try:
            after = moved(before, side, moves)
            if kind is not _hit_forgotten and moves and OFF < moves[-1].end < BAR:
                on_blot = after.at(side.opponent, BAR - moves[-1].end) == 1
                after = moved(before, side, [*moves[:-1], moves[-1]._replace(hit=moves[-1].hit or on_blot)])
        except ValueError:
            continue
        absurd = after.at(side, OFF) > before.at(side, OFF) and far_from_home(after.of(side))
        if after != before and not (after.winner or absurd) and not find_play(before, side, roll, after):
            return after
    return None
