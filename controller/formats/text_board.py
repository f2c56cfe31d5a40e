"""A board for the terminal."""

from collections.abc import Sequence

from controller.formats.situation import Situation
from controller.rules import BAR, OFF, Side

MARKS = {Side.LIGHT: "X", Side.DARK: "O"}
ROWS = 5
"""Checkers drawn on one point. A taller stack shows its count in the last row."""


def diagram(situation: Situation) -> str:
    """Numbered for the player on roll, whose home is at the bottom right. X is light and O is dark."""
    near, far = situation.turn, situation.turn.opponent
    position = situation.position

    def stack(side: Side, count: int) -> list[str]:
        return [MARKS[side]] * count if count <= ROWS else [MARKS[side]] * (ROWS - 1) + [str(count)]

    def half(points: Sequence[int], entering: Side) -> list[str]:
        stacks = [stack(near, position.at(near, at)) + stack(far, position.at(far, BAR - at)) for at in points]
        on_bar = stack(entering, position.at(entering, BAR))
        stacks.insert(6, [""] * (ROWS - len(on_bar)) + on_bar[::-1])
        rows = [[f"{''.join(marks[row : row + 1]):^3}" for marks in stacks] for row in range(ROWS)]
        return [f"|{''.join(row[:6])}|{row[6]}|{''.join(row[7:])}|" for row in rows]

    def edge(points: Sequence[int], side: Side) -> str:
        numbers = [f"{point:->2}-" for point in points]
        legend = f"{MARKS[side]} {side}: {position.pips(side)} pips, {position.at(side, OFF)} off"
        return f"+{''.join(numbers[:6])}+---+{''.join(numbers[6:])}+  {legend}"

    top, bottom = range(13, BAR), range(12, OFF, -1)
    middle = f"|{'':18}|BAR|{'':18}|  {_state(situation)}"
    return "\n".join([edge(top, far), *half(top, near), middle, *half(bottom, far)[::-1], edge(bottom, near)])


def _state(situation: Situation) -> str:
    mark, cube = MARKS[situation.turn], situation.match.cube
    doing = "doubles" if situation.doubled else f"to play {situation.roll}" if situation.roll else "on roll"
    stake = f", {MARKS[cube.owner]} owns the cube at {cube.value}" if cube.owner else ""
    return f"{mark} {doing}{stake}"
