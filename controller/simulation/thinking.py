"""How players think with their hands. None of it is against the rules, and each does it in their own time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from controller.rules import BAR, Move, Position, Shift, Side
from controller.simulation.hands import GLANCE_S, Frames, Hands, with_hits

LONGEST_THINK_S = 30.0


@dataclass(frozen=True, slots=True)
class Fidgets:
    """The chance of each habit in a turn that allows it."""

    blot_first: float = 0.0
    """The blot goes to the bar, and the hitter follows after a think."""
    holding: float = 0.0
    """One to three checkers stay in the hand, which may be out of the picture."""
    half_play: float = 0.0
    """A think after part of the play, with the moved checker set apart from its row."""
    two_at_once: float = 0.0
    counting: float = 0.0
    """A finger counts along the points."""
    die_aside: float = 0.0
    """One die or both are slid out of the way, even into the other half."""
    tidying: float = 0.0
    """Either player straightens a row, or the cube."""
    hand_on_rail: float = 0.0
    tumbling: float = 0.0
    """The dice seem to stop, and roll on."""

    reaching: float = 0.0
    """In a think after part of the play, the hand goes to a drink beyond an end of the board."""

    @classmethod
    def each(cls, chance: float) -> Fidgets:
        """Every habit, and more often the one that few turns allow."""
        return cls(min(4 * chance, 1.0), *[chance] * 8)


class Thinker:
    """Makes plays on the table as a player with these habits would."""

    def __init__(self, table: Hands, fidgets: Fidgets) -> None:
        self.table, self.fidgets, self.luck = table, fidgets, table.luck

    def think(self, longest: float = 10.0) -> Frames:
        """Most thinks are short, and a few very long."""
        yield from self.table.wait(min(self.luck.expovariate(2.5 / longest) + 0.4, longest))

    def ponder(self, side: Side, coming: Sequence[Position]) -> Frames:
        """Acts the pause between the throw and the play. The dice stay clear of the positions that are coming."""
        table, fidgets, luck = self.table, self.fidgets, self.luck
        if table.happens(fidgets.counting):
            start = luck.randint(7, BAR - 1)
            for point in range(start, start - luck.randint(3, 6), -1):
                yield from table.reach(side, table.top_of(side, point))
            yield from self.think(3.0)
        if table.happens(fidgets.hand_on_rail):
            resting = table.resting
            table.resting = (*resting, table.hand(luck.choice(list(Side)), table.on_the_rail(side)))
            yield from self.think(LONGEST_THINK_S)
            table.resting = resting
        yield from self.fiddle(side, coming)

    def fiddle(self, side: Side, coming: Sequence[Position]) -> Frames:
        """What may happen at any time while the dice lie there."""
        table, luck = self.table, self.luck
        if table.happens(self.fidgets.die_aside) and table.scene.dice:
            yield from table.wait(GLANCE_S)  # Nobody moves dice before both players have seen them.
            for die in luck.sample(table.scene.dice, luck.randint(1, len(table.scene.dice))):
                (spot,) = table.dice_for(
                    [(side if luck.random() < 0.8 else side.opponent, die.value, die.pair)], coming
                )
                yield from table.reach(side, (die.x, die.y))
                table.scene = replace(
                    table.scene, dice=tuple(spot if each is die else each for each in table.scene.dice)
                )
                yield from table.reach(side, (spot.x, spot.y))
            yield from self.think(3.0)
        if table.happens(self.fidgets.tidying):
            yield from self._tidy(luck.choice(list(Side)))

    def play(self, side: Side, moves: Sequence[Move], coming: Sequence[Position]) -> Frames:
        table, fidgets, luck = self.table, self.fidgets, self.luck
        pause = luck.randrange(1, len(moves)) if len(moves) > 1 and table.happens(fidgets.half_play) else None
        done = 0
        while done < len(moves):
            move, ahead = moves[done], moves[done : pause if pause and done < pause else None]
            together = _from_the_board(
                table.position, side, ahead[: luck.randint(1, 3)] if fidgets.holding else ahead[:2]
            )
            if move.hit and table.happens(fidgets.blot_first):
                yield from table.carry(side, [Shift(side.opponent, BAR - move.end, BAR)])
                yield from self.think(LONGEST_THINK_S / 2)
                yield from table.carry(side, [Shift(side, move.start, move.end)])
                together = [move]
            elif table.happens(fidgets.holding):
                yield from self._carry_together(side, together, think=True)
            elif len(together) > 1 and table.happens(fidgets.two_at_once):
                yield from self._carry_together(side, together, think=False)
            else:
                yield from table.carry(side, with_hits(side, together := [move]))
            done += len(together)
            if done == pause:
                table.set_apart(side, moves[done - 1].end)
                if table.happens(fidgets.reaching):
                    yield from table.reach_beyond(side, left=luck.random() < 0.5)
                yield from self.think(LONGEST_THINK_S / 2)
                yield from self.fiddle(side, coming)

    def _carry_together(self, side: Side, moves: Sequence[Move], *, think: bool) -> Frames:
        table = self.table
        for move in moves:
            yield from table.pick_up(side, move.start)
        if think:
            resting = table.resting
            table.resting += (table.hand(side, table.on_the_rail(side)),) * (self.luck.random() < 0.5)
            yield from self.think()
            table.resting = resting
        for move in moves:
            yield from table.put_down(side, move.start, move.end)
            yield from table.carry(side, with_hits(side, [move])[1:])

    def _tidy(self, player: Side) -> Frames:
        table, luck = self.table, self.luck
        rows = [point for point in range(1, BAR) if table.position.at(player, point) > 1]
        if rows and luck.random() < 0.8:
            point = luck.choice(rows)
            yield from table.pick_up(player, point)
            yield from table.wait(luck.choice((0.0, 0.2, 1.0)))
            yield from table.put_down(player, point, point)
        elif cube := table.scene.cube:
            yield from table.move_cube(player, (cube.x, cube.y + luck.uniform(-8, 8)), cube.value)
        yield from self.think(2.0)


def _from_the_board(position: Position, side: Side, moves: Sequence[Move]) -> list[Move]:
    """As many of the first moves as have a checker to start with before any has landed."""
    taken: list[Move] = []
    for move in moves:
        if position.at(side, move.start) <= sum(each.start == move.start for each in taken):
            break
        taken.append(move)
    return taken
