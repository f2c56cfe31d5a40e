"""The dice and the cube that lie on the board, each read once and remembered until its spot changes."""

import numpy as np

from vision.counting import Checkers
from vision.dice_and_cube import Block, candidates, read_block
from vision.frame import Frame
from vision.geometry import Array
from vision.networks import STRIDE
from vision.observation import CubeSighting, Die
from vision.pairs import believed
from vision.straight import Straightener, cell_at

PLAIN_PEAK = 0.45
"""The height on the map of dice from which a spot that proved to be nothing is looked at again."""
PLAIN_ODDS = 4.0
"""The log-odds from which a die is never learned as part of the board."""


class DiceMemory:
    def __init__(self) -> None:
        self._spots: dict[tuple[int, int], Block | None] = {}
        """What was read at each candidate's cell. None stands for a spot that proved to be nothing."""
        self._believed: list[Block] = []

    def update(
        self, frame: Frame, straight: Straightener, maps: Array, checkers: Checkers, fresh: Array, changed: Array
    ) -> None:
        """Takes the `fresh` cells from the maps. Faces are read only where the picture or the map shows news."""
        known = {cell: block for cell, block in self._spots.items() if not changed[cell]}
        self._spots = {cell: block for cell, block in self._spots.items() if not fresh[cell]}
        for spot in candidates(maps):
            cell = cell_at(*spot[:2])
            if fresh[cell] and cell in known and (known[cell] or spot[2] < PLAIN_PEAK):
                self._spots[cell] = known[cell]
            elif fresh[cell]:
                self._spots[cell] = read_block(frame, straight, maps, checkers, spot)
        self._believed = believed(filter(None, self._spots.values()))

    def in_view(self, unseen: Array) -> tuple[tuple[Die, ...], CubeSighting | None]:
        """The dice from left to right, and the likeliest cube."""
        things = [block.thing for block in self._believed if not unseen[cell_at(block.x, block.y)]]
        dice = sorted((thing for thing in things if isinstance(thing, Die)), key=lambda die: die.x)
        return tuple(dice), next((thing for thing in things if isinstance(thing, CubeSighting)), None)

    def plainly_taken(self, shape: tuple[int, ...]) -> Array:
        """The cells of the cube, which may lie still for a whole game, and of each die that is beyond doubt."""
        taken = np.zeros(shape, bool)
        for block in self._believed:
            if block.odds > PLAIN_ODDS or isinstance(block.thing, CubeSighting):
                (row, column), reach = cell_at(block.x, block.y), round(block.side / STRIDE)
                taken[max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1] = True
        return taken
