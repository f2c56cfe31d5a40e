"""Ornament that passes for a checker at first sight, such as a ring at the base of every point. It makes too many."""

from dataclasses import replace

import numpy as np

from vision.colours import A_SIDE, SAME_COLOUR, nearest
from vision.counting import Checkers
from vision.observation import BAR_PLACE

LEAST_DECOYS = 4
"""Fewer are left to the count of checkers."""
UNMASKED = -5.0
"""The log-odds of a checker that looks more like the ornament."""


def without_decoys(checkers: Checkers) -> Checkers:
    """Ornament is what lies beyond the thirty plainest, alone on a point, and looks like none that has company."""
    surplus, likely = np.argsort(-checkers.odds, kind="stable")[2 * A_SIDE :], checkers.odds > 0
    if np.count_nonzero(likely[surplus]) < LEAST_DECOYS:
        return checkers
    neighbours = np.bincount(checkers.places[likely], minlength=BAR_PLACE + 1)[checkers.places] - likely
    alone, colours = (neighbours == 0) & (checkers.places != BAR_PLACE), checkers.descriptions
    suspects, genuine = colours[surplus[alone[surplus]]], colours[checkers.plain & ~alone]
    ornament = suspects[nearest(suspects, genuine) > SAME_COLOUR]
    if len(ornament) < LEAST_DECOYS:
        return checkers
    alike = nearest(colours, ornament) < nearest(colours, genuine)
    return replace(checkers, odds=np.where(alike & alone, UNMASKED, checkers.odds))
