"""The dice and the cube that lie on the board, each read once and remembered until its spot changes."""

import numpy as np

from vision.counting import Checkers
from vision.dice_and_cube import ODD_DIE, Block, candidates, find_partner, read_block, sort_out
from vision.frame import Frame
from vision.geometry import Array, grown
from vision.networks import STRIDE
from vision.observation import CubeSighting, Die
from vision.straight import Straightener, cell_at

PLAIN_PEAK = 0.45
"""The height on the map of dice from which a spot that proved to be nothing is looked at again."""
PLAIN_ODDS = 4.0
"""The log-odds from which a die is never learned as part of the board."""


class DiceMemory:
    def __init__(self) -> None:
        self._spots: dict[tuple[int, int], Block | None] = {}
        """What was read at each candidate's cell. None stands for a spot that proved to be nothing."""
        self._believed: dict[tuple[int, int], Block] = {}

    def update(
        self, frame: Frame, straight: Straightener, maps: Array, checkers: Checkers, fresh: Array, changed: Array
    ) -> None:
        """Takes the `fresh` cells from the maps. Faces are read only where the picture or the map shows news."""
        known = {cell: block for cell, block in self._spots.items() if not changed[cell]}
        self._spots = {cell: block for cell, block in self._spots.items() if not fresh[cell]}
        looked = False
        for spot in candidates(maps):
            cell = cell_at(*spot[:2])
            if fresh[cell] and cell in known and (known[cell] or spot[2] < PLAIN_PEAK):
                self._spots[cell] = known[cell]
            elif fresh[cell]:
                self._spots[cell] = read_block(frame, straight, maps, checkers, spot)
                looked = True
        # A die that was found only as a partner is on no map, and must be found that way again.
        if looked or any(block and cell not in self._spots for cell, block in known.items()):
            blocks = [block for block in self._spots.values() if block]
            partner = find_partner(frame, straight, maps, checkers, blocks)
            if partner and grown(fresh, 3)[cell := cell_at(partner.x, partner.y)]:
                self._spots[cell] = partner
        self._believed = _without_weak_odd_die({cell: block for cell, block in self._spots.items() if block})

    def in_view(self, unseen: Array) -> tuple[tuple[Die, ...], CubeSighting | None]:
        return sort_out([block for cell, block in self._believed.items() if not unseen[cell]])

    def plainly_taken(self, shape: tuple[int, ...]) -> Array:
        """The cells of the cube, which may lie still for a whole game, and of each die that is beyond doubt."""
        taken = np.zeros(shape, bool)
        for (row, column), block in self._believed.items():
            if block.odds > PLAIN_ODDS or isinstance(block.thing, CubeSighting):
                reach = round(block.side / STRIDE)
                taken[max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1] = True
        return taken


def _without_weak_odd_die(blocks: dict[tuple[int, int], Block]) -> dict[tuple[int, int], Block]:
    """Dice come in pairs, so an odd number is a reason to doubt the weakest."""
    dice = sort_out(list(blocks.values()))[0]
    if len(dice) % 2 == 0:
        return blocks
    weakest = min((block for block in blocks.values() if block.thing in dice), key=lambda block: block.odds)
    return {cell: block for cell, block in blocks.items() if block is not weakest or block.odds >= ODD_DIE}
