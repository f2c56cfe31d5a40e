"""Dice come in pairs: seeks the partner of an odd one, and decides which findings are believed."""

import numpy as np

from vision.counting import Checkers
from vision.dice_and_cube import FAINTEST, Block, read_block
from vision.frame import Frame
from vision.geometry import Array
from vision.networks import Board
from vision.observation import CubeSighting, Die
from vision.straight import Straightener, peaks

EXPECTED = 0.3
"""The height on the map that is granted to a die's partner."""
SAME_SPOT, BESIDE = 0.6, 1.3
"""How far apart two findings of one die may be, and how far two dice that touch are, in their sides."""
A_PAIR, ODD_DIE = 1.5, 2.5
"""The log-odds against each pair of dice, and against one more that has no partner."""
PARTNER = 1.5
"""The log-odds that a die needs when it is found only as a partner."""
SIDE_FACE = 1.5
"""An odd die is taken for the side of one that it touches if it is this much weaker, in log-odds."""


def find_partner(
    frame: Frame, straight: Straightener, maps: Array, checkers: Checkers, blocks: list[Block]
) -> Block | None:
    """The map can show two that touch as one, or hardly show a die at all."""
    known = _distinct_dice(blocks)
    if len(known) % 2 == 0:
        return None
    ring = [(np.cos(turn), np.sin(turn), 0) for turn in np.arange(6) * np.pi / 3]
    beside = [np.multiply(ring, BESIDE * block.side) + np.array([block.x, block.y, 0]) for block in known]
    elsewhere = peaks(maps[Board.DIE], FAINTEST)[: len(known) + 3]
    spots = np.maximum(np.vstack([*beside, elsewhere]), (-np.inf, -np.inf, EXPECTED))
    found = [read_block(frame, straight, maps, checkers, spot, known[0].side) for spot in spots]
    partners = [
        each for each in found if each and each.odds > PARTNER and len(_distinct_dice([*blocks, each])) > len(known)
    ]
    return max(partners, key=lambda block: block.odds, default=None)


def believed(blocks: list[Block]) -> list[Block]:
    """Every finding of the cube, and the likeliest number of the dice."""
    dice = _distinct_dice(blocks)
    pairs, odd = np.divmod(np.arange(len(dice) + 1), 2)
    odds = np.cumsum([0, *(die.odds for die in dice)]) - A_PAIR * pairs - ODD_DIE * odd
    return [*dice[: odds.argmax()], *(block for block in _distinct(blocks) if isinstance(block.thing, CubeSighting))]


def _distinct(blocks: list[Block]) -> list[Block]:
    """The likeliest first. Of two findings in one spot the likelier stays."""
    kept: list[Block] = []
    for block in sorted(blocks, key=lambda block: -block.odds):
        if all(block.apart(other) > SAME_SPOT * max(block.side, other.side) for other in kept):
            kept.append(block)
    return kept


def _distinct_dice(blocks: list[Block]) -> list[Block]:
    dice = [block for block in _distinct(blocks) if isinstance(block.thing, Die)]
    if len(dice) % 2 and any(
        other.odds > dice[-1].odds + SIDE_FACE and dice[-1].apart(other) < BESIDE * other.side for other in dice
    ):
        dice.pop()
    return dice
