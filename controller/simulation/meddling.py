"""What virtual players do to the table between turns that is no part of the game."""

from __future__ import annotations

from dataclasses import replace

from controller.rules import BAR, OFF, Shift, Side
from controller.simulation.hands import GLANCE_S, Frames, Hands
from controller.simulation.manners import Manners
from controller.simulation.pieces import BUMP_MM, BUMP_RADIANS

BREAK_S = 40.0


def meddle(table: Hands, manners: Manners) -> Frames:
    luck, scene = table.luck, table.scene
    if luck.random() < manners.bump:
        push = luck.uniform(-1, 1) * BUMP_MM, luck.uniform(-1, 1) * BUMP_MM, luck.uniform(-1, 1) * BUMP_RADIANS / 2
        table.scene = replace(scene, bump=push)
    elif luck.random() < manners.relit:
        table.scene = replace(scene, brightness=luck.uniform(0.55, 1.15))
    if table.scene is not scene:
        yield from table.wait(GLANCE_S * 1.5)
    if table.happens(manners.knocked):
        yield from _knock(table, luck.choice(list(Side)))
    if table.happens(manners.breaks):
        yield from table.wait(BREAK_S)
    yield from toy(table, manners)


def toy(table: Hands, manners: Manners) -> Frames:
    """Somebody may pick up the cube or a borne-off checker, and may set it down somewhere before putting it back."""
    if not table.happens(manners.toying / 2):
        return
    luck, cube = table.luck, table.scene.cube
    side = luck.choice(list(Side))
    if table.position.at(side, OFF) and luck.random() < 0.5:
        point = luck.choice([point for point in range(1, BAR) if not table.position.at(side.opponent, BAR - point)])
        yield from table.carry(side, [Shift(side, OFF, point)])
        yield from table.wait(luck.uniform(0.5, 5.0))
        yield from table.carry(side, [Shift(side, point, OFF)])
    elif cube:
        yield from table.reach(side, (cube.x, cube.y))
        table.scene = replace(table.scene, cube=None)
        yield from table.wait(luck.uniform(1.0, 6.0))
        if luck.random() < 0.3:
            spot = luck.choice(
                [table.offer_spot(), (cube.x, cube.y), (cube.x, luck.uniform(-0.4, 0.4) * table.size.depth)]
            )
            # To turn it and put it among the checkers would be a double.
            face = cube.value if spot[0] != cube.x else luck.choice((cube.value, 2 ** luck.randint(1, 6)))
            yield from table.move_cube(side, spot, face)
            yield from table.wait(luck.uniform(0.4, 3.0))
        yield from table.move_cube(side, (cube.x, cube.y), cube.value)


def _knock(table: Hands, player: Side) -> Frames:
    luck, before = table.luck, table.position
    for _ in range(luck.choice((1, 1, 2, 4))):
        side = luck.choice(list(Side))
        if points := [point for point in range(2, BAR - 1) if table.position.at(side, point)]:
            point = luck.choice(points)
            yield from table.carry(player, [Shift(side, point, point + luck.choice((-1, 1)))])
    yield from table.wait(luck.uniform(1.0, 8.0))
    yield from table.put_back(player, before)
    yield from table.wait(GLANCE_S)
