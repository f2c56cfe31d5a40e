"""Two virtual players who play whatever match their table has, and do as the director rules."""

import time
from collections.abc import Callable
from random import Random

from controller.feedback.view import Role, View
from controller.match.orders import EndTurn, RefereeOrder, Resign
from controller.match.state import MatchState
from controller.rules import Position, Roll, Side, legal_plays, shifts
from controller.simulation.hands import FRAME_S, Frames, Hands
from controller.simulation.mistakes import misplayed
from controller.table.loop import Loop
from controller.table.orders import ReportCamera
from vision.frame import Frame
from vision.profile import SEATINGS
from vision.synthetic.studio import Studio

LOOK_S = 1.5
"""How long they leave dice and checkers untouched."""
PATIENCE_S = 15
"""How long they wait for a play to be recorded. Then they put the board back as the record has it."""
HOPELESS = 1.2
"""They resign with this many times their opponent's pips, so that a rehearsal does not take all evening."""
LEAST_TURNS = 8
ERRORS = 0.06
"""The share of plays that are illegal in a rehearsal: enough to keep a director busy."""


class Competitors:
    """Virtual players at a hall's table. `look` shows them the record, and `press` stands for the buttons."""

    def __init__(
        self, hands: Hands, look: Callable[[], View], press: Callable[[RefereeOrder], None], luck: Random
    ) -> None:
        self._hands = hands
        self._look = look
        self._press = press
        self._luck = luck

    def act(self, errors: float) -> Frames:
        """What is due next: waiting, setting up, resigning or a turn. `errors` is the share of illegal plays."""
        view, hands = self._look(), self._hands
        state = view.state
        side = state.on_roll or self._luck.choice(list(Side))
        if view.paused or state.over or state.game.doubled:
            yield from hands.wait(LOOK_S)
        elif hands.position != state.position or not state.game.begun:
            yield from hands.carry(side, shifts(hands.position, state.position))
            yield from hands.wait(2 * LOOK_S)
        elif len(state.game.entries) >= LEAST_TURNS and _hopeless(state.position, side):
            self._press(Resign(side))
            yield from hands.wait(LOOK_S)
        else:
            yield from self._turn(view, side, errors)

    def _turn(self, view: View, side: Side, errors: float) -> Frames:
        """After a ruling the record already has the roll, and nothing is thrown."""
        state, hands, luck = view.state, self._hands, self._luck
        opening = state.on_roll is None
        roll = state.roll or Roll(*(luck.sample(range(1, 7), 2) if opening else luck.choices(range(1, 7), k=2)))
        after = self._chosen(state.position, side, roll, 0 if opening else errors)
        if not state.roll:
            throwers = [(side, roll.high), (side.opponent if opening else side, roll.low)]
            dice = hands.dice_for([(who, pips, int(who is Side.DARK)) for who, pips in throwers], [after])
            yield from hands.throw(side, dice)
            yield from hands.wait(LOOK_S)
        yield from hands.carry(side, shifts(hands.position, after))
        yield from hands.wait(LOOK_S)
        self._press(EndTurn(side))
        yield from hands.lift_dice(side)
        for _ in range(PATIENCE_S):
            yield from hands.wait(1)
            if self._look().state.revision != state.revision:
                break

    def _chosen(self, before: Position, side: Side, roll: Roll, errors: float) -> Position:
        if not (plays := legal_plays(before, side, roll)):
            return before
        play = min(plays, key=lambda play: play.after.of(side).count(1) + 3 * self._luck.random())
        wrong = misplayed(before, side, roll, play, self._luck) if self._luck.random() < errors else None
        return wrong if wrong and not wrong.fault else play.after


def _hopeless(position: Position, side: Side) -> bool:
    return position.pips(side) > HOPELESS * position.pips(side.opponent)


class RehearsalCamera:
    """Films competitors for a table. No frame is skipped: on a busy machine, the table's time runs slow."""

    def __init__(self, luck: Random) -> None:
        self.t = 0.0
        """The time of the last frame, for the table's loop."""
        self._luck = luck

    def film(self, loop: Loop, nobody: MatchState) -> None:
        """Plays until the loop stops.

        The players sit still while the table has the names of `nobody`, its first match.
        """

        def look() -> View:
            return loop.snapshot.view(Role.DIRECTOR)

        def press(order: RefereeOrder) -> None:
            loop.submit(order, Role.DIRECTOR if isinstance(order, Resign) else Role.PLAYER).exception()

        studio = Studio()
        hands = Hands(studio.dimensions, nobody.position, SEATINGS[0], self._luck)
        players = Competitors(hands, look, press, self._luck)
        while True:
            named = (look().state.light, look().state.dark) != (nobody.light, nobody.dark)
            for scene in players.act(ERRORS) if named else hands.wait(LOOK_S):
                due = time.monotonic() + FRAME_S
                self.t += FRAME_S
                loop.offer(Frame(self.t - 0.001, studio.draw(scene)))
                # The order is later than the frame, and so is done only once that has been read.
                if loop.submit(ReportCamera(None), Role.DIRECTOR).exception():
                    return
                time.sleep(max(0.0, due - time.monotonic()))
