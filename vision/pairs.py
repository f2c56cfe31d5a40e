"""Dice come in pairs, which helps to decide which findings are believed."""

from collections.abc import Iterable

import numpy as np

from vision.dice_and_cube import Block
from vision.observation import CubeSighting, Die

SAME_SPOT, BESIDE = 0.6, 1.3
"""How far apart two findings of one die may be, and how far two dice that touch are, in their sides."""
A_PAIR, ODD_DIE = 1.5, 2.5
"""The log-odds against each pair of dice, and against one more that has no partner."""
SIDE_FACE = 1.5
"""An odd die is taken for the side of one that it touches if it is this much weaker, in log-odds."""


def believed(blocks: Iterable[Block]) -> list[Block]:
    """The likeliest number of the dice, and every finding of the cube."""
    distinct = _distinct(blocks)
    dice = [block for block in distinct if isinstance(block.thing, Die)]
    if len(dice) % 2 and any(
        other.odds > dice[-1].odds + SIDE_FACE and dice[-1].apart(other) < BESIDE * other.side for other in dice
    ):
        dice.pop()
    pairs, odd = np.divmod(np.arange(len(dice) + 1), 2)
    odds = np.cumsum([0, *(die.odds for die in dice)]) - A_PAIR * pairs - ODD_DIE * odd
    return [*dice[: odds.argmax()], *(block for block in distinct if isinstance(block.thing, CubeSighting))]


def _distinct(blocks: Iterable[Block]) -> list[Block]:
    """The likeliest first. Of two findings in one spot the likelier stays."""
    kept: list[Block] = []
    for block in sorted(blocks, key=lambda block: -block.odds):
        if all(block.apart(other) > SAME_SPOT * max(block.side, other.side) for other in kept):
            kept.append(block)
    return kept
