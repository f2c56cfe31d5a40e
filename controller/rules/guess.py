"""The likeliest moves behind two positions that no legal play joins."""

from itertools import permutations

from controller.rules.dice import Roll
from controller.rules.plays import Move
from controller.rules.position import BAR, OFF, Position, Side
from controller.rules.restoring import changes

MOST_PAIRED = 5
"""Checkers for which every pairing of starts and ends is weighed. More than that is no play, but an upset board."""


def reaches(roll: Roll) -> tuple[int, ...]:
    """The distances that one checker can go with the roll."""
    if roll.is_double:
        return tuple(roll.high * times for times in range(1, 5))
    return (roll.low, roll.high, roll.low + roll.high)


def miscount(move: Move, roll: Roll) -> int:
    """By how many pips the move misses the nearest distance that the roll allows, in either direction."""
    distance = abs(move.start - move.end)
    if move.end == OFF:
        return max(0, distance - max(reaches(roll)))
    return min(abs(distance - reach) for reach in reaches(roll))


def guess_moves(before: Position, side: Side, roll: Roll, after: Position) -> tuple[Move, ...]:
    """One move for each of the side's checkers that changed place, as close to the dice as they can be."""
    starts, ends = changes(before, after, side)

    def oddness(pairing: tuple[int, ...]) -> tuple[int, ...]:
        moves = [Move(start, end) for start, end in zip(starts, pairing, strict=True)]
        misses = [miscount(move, roll) for move in moves]
        distances = [move.start - move.end for move in moves if move.end != OFF]
        reused = 0 if roll.is_double else sum(distances.count(die) > 1 for die in roll.dice)
        return sum(move.end > move.start for move in moves), sum(map(bool, misses)) + reused, reused, sum(misses)

    best = min(permutations(ends), key=oddness) if len(ends) <= MOST_PAIRED else ends
    hits = {BAR - point for point in changes(before, after, side.opponent)[0] if OFF < point < BAR}
    moves = []
    for start, end in zip(starts, best, strict=True):
        moves.append(Move(start, end, end in hits))
        hits.discard(end)
    return tuple(moves)
