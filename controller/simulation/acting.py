"""Acts a script out as people would, frame by frame."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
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
from controller.simulation.hands import FRAME_S, GLANCE_S, Frames, Hands, with_hits
from controller.simulation.manners import Manners
from controller.simulation.meddling import meddle, toy
from controller.simulation.pieces import SEATING
from controller.simulation.players import some_turn
from controller.simulation.script import Script
from controller.simulation.thinking import Thinker
from controller.simulation.throwing import Thrower
from vision.profile import SEATINGS
from vision.synthetic.scene import Dimensions, Scene

SETTLING_S = 2.0
"""The pause before the first throw, so that the board can be found."""
NOTICING_S = 4.0
"""How long an illegal play stands before the opponent speaks up."""
HANDFUL = 4
"""Checkers that are carried at once when the board is set up again."""


def act(
    script: Script,
    dimensions: Dimensions,
    manners: Manners,
    seed: int = 0,
    on_breach: Callable[[Breach, Side | None], None] = lambda breach, side: None,
    on_press: Callable[[Side], None] = lambda side: None,
) -> Iterator[tuple[float, Scene]]:
    """Five timed scenes a second. While nothing moves, the scene stays the same object.

    `on_breach` is told of each fault that is acted and that is not a play, and `on_press` of each press of the clock.
    """
    actor = _Actor(Hands(dimensions, script.games[0].start, SEATING, Random(seed)), manners, on_breach, on_press)
    for index, scene in enumerate(actor.match(script)):
        if not actor.off_camera:
            yield round(index * FRAME_S, 1), scene


class _Actor:
    def __init__(
        self,
        table: Hands,
        manners: Manners,
        on_breach: Callable[[Breach, Side | None], None],
        on_press: Callable[[Side], None],
    ) -> None:
        self.table, self.manners, self.luck = table, manners, table.luck
        self.thinker, self.thrower = Thinker(table, manners.fidgets), Thrower(table, manners)
        table.slowness, table.ragged, table.uses_bar = manners.slowness, manners.ragged, not manners.bar_on_table
        table.cube_on_bar = manners.cube_on_bar
        self.off_camera = False
        self._on_breach, self._on_press = on_breach, on_press
        self._cube_due: tuple[Side, int] | None = None
        """The owner and face of a cube that was taken with a word, and has yet to be moved."""
        self._stake = 1
        self._thrown_early = False

    def happens(self, chance: float) -> bool:
        return self.luck.random() < chance

    def match(self, script: Script) -> Frames:
        table, cube = self.table, script.games[0].opening.cube
        table.lay_out(table.position)
        if table.scene.cube:
            x, y = table.cube_spot(cube.owner)
            table.scene = replace(
                table.scene, cube=replace(table.scene.cube, x=x, y=y, value=cube.value if 1 < cube.value < 64 else 64)
            )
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
        self.table.uses_trays = not self.table.happens(self.manners.off_to_table)
        if game.first is None and game.start != OPENING:
            self._on_breach(Breach.WRONG_SET_UP, None)
        for index, entry in enumerate(game.entries):
            if isinstance(entry, CubeCall):
                yield from self.cube(entry, game.entries[index + 1 :])
            elif entry.roll or entry.after != entry.before:
                among_turns = all(isinstance(each, Turn) for each in game.entries[index : index + 2])
                self.off_camera = (
                    0 < index < len(game.entries) - 1 and among_turns and self.happens(self.manners.missed)
                )
                yield from self.turn(entry, replace(game, entries=game.entries[:index]), game.entries[index + 1 :])
                self.off_camera = False
        yield from self.table.wait(GLANCE_S * 2)
        if game.outcome and game.outcome.ending is Ending.DROP and self.table.happens(self.manners.what_if):
            yield from self.what_if(game)

    def what_if(self, game: Game) -> Frames:
        for _ in range(self.luck.choice((1, 1, 2, 2, 3))):
            if game.on_roll and not game.position.winner:
                turn = some_turn(game.position, game.on_roll, False, 0.0, self.luck)
                yield from self.turn(turn, replace(game, entries=(*game.entries, replace(turn, after=turn.before))), ())
                game = replace(game, entries=(*game.entries, turn))

    def cube(self, call: CubeCall, to_come: Sequence[Entry]) -> Frames:
        table, side = self.table, call.side
        yield from table.wait(GLANCE_S)
        self._stake *= 1 if call.action in (CubeAction.TAKE, CubeAction.DROP) else 2
        owner, face = side.opponent if call.action is CubeAction.RACCOON else side, min(self._stake, 64)
        casual, turn = table.happens(self.manners.casual_cube / 2), next(iter(to_come), None)
        if (
            call.action is CubeAction.TAKE
            and isinstance(turn, Turn)
            and turn.roll
            and table.happens(self.manners.before_answer)
        ):
            self._on_breach(Breach.ROLL_BEFORE_ANSWER, turn.side)
            self._thrown_early = True
            yield from self.thrower.roll(turn.side, turn.roll, [turn.after])
            yield from table.wait(GLANCE_S * 2)
        if call.action is CubeAction.DROP:
            yield from table.move_cube(side, table.cube_spot(None), 64)
        elif call.action is not CubeAction.DOUBLE:
            self._cube_due = owner, face
            yield from () if casual and to_come else self.hand_cube_over()
        elif not casual or self.happens(0.5):
            yield from table.move_cube(side, table.cube_spot(None) if casual else table.offer_spot(), face)
        elif cube := table.scene.cube:
            yield from table.reach(side, (cube.x, cube.y))
            table.scene = replace(table.scene, cube=None)
        yield from table.wait(GLANCE_S * 1.5)

    def hand_cube_over(self) -> Frames:
        if self._cube_due:
            (owner, face), self._cube_due = self._cube_due, None
            yield from self.table.move_cube(owner, self.table.cube_spot(owner), face)

    def turn(self, turn: Turn, so_far: Game, to_come: Sequence[Entry]) -> Frames:
        table, manners, side = self.table, self.manners, turn.side
        opening, thrown, self._thrown_early = so_far.on_roll is None, self._thrown_early, False
        # After a turn with no move, a camera cannot tell these faults from a closed-out double or a cocked roll.
        may_lapse = not thrown and so_far.last_turn is not None and so_far.last_turn.after != so_far.last_turn.before
        doubles = may_lapse and turn.roll is not None and self.table.happens(manners.forbidden_double)
        doubles_first = doubles and so_far.match.double_fault(side) is not None
        fast = self.happens(manners.fast)
        yield from meddle(table, manners)
        tried = self._tried(turn) if not fast and self.happens(manners.tried) else None
        if doubles_first:
            yield from self.double_in_vain(side)
        elif may_lapse and not turn.before.at(side, BAR) and self.table.happens(manners.out_of_turn):
            yield from self.throw_out_of_turn(side.opponent, so_far.last_turn)
        if turn.roll and not thrown:
            coming = [position for position in (turn.after, turn.attempt, tried) if position]
            yield from self.thrower.roll(side, turn.roll, coming, opening=opening)
            if any(die.level for die in table.scene.dice[-2:]):
                self._on_breach(Breach.INVALID_ROLL_PLAYED, side)
            yield from table.wait(
                self.luck.choice((0.0, FRAME_S)) if manners.no_pause and turn.after != turn.before else GLANCE_S
            )
            yield from toy(table, manners)
            yield from self.thinker.ponder(side, coming)
            if doubles and not doubles_first and turn.after != turn.before:
                yield from self.double_in_vain(side)
            if table.happens(manners.lifted_first):
                yield from table.wait(GLANCE_S)
                yield from self.thrower.collect(side)
        if table.happens(manners.fingers):
            table.resting = (table.hand(side.opponent, table.on_the_rail(side.opponent)),)
        if self.happens(manners.resting) and not turn.illegal:
            edge = table.hand(side.opponent, (0.0, 0.0)).shoulder[1]
            spot = self.luck.uniform(-0.45, 0.45) * table.size.width, edge / abs(edge) * table.size.depth * 0.36
            table.resting = (table.hand(side.opponent, spot),)
        if tried:
            yield from self.play(turn, tried)
            yield from table.wait(GLANCE_S * 2)
            yield from self.take_back(turn)
        following = next((each for each in to_come[:1] if isinstance(each, Turn) and not manners.shared_dice), None)
        if turn.illegal is Illegal.CORRECTED and turn.attempt:
            yield from self.err(turn, turn.attempt, following)
        if following and not self._thrown_early and self.table.happens(manners.premature):
            yield from self.play_interrupted(turn, following)
        else:
            yield from self.play(turn, turn.after)
        if not fast:
            yield from table.wait(GLANCE_S * 0.75)
        if manners.clock:
            yield from self.press_clock(side)
        if not (manners.shared_dice or manners.left_lying):
            yield from table.lift_dice(side, but=table.scene.dice[-2:] * self._thrown_early)
        yield from self.hand_cube_over()
        if not fast:
            yield from table.wait(GLANCE_S * 0.75)
        if table.resting and self.happens(0.7):
            table.resting = ()

    def press_clock(self, side: Side) -> Frames:
        yield from self.table.reach_beyond(side, left=self.manners.clock_on_left)
        self._on_press(side)

    def throw_out_of_turn(self, side: Side, last: Turn | None) -> Frames:
        """The side throws and picks the dice up.

        It never throws its last roll again, which would be that roll put back.
        """
        table, roll = self.table, self.luck.choice([roll for roll in ROLLS if not last or roll != last.roll])
        self._on_breach(Breach.ROLL_OUT_OF_TURN, side)
        yield from self.thrower.collect(side)
        yield from self.thrower.throw(side, self.thrower.dice([(side, roll.high), (side, roll.low)], []))
        yield from table.wait(GLANCE_S * 2)
        yield from self.thrower.collect(side)
        yield from table.wait(GLANCE_S)

    def play_interrupted(self, turn: Turn, following: Turn) -> Frames:
        """If the play has a half, the opponent throws when that is made."""
        table, eager = self.table, following.side
        play = find_play(turn.before, turn.side, turn.roll, turn.after) if turn.roll else None
        if not (play and following.roll and len(play.moves) > 1):
            yield from self.play(turn, turn.after)
            return
        self._on_breach(Breach.PREMATURE_ROLL, eager)
        yield from table.carry(turn.side, with_hits(turn.side, play.moves[:1]))
        yield from self.throw_early(turn, following, following.roll)
        yield from table.carry(turn.side, with_hits(turn.side, play.moves[1:]))

    def throw_early(self, turn: Turn, following: Turn, roll: Roll) -> Frames:
        """The next turn's roll is thrown before this turn's checkers are in place."""
        eager, self._thrown_early = following.side, True
        coming = [position for position in (turn.after, following.after, following.attempt) if position]
        if self.manners.left_lying:
            yield from self.thrower.collect(eager)
        yield from self.thrower.throw(eager, self.thrower.dice([(eager, roll.high), (eager, roll.low)], coming))
        yield from self.table.wait(GLANCE_S * 1.5)

    def double_in_vain(self, side: Side) -> Frames:
        table = self.table
        if cube := table.scene.cube:
            self._on_breach(Breach.FORBIDDEN_DOUBLE, side)
            yield from table.wait(GLANCE_S)
            yield from table.move_cube(side, table.offer_spot(), min(2 * self._stake, 64))
            yield from table.wait(GLANCE_S * 2)
            yield from table.move_cube(side, (cube.x, cube.y), cube.value)
            yield from table.wait(GLANCE_S)

    def err(self, turn: Turn, attempt: Position, following: Turn | None) -> Frames:
        """Makes an illegal play and takes it back.

        The dice are collected after half a play, or it would be thinking.
        """
        table, dice = self.table, self.table.scene.dice
        yield from self.play(turn, attempt)
        yield from table.wait(GLANCE_S)
        unfinished = turn.roll is not None and attempt in partial_plays(turn.before, turn.side, turn.roll)
        lifted = (unfinished or not (self.manners.shared_dice or self.manners.left_lying)) and not self.manners.clock
        if self.manners.clock:
            yield from self.press_clock(turn.side)
        if lifted:
            yield from self.thrower.collect(turn.side)
        yield from table.wait(NOTICING_S)
        if following and following.roll and table.happens(self.manners.corrected_late):
            yield from self.throw_early(turn, following, following.roll)
        elif lifted and dice and self.happens(0.7):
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
        yield from self.table.put_back(turn.side, turn.before)

    def set_up(self, position: Position) -> Frames:
        table, luck = self.table, self.luck
        table.resting, self._cube_due = (), None
        yield from table.lift_dice(Side.LIGHT)
        if self.happens(self.manners.reseated):
            table.lay_out(Position((0,) * 25, (0,) * 25))
            table.seating = luck.choice(SEATINGS)
        left = list(shifts(table.position, position))
        luck.shuffle(left)
        while left:
            handful, left = left[:HANDFUL], left[HANDFUL:]
            *carrying, last = table.carry(luck.choice(list(Side)), handful)
            yield from carrying[::HANDFUL] * bool(self.manners.slowness)
            yield last
            yield from table.wait(FRAME_S * luck.choice((0, 0, 3)))
        yield from table.move_cube(Side.DARK, table.cube_spot(None), 64)
        yield from table.wait(SETTLING_S)

    def _tried(self, turn: Turn) -> Position | None:
        plays = legal_plays(turn.before, turn.side, turn.roll) if turn.roll else ()
        others = [play.after for play in plays if play.after != turn.after and not play.after.winner]
        return self.luck.choice(others) if others else None
