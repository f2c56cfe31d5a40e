"""Acts a script out as people would, frame by frame."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from controller.match.events import Breach
from controller.match.state import Game
from controller.match.turns import CubeCall, Entry, Illegal, Turn
from controller.rules import (
    BAR,
    OPENING,
    ROLLS,
    CubeAction,
    Ending,
    Position,
    Roll,
    Side,
    find_play,
    legal_plays,
    partial_plays,
    shifts,
)
from controller.simulation.hands import FRAME_S, Frames, Hands, with_hits
from controller.simulation.pieces import BUMP_MM, BUMP_RADIANS, SEATING
from controller.simulation.script import Script
from controller.simulation.thinking import Fidgets, Thinker
from vision.profile import SEATINGS
from vision.synthetic.scene import Dimensions, Scene, SceneDie

SETTLING_S = 2.0
"""Before the first throw, so that the board can be found."""
GLANCE_S = 0.8
"""How long a player looks at the dice, or at a finished play."""
NOTICING_S = 4.0
"""How long an illegal play stands before the opponent speaks up."""
HANDFUL = 4
"""Checkers that are carried at once when the board is set up again."""


@dataclass(frozen=True, slots=True)
class Manners:
    """How the players behave. The numbers are chances: per turn, and for `tie` and `reseated` per game."""

    shared_dice: bool = False
    """One pair, left lying for the opponent to collect, as with a clock."""
    cocked: float = 0.0
    tried: float = 0.0
    fast: float = 0.0
    """The opponent's hand comes in before the mover's has left, so that the board is never clear."""
    resting: float = 0.0
    bump: float = 0.0
    relit: float = 0.0
    missed: float = 0.0
    """The camera delivers nothing for a whole turn."""
    tie: float = 0.0
    reseated: float = 0.0
    on_checker: float = 0.0
    """A die lands on a checker, and both are thrown again."""
    premature: float = 0.0
    """With their own dice, the opponent throws while the play is half made. The roll stands."""
    out_of_turn: float = 0.0
    """Whoever has just played throws again, and picks the dice up. Never against a player on the bar."""
    forbidden_double: float = 0.0
    """The cube is offered when the rules forbid it, or else after the roll, and is put back."""
    fidgets: Fidgets = field(default_factory=Fidgets)
    off_to_table: float = 0.0
    """Per game: checkers are borne off onto the table, and not into the trays."""

    @classmethod
    def lifelike(cls, seed: int) -> Manners:
        """Everything but missed turns. Odd seeds share the dice."""
        return cls(bool(seed % 2), 0.04, 0.12, 0.15, 0.06, 0.01, 0.01, 0.0, 0.17, 0.3)

    @classmethod
    def thoughtful(cls, seed: int, chance: float = 0.12) -> Manners:
        """Lifelike players who also think with their hands."""
        return replace(cls.lifelike(seed), fidgets=Fidgets.each(chance), off_to_table=0.3)


def act(
    script: Script,
    dimensions: Dimensions,
    manners: Manners,
    seed: int = 0,
    on_breach: Callable[[Breach, Side | None], None] = lambda breach, side: None,
) -> Iterator[tuple[float, Scene]]:
    """Five timed scenes a second. While nothing moves, the scene stays the same object.

    `on_breach` is told of each fault that is acted and that is not a play.
    """
    actor = _Actor(Hands(dimensions, script.games[0].start, SEATING, Random(seed)), manners, on_breach)
    for index, scene in enumerate(actor.match(script)):
        if not actor.off_camera:
            yield round(index * FRAME_S, 1), scene


class _Actor:
    def __init__(self, table: Hands, manners: Manners, on_breach: Callable[[Breach, Side | None], None]) -> None:
        self.table, self.manners, self.luck = table, manners, table.luck
        self.thinker = Thinker(table, manners.fidgets)
        self.off_camera = False
        self._on_breach = on_breach
        self._stake = 1
        self._thrown_early = False

    def happens(self, chance: float) -> bool:
        return self.luck.random() < chance

    def lapses(self, chance: float) -> bool:
        """Draws no luck for a fault that these players never commit."""
        return chance > 0 and self.happens(chance)

    def match(self, script: Script) -> Frames:
        table, cube = self.table, script.games[0].opening.cube
        if cube.value > 1 and table.scene.cube:
            x, y = table.cube_spot(cube.owner)
            table.scene = replace(table.scene, cube=replace(table.scene.cube, x=x, y=y, value=min(cube.value, 64)))
        yield from table.wait(SETTLING_S)
        for index, game in enumerate(script.games):
            if index:
                yield from self.set_up(game.start)
            yield from self.game(game)
        outcome = script.games[-1].outcome
        if outcome and outcome.ending is Ending.RESIGNATION:
            yield from self.set_up(OPENING)
        yield from table.wait(NOTICING_S)

    def game(self, game: Game) -> Frames:
        self._stake = game.opening.cube.value
        self.table.uses_trays = not self.lapses(self.manners.off_to_table)
        if game.first is None and game.start != OPENING:
            self._on_breach(Breach.WRONG_SET_UP, None)
        for index, entry in enumerate(game.entries):
            if isinstance(entry, CubeCall):
                yield from self.cube(entry)
            elif entry.roll or entry.after != entry.before:
                among_turns = all(isinstance(each, Turn) for each in game.entries[index : index + 2])
                self.off_camera = (
                    0 < index < len(game.entries) - 1 and among_turns and self.happens(self.manners.missed)
                )
                yield from self.turn(entry, replace(game, entries=game.entries[:index]), game.entries[index + 1 :])
                self.off_camera = False
        yield from self.table.wait(GLANCE_S * 2)

    def cube(self, call: CubeCall) -> Frames:
        table, side = self.table, call.side
        yield from table.wait(GLANCE_S)
        if call.action is CubeAction.DROP:
            yield from table.move_cube(side, table.cube_spot(None), 64)
        else:
            self._stake *= 1 if call.action is CubeAction.TAKE else 2
            owner = side.opponent if call.action is CubeAction.RACCOON else side
            spot = table.offer_spot() if call.action is CubeAction.DOUBLE else table.cube_spot(owner)
            yield from table.move_cube(side, spot, min(self._stake, 64))
        yield from table.wait(GLANCE_S * 1.5)

    def turn(self, turn: Turn, so_far: Game, to_come: Sequence[Entry]) -> Frames:
        table, manners, side = self.table, self.manners, turn.side
        opening, thrown, self._thrown_early = so_far.on_roll is None, self._thrown_early, False
        # After a turn with no move, a camera cannot tell these faults from a closed-out double or a cocked roll.
        may_lapse = not thrown and so_far.last_turn is not None and so_far.last_turn.after != so_far.last_turn.before
        doubles = may_lapse and turn.roll is not None and self.lapses(manners.forbidden_double)
        doubles_first = doubles and so_far.match.double_fault(side) is not None
        fast = self.happens(manners.fast)
        yield from self.disturb()
        tried = self._tried(turn) if not fast and self.happens(manners.tried) else None
        if doubles_first:
            yield from self.double_in_vain(side)
        elif may_lapse and not turn.before.at(side, BAR) and self.lapses(manners.out_of_turn):
            yield from self.throw_out_of_turn(side.opponent, so_far.last_turn)
        if turn.roll and not thrown:
            coming = [position for position in (turn.after, turn.attempt, tried) if position]
            yield from self.throw(turn, turn.roll, opening, coming)
            yield from table.wait(GLANCE_S)
            yield from self.thinker.ponder(side, coming)
            if doubles and not doubles_first and turn.after != turn.before:
                yield from self.double_in_vain(side)
        if self.happens(manners.resting) and not turn.illegal:
            edge = table.hand(side.opponent, (0.0, 0.0)).shoulder[1]
            spot = self.luck.uniform(-0.45, 0.45) * table.size.width, edge / abs(edge) * table.size.depth * 0.36
            table.resting = (table.hand(side.opponent, spot),)
        if tried:
            yield from self.play(turn, tried)
            yield from table.wait(GLANCE_S * 2)
            yield from self.take_back(turn)
        if turn.illegal is Illegal.CORRECTED and turn.attempt:
            yield from self.err(turn, turn.attempt)
        following = to_come[0] if to_come else None
        if isinstance(following, Turn) and not manners.shared_dice and self.lapses(manners.premature):
            yield from self.play_interrupted(turn, following)
        else:
            yield from self.play(turn, turn.after)
        if not fast:
            yield from table.wait(GLANCE_S * 0.75)
        if not manners.shared_dice:
            yield from table.lift_dice(side, but=table.scene.dice[2:])
        if not fast:
            yield from table.wait(GLANCE_S * 0.75)
        if table.resting and self.happens(0.7):
            table.resting = ()

    def throw(self, turn: Turn, roll: Roll, opening: bool, coming: list[Position]) -> Frames:
        table, side, luck = self.table, turn.side, self.luck

        def dice(first: int, second: int) -> tuple[SceneDie, ...]:
            throwers = side, side.opponent if opening else side
            return self._dice(zip(throwers, (first, second), strict=True), coming)

        void = []
        if opening and self.happens(self.manners.tie):
            void.append(dice(*[luck.randint(1, 6)] * 2))
        if not opening and self.happens(self.manners.cocked):
            flat, leaning = dice(luck.randint(1, 6), luck.randint(1, 6))
            void.append((flat, table.cocked(leaning)))
        if not opening and self.lapses(self.manners.on_checker):
            flat, perched = dice(luck.randint(1, 6), luck.randint(1, 6))
            void.append((flat, table.on_a_checker(perched, coming)))
        for thrown in (*void, dice(roll.high, roll.low)):
            yield from table.lift_dice(side)
            if self.thinker.does(self.manners.fidgets.tumbling):
                yield from table.throw(side, dice(luck.randint(1, 6), luck.randint(1, 6)))
                yield from table.wait(luck.choice((FRAME_S, 2 * FRAME_S, 3 * FRAME_S)))
                table.scene = replace(table.scene, dice=thrown)
            else:
                yield from table.throw(side, thrown)
            if thrown in void:
                yield from table.wait(GLANCE_S * 1.5)

    def throw_out_of_turn(self, side: Side, last: Turn | None) -> Frames:
        """The same numbers again would be the last roll put back."""
        table, roll = self.table, self.luck.choice([roll for roll in ROLLS if not last or roll != last.roll])
        self._on_breach(Breach.ROLL_OUT_OF_TURN, side)
        yield from table.lift_dice(side)
        yield from table.throw(side, self._dice([(side, roll.high), (side, roll.low)], []))
        yield from table.wait(GLANCE_S * 2)
        yield from table.lift_dice(side)
        yield from table.wait(GLANCE_S)

    def play_interrupted(self, turn: Turn, following: Turn) -> Frames:
        """If the play has a half, the opponent throws when that is made."""
        table, eager = self.table, following.side
        play = find_play(turn.before, turn.side, turn.roll, turn.after) if turn.roll else None
        if not (play and following.roll and len(play.moves) > 1):
            yield from self.play(turn, turn.after)
            return
        self._on_breach(Breach.PREMATURE_ROLL, eager)
        self._thrown_early = True
        coming = [position for position in (turn.after, following.after, following.attempt) if position]
        yield from table.carry(turn.side, with_hits(turn.side, play.moves[:1]))
        early = self._dice([(eager, following.roll.high), (eager, following.roll.low)], coming)
        yield from table.throw(eager, (*table.scene.dice, *early))
        yield from table.wait(GLANCE_S * 1.5)
        yield from table.carry(turn.side, with_hits(turn.side, play.moves[1:]))

    def double_in_vain(self, side: Side) -> Frames:
        table = self.table
        if cube := table.scene.cube:
            self._on_breach(Breach.FORBIDDEN_DOUBLE, side)
            yield from table.wait(GLANCE_S)
            yield from table.move_cube(side, table.offer_spot(), min(2 * self._stake, 64))
            yield from table.wait(GLANCE_S * 2)
            yield from table.move_cube(side, (cube.x, cube.y), cube.value)
            yield from table.wait(GLANCE_S)

    def err(self, turn: Turn, attempt: Position) -> Frames:
        """With shared dice, half a play looks like thinking; so the opponent gets as far as collecting them."""
        table, dice = self.table, self.table.scene.dice
        yield from self.play(turn, attempt)
        yield from table.wait(GLANCE_S)
        unfinished = turn.roll is not None and attempt in partial_plays(turn.before, turn.side, turn.roll)
        lifted = unfinished or not self.manners.shared_dice
        if lifted:
            yield from table.lift_dice(turn.side)
        yield from table.wait(NOTICING_S)
        if lifted and dice:
            yield from table.put_dice(turn.side, dice)
        yield from self.take_back(turn)
        yield from table.wait(GLANCE_S)

    def play(self, turn: Turn, after: Position) -> Frames:
        play = find_play(turn.before, turn.side, turn.roll, after) if turn.roll else None
        if play:
            yield from self.thinker.play(turn.side, play.moves, [turn.after, after])
        else:
            yield from self.table.carry(turn.side, shifts(turn.before, after))

    def take_back(self, turn: Turn) -> Frames:
        yield from self.table.carry(turn.side, shifts(self.table.position, turn.before))

    def disturb(self) -> Frames:
        table, luck = self.table, self.luck
        scene = table.scene
        if self.happens(self.manners.bump):
            push = luck.uniform(-1, 1) * BUMP_MM, luck.uniform(-1, 1) * BUMP_MM, luck.uniform(-1, 1) * BUMP_RADIANS / 2
            table.scene = replace(scene, bump=push)
        elif self.happens(self.manners.relit):
            table.scene = replace(scene, brightness=luck.uniform(0.55, 1.15))
        if table.scene is not scene:
            yield from table.wait(GLANCE_S * 1.5)

    def set_up(self, position: Position) -> Frames:
        table, luck = self.table, self.luck
        table.resting = ()
        yield from table.lift_dice(Side.LIGHT)
        if self.happens(self.manners.reseated):
            table.lay_out(Position((0,) * 25, (0,) * 25))
            table.seating = luck.choice(SEATINGS)
        left = list(shifts(table.position, position))
        luck.shuffle(left)
        while left:
            handful, left = left[:HANDFUL], left[HANDFUL:]
            *_, last = table.carry(luck.choice(list(Side)), handful)
            yield last
            yield from table.wait(FRAME_S * luck.choice((0, 0, 3)))
        yield from table.move_cube(Side.DARK, table.cube_spot(None), 64)
        yield from table.wait(SETTLING_S)

    def _dice(self, thrown: Iterable[tuple[Side, int]], coming: list[Position]) -> tuple[SceneDie, ...]:
        own = not self.manners.shared_dice
        return self.table.dice_for([(side, value, int(own and side is Side.DARK)) for side, value in thrown], coming)

    def _tried(self, turn: Turn) -> Position | None:
        plays = legal_plays(turn.before, turn.side, turn.roll) if turn.roll else ()
        others = [play.after for play in plays if play.after != turn.after and not play.after.winner]
        return self.luck.choice(others) if others else None
