"""GNU Backgammon as a player who cannot touch the board: it says what to do, and the camera sees that it is done."""

import random

from controller.engine.engine import Engine
from controller.feedback.advice import useful_points
from controller.feedback.view import Suggestion
from controller.formats import Situation
from controller.match import orders
from controller.match.orders import Refused
from controller.match.state import MatchState
from controller.match.transcript import as_situation
from controller.match.turns import Turn
from controller.referee.progress import Phase, Progress
from controller.rules import Position, Roll, Side, Win, greatest_win
from controller.table.coaching.consultation import Consultation
from controller.table.orders import Computer

PACE_S = 1.5
"""How long the computer waits before it throws or passes, so that a person can read what happened last."""
GENEROSITY = 0.02
"""Equity that it gives up to accept a resignation, so that a remote chance of a gammon keeps nobody at the table."""


class Opponent:
    def __init__(self, computer: Computer, engine: Engine, luck: random.Random) -> None:
        self.side = computer.side
        self.throws = computer.throws
        self.strength = computer.strength
        self.suggestion: Suggestion | None = None
        self.starter = luck.choice(list(Side))
        """A player who throws both dice cannot tell whose is whose, so who begins is drawn by lot."""
        self._engine = engine
        self._luck = luck
        self._games = 0
        self._to_play: Position | None = None
        """The position from which it was last seen to be on roll."""
        self._resigning, self._weighing = Consultation(), Consultation()
        self._doubling, self._playing = Consultation(), Consultation()

    def act(self, state: MatchState, progress: Progress, waited: float) -> orders.RefereeOrder | None:
        """What it does now, `waited` seconds after the last event. Raises what `Consultation.answer` raises."""
        self.suggestion = None
        try:
            return self._act(state, progress, waited)
        except Refused:
            self._to_play = None  # While the engine fails, a person may move for it.
            raise

    def _act(self, state: MatchState, progress: Progress, waited: float) -> orders.RefereeOrder | None:
        if len(state.past) != self._games:
            self._games, self.starter = len(state.past), self._luck.choice(list(Side))
        overruled = self._was_overruled(state)
        self._to_play = state.position if (state.roller or state.on_roll or self.starter) is self.side else None
        if overruled:
            return orders.Undo()
        if state.on_roll is None:
            return self._open(state, progress, waited)
        if progress.side is not self.side:
            # A closed-out player does not throw, and the computer must still get its chance to double.
            shut_out = progress.phase is Phase.ROLL and state.position.closed_out(self.side.opponent)
            return orders.EndTurn(self.side.opponent) if shut_out and waited >= PACE_S * 2 else None
        match progress.phase:
            case Phase.DOUBLED:
                return self._answer_double(as_situation(state))
            case Phase.ROLL:
                return self._before_rolling(as_situation(state), waited)
            case Phase.MOVE:
                return self._play(state, progress, waited)
        return None

    def accepts(self, state: MatchState, win: Win) -> bool:
        """True if a resignation gives the computer what it expects from playing on.

        Raises what `Consultation.answer` raises.
        """
        match, offered = state.match, useful_points(state.match, self.side, win)
        most = useful_points(match, self.side, greatest_win(state.position, self.side))
        if offered >= most or (state.game.doubled and state.on_roll is self.side):
            return True
        situation = as_situation(state)
        chances = self._weighing.answer(self._engine.chances, situation)
        own = chances if situation.turn is self.side else chances.reversed
        return own.expected_points(match, self.side) <= offered + GENEROSITY * match.cube.value

    def _was_overruled(self, state: MatchState) -> bool:
        """True if the turn just made for it is not its own choice, whether or not that had been shown yet."""
        last = state.game.entries[-1] if state.game.entries else None
        if not (isinstance(last, Turn) and last.side is self.side and last.before == self._to_play and last.roll):
            return False
        return last.after != self._chosen(Situation(last.before, self.side, last.roll, state.match)).after

    def _chosen(self, situation: Situation) -> Suggestion:
        ranked = self._playing.answer(self._engine.plays, situation, self.strength)
        return Suggestion(self.side, *(ranked[0].play if ranked else ((), situation.position)))

    def _answer_double(self, situation: Situation) -> orders.RefereeOrder:
        advice = self._doubling.answer(self._engine.cube, situation, self.strength)
        if advice.should_beaver and situation.match.beaver_fault() is None:
            return orders.Beaver()
        return orders.Take() if advice.should_take else orders.Drop()

    def _open(self, state: MatchState, progress: Progress, waited: float) -> orders.RefereeOrder | None:
        if progress.phase is Phase.ROLL and self.starter is self.side and self.throws and waited >= PACE_S:
            return orders.SetDice(Roll(*self._luck.sample(range(1, 7), 2)), self.side)
        if progress.phase is not Phase.MOVE or progress.roll is None:
            return None
        if not state.roll_by_hand:
            return orders.SetDice(progress.roll, self.starter)
        return self._play(state, progress, waited) if progress.side is self.side else None

    def _before_rolling(self, situation: Situation, waited: float) -> orders.RefereeOrder | None:
        if win := self._resigning.answer(self._engine.resignation, situation):
            return orders.Resign(self.side, win)
        may_double = situation.match.double_fault(self.side) is None
        if may_double and self._doubling.answer(self._engine.cube, situation, self.strength).should_double:
            return orders.Double(self.side)
        if situation.position.closed_out(self.side):
            return orders.EndTurn(self.side) if waited >= PACE_S * 2 else None
        if not self.throws or waited < PACE_S:
            return None
        return orders.SetDice(Roll(self._luck.randint(1, 6), self._luck.randint(1, 6)))

    def _play(self, state: MatchState, progress: Progress, waited: float) -> orders.RefereeOrder | None:
        if progress.roll is None:
            return None
        situation = Situation(progress.position or state.position, self.side, progress.roll, state.match)
        play = self.suggestion = self._chosen(situation)
        made = progress.board == play.after and progress.lifted is None and (bool(play.moves) or waited >= PACE_S * 2)
        return orders.EndTurn(self.side) if made else None
