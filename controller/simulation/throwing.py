"""How virtual players throw their dice, and pick them up."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from controller.rules import Position, Roll, Side
from controller.simulation.hands import FRAME_S, GLANCE_S, Frames, Hands
from controller.simulation.manners import Manners
from vision.synthetic.scene import SceneDie

Dice = tuple[SceneDie, ...]


class Thrower:
    def __init__(self, table: Hands, manners: Manners) -> None:
        self.table, self.manners, self.luck = table, manners, table.luck

    def roll(self, side: Side, roll: Roll, coming: list[Position], *, opening: bool = False) -> Frames:
        """The throws that do not count, and then the roll. The dice stay clear of the positions that are coming."""
        table, manners, luck = self.table, self.manners, self.luck

        def dice(first: int, second: int, *, one_each: bool = opening) -> Dice:
            return self.dice(zip((side, side.opponent if one_each else side), (first, second), strict=True), coming)

        void = []
        if opening and luck.random() < manners.tie:
            void.append(dice(*[luck.randint(1, 6)] * 2))
        if opening and manners.opens_afresh:
            void.append(dice(*sorted(luck.sample(range(1, 7), 2), reverse=True)))
        if not opening and luck.random() < manners.cocked:
            flat, leaning = dice(luck.randint(1, 6), luck.randint(1, 6))
            void.append((flat, table.cocked(leaning)))
        if not opening and table.happens(manners.on_checker):
            flat, perched = dice(luck.randint(1, 6), luck.randint(1, 6))
            void.append((flat, table.on_a_checker(perched, coming)))
        played = dice(roll.high, roll.low, one_each=opening and not manners.opens_afresh)
        if table.happens(manners.perched):
            played = played[0], table.on_a_checker(played[1], coming)
        for thrown in (*void, played):
            yield from self.collect(side, everything=opening)
            if table.happens(manners.fidgets.tumbling):
                yield from self.throw(side, dice(luck.randint(1, 6), luck.randint(1, 6)))
                yield from table.wait(luck.choice((FRAME_S, 2 * FRAME_S, 3 * FRAME_S)))
                table.scene = replace(table.scene, dice=(*table.scene.dice[:-2], *thrown) * (not manners.dice_tray))
            elif not opening and table.happens(manners.jumps_off):
                first, second = luck.sample(thrown, 2)
                yield from self.throw(side, (first,))
                yield from table.wait(luck.uniform(2.0, 7.0))
                yield from self.throw(side, (second,))
            else:
                yield from self.throw(side, thrown)
            if thrown in void:
                yield from table.wait(GLANCE_S * 1.5)

    def throw(self, side: Side, dice: Dice) -> Frames:
        """The dice land beside any that lie there."""
        yield from self.table.throw(side, () if self.manners.dice_tray else (*self.table.scene.dice, *dice))

    def collect(self, side: Side, *, everything: bool = False) -> Frames:
        """The player picks up the dice that they are about to throw."""
        stay = self.manners.left_lying and not everything
        yield from self.table.lift_dice(
            side, but=tuple(die for die in self.table.scene.dice if stay and die.pair != (side is Side.DARK))
        )

    def dice(self, thrown: Iterable[tuple[Side, int]], coming: list[Position]) -> Dice:
        """For each thrower and value, a die in the thrower's colour and half."""
        own, anywhere = not self.manners.shared_dice, self.manners.either_half
        return self.table.dice_for(
            [
                (self.luck.choice(list(Side)) if anywhere else side, value, int(own and side is Side.DARK))
                for side, value in thrown
            ],
            coming,
        )
