"""One-line positions and plays, and random ones."""

import re
from itertools import pairwise

from hypothesis import strategies as st

from controller.rules import BAR, Move, Position, counts


def make_position(mover, opponent):
    """Light is the mover. Each side's points are its own."""
    return Position(counts(mover), counts(opponent))


def hops(text):
    moves = []
    for path, times in re.findall(r"([\w/*]+)(?:\((\d)\))?", text):
        stops = [int({"bar": 25, "off": 0}.get(stop, stop)) for stop in path.replace("*", "").split("/")]
        moves += [Move(*hop) for hop in pairwise(stops)] * int(times or 1)
    return moves


@st.composite
def positions(draw):
    """Any position of a game in progress; a third have light at home and some of its checkers off."""
    rearmost = draw(st.sampled_from([6, 9, BAR]))
    light = draw(st.lists(st.integers(1, rearmost), min_size=1 if rearmost < BAR else 15, max_size=15))
    free = [point for point in range(1, BAR + 1) if BAR - point not in light]
    held = draw(st.lists(st.sampled_from(free), min_size=3, max_size=9))
    dark = [held[index % len(held)] for index in range(15)]
    return Position(*(tuple(side.count(point) for point in range(1, BAR + 1)) for side in (light, dark)))
