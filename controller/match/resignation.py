"""Who won a game that was never finished, to judge by the last position."""

import math

from controller.match.state import Game
from controller.match.turns import Outcome
from controller.rules import BAR, OFF, Ending, Position, Side, Win, win_kind

PIPS_PER_ROLL = 49 / 6
CHECKERS_PER_ROLL = 7 / 3
"""The means of a roll: one in six is a double."""
WASTED_PIPS = 7
"""The pips that a bear-off wastes on average."""


def conceded(game: Game) -> Outcome:
    """Nobody resigns a game that they are likely to win, or a gammon that they are likely to save."""
    position, on_roll = game.position, game.on_roll or Side.LIGHT
    need = {side: _rolls_to_win(position, side) - 0.5 * (side is on_roll) for side in Side}
    winner = min(Side, key=need.__getitem__)
    loser, win = winner.opponent, Win.SINGLE
    if (
        position.at(loser, OFF) == 0
        and _rolls_to_pass(position, loser, 6, extra=1) - 0.5 * (loser is on_roll) > need[winner]
    ):
        trapped = _rolls_to_pass(position, loser, 18) - 0.5 * (loser is on_roll) > need[winner]
        win = win_kind(position, winner) if trapped else Win.GAMMON
    return Outcome(winner, game.match.points(win), Ending.RESIGNATION, unsure=True)


def _rolls_to_win(position: Position, side: Side) -> float:
    return max((position.pips(side) + WASTED_PIPS) / PIPS_PER_ROLL, sum(position.of(side)) / CHECKERS_PER_ROLL)


def _rolls_to_pass(position: Position, side: Side, point: int, extra: int = 0) -> float:
    """The rolls needed to bring every checker to the point or beyond, and then make `extra` moves."""
    behind = [(start - point, position.at(side, start)) for start in range(point + 1, BAR + 1)]
    pips = sum(distance * count for distance, count in behind)
    moves = sum(math.ceil(distance / 6) * count for distance, count in behind)
    return max(pips / PIPS_PER_ROLL, moves / CHECKERS_PER_ROLL) + extra / CHECKERS_PER_ROLL
