"""One sitting of practice: a position is set up, answered and judged, and then the next is chosen."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from controller.engine.engine import Engine
from controller.feedback.exercise import Choice, Exercise
from controller.feedback.view import Coaching, Notice, View
from controller.library.journal import JournalError
from controller.library.names import player_key
from controller.match.events import Event, GameStarted, MatchStarted, Seated
from controller.match.orders import Double, Drop, EndTurn, Objection, RefereeOrder, Refused, Take, Undo
from controller.match.state import MatchState
from controller.match.turns import Turn
from controller.progress.players import player_progress
from controller.progress.repetition import Flashcard, cards_for, next_card, played_by
from controller.progress.store import PracticeTry, ProgressError, ProgressStore
from controller.referee.progress import Phase, Progress
from controller.referee.referee import Referee
from controller.rules import CubeAction, Play, Position, Side, find_play, shifts
from controller.table import orders
from controller.table.coaching.assistance import RETRY_S
from controller.table.coaching.coach import Coach
from controller.table.coaching.consultation import Unanswered
from controller.table.orders import PlainOrder
from controller.table.practice.orders import NextPosition, Practise, TryAgain
from vision.observation import Observation

Waiting = tuple[Sequence[Event], int | None]
"""The events and the number of the match that was on the table before."""

ANSWER_S = 2.0
"""A press of the turn button is about the first play that then stands in clear view. It is judged within this time."""

log = logging.getLogger(__name__)


class Practice:
    """Each position is refereed as a match of its own that nobody stores, so the referee guides and checks it."""

    def __init__(self, order: Practise, store: ProgressStore, engine: Engine, view: View, waiting: Waiting) -> None:
        """Chooses the first position. Raises `Refused` if there is none."""
        self.waiting = waiting
        self._store, self._coach = store, Coach(engine)
        self._name, self._cards = _cards_of(order.player, store)
        named = [side for side in Side if player_key(view.state.name(side)) == player_key(order.player)]
        self._side = named[0] if named else min(Side, key=view.sits_on_top)
        self._seating = view.state.seating or view.progress.seating
        self._board = view.progress.board or view.state.position
        self._shown: list[str] = []
        self._tried = self._solved = 0
        if order.xgid in self._cards:
            self._turn_to(self._cards[order.xgid])
        elif order.xgid or not self.go_on():
            raise Refused(Objection.NOTHING_TO_PRACTISE)

    def go_on(self) -> bool:
        """Chooses the next position. False if none is due."""
        if card := next_card(self._cards.values(), self._shown, self._board, self._side, time.time()):
            self._turn_to(card)
        return card is not None

    def begin(self) -> list[Event]:
        """Sets the present position afresh, and gives the events from which its referee starts."""
        self._exercise = Exercise(played_by(self._side, self._card.situation))
        self._chosen: Choice = None
        self._set_up, self._retry = False, 0.0
        self._pressed = False
        self._clear_since: float | None = None
        """The time at which the board was first seen clearly after the press."""
        self._guide: Referee | None = None
        """A referee that follows the board after a miss, until the best play stands on it."""
        return self._opening_events()

    def watch(self, observation: Observation) -> Observation | None:
        """What the position's referee is to see. Dice and cube are the table's to give, so real ones are ignored."""
        checkers_only = replace(observation, dice=(), cube=None)
        if self._pressed and observation.clear:
            self._clear_since = observation.t if self._clear_since is None else self._clear_since
            self._pressed = observation.t - self._clear_since < ANSWER_S
        if self._guide and not self._guide.state.game.begun:
            self._guide.see(checkers_only)
            self._board = self._guide.progress.board or self._board
        return checkers_only if self._watching else None

    def interpret(self, order: PlainOrder) -> PlainOrder | None:
        """What an order means in practice. None if it has been dealt with here. Raises `Refused`."""
        exercise = self._exercise
        match order:
            case Undo():
                return TryAgain()
            case EndTurn() if exercise.answered:
                return NextPosition() if exercise.solution else None
            case EndTurn() if exercise.situation.roll:
                self._pressed, self._clear_since = True, None
                return EndTurn()
            case EndTurn() | Double() | Take() | Drop():
                self._answer(self._cube_choice(order))
                return None
        if isinstance(order, RefereeOrder | orders.Hint):
            raise Refused(Objection.PRACTISING)
        return order

    def follow(self, state: MatchState, progress: Progress) -> list[Event]:
        """Takes the player's answer from the referee. Only a press of the turn button gives one.

        The result is empty, or else the events from which a new referee is to take over with the turn still open. One
        does when the position stands, so that no wrong move can pass for a wrong set-up, and one whenever the last has
        ended the turn by itself, as after an illegal play is put right or on a board that it cannot explain.
        """
        if not self._watching:
            return []
        situation, was_set_up = self._exercise.situation, self._set_up
        self._board = progress.board or self._board
        self._seating = state.seating or self._seating
        self._set_up = state.game.begun or bool(state.past)
        if not self._set_up:
            return []
        if not situation.roll:
            self._board = situation.position
            return []
        turn = next(iter(state.games[0].entries), None)
        play = find_play(situation.position, self._side, situation.roll, turn.after) if isinstance(turn, Turn) else None
        if play and self._pressed:
            self._board = play.after
            self._answer(play)
        elif self._seating and (not was_set_up or (turn and turn is not state.open_illegal)):
            return [*self._opening_events(), GameStarted(0.0, self._seating, situation.position, situation.turn)]
        elif turn:
            self._pressed = False
        return []

    def step(self, t: float, show: Callable[[Notice], None]) -> None:
        """Judges the answer, if there is one. It never waits for the engine."""
        if not self._exercise.answered or self._exercise.solution or t < self._retry:
            return
        try:
            self._judge()
        except Unanswered:
            pass
        except Refused as refused:
            show(refused.objection)
            self._retry = t + RETRY_S

    def shown(self, view: View) -> View:
        """The table's view, with the exercise in place of the coach. After a miss it leads to the best play."""
        exercise = replace(self._exercise, tried=self._tried, solved=self._solved)
        view = replace(view, coaching=Coaching(exercise=exercise), aids=replace(view.aids, hints=False))
        if not exercise.answered:
            return view
        wanted = self._guide.state.position if self._guide else self._board
        progress = Progress(Phase.SET_UP, self._side, self._seating, wanted, self._board)
        return replace(view, progress=replace(progress, put_back=shifts(self._board, wanted)))

    @property
    def _watching(self) -> bool:
        """A cube decision needs the camera only until its position stands."""
        return not self._exercise.answered and (self._exercise.situation.roll is not None or not self._set_up)

    def _turn_to(self, card: Flashcard) -> None:
        self._card, self._first_try = card, True
        self._shown.append(card.xgid)

    def _started(self, position: Position) -> MatchStarted:
        names = {self._side: self._name, self._side.opponent: self._card.opponent}
        situation = self._exercise.situation
        return MatchStarted(0.0, situation.match, names[Side.LIGHT], names[Side.DARK], position, situation.turn)

    def _seated(self) -> list[Event]:
        return [Seated(0.0, self._seating)] if self._seating else []

    def _opening_events(self) -> list[Event]:
        situation = self._exercise.situation
        started = replace(self._started(situation.position), roll=situation.roll, doubled=situation.doubled)
        return [started, *self._seated()]

    def _cube_choice(self, order: PlainOrder) -> Choice:
        situation = self._exercise.situation
        if not self._set_up:
            raise Refused(Objection.NOT_BEGUN)
        if self._exercise.answered or situation.roll:
            raise Refused(Objection.PRACTISING)
        match order, situation.doubled:
            case Take(), True:
                return CubeAction.TAKE
            case Drop(), True:
                return CubeAction.DROP
            case Double(), False:
                return CubeAction.DOUBLE
            case EndTurn(), False:
                return None
        raise Refused(Objection.DOUBLE_PENDING if situation.doubled else Objection.NO_DOUBLE)

    def _answer(self, chosen: Choice) -> None:
        self._chosen, self._exercise = chosen, replace(self._exercise, answered=True)

    def _judge(self) -> None:
        solution = self._coach.solution(self._exercise.situation, self._chosen)
        self._exercise = replace(self._exercise, solution=solution)
        if not solution.right and isinstance(solution.best, Play):
            self._guide = Referee([self._started(solution.best.after), *self._seated()])
        if self._first_try:
            self._first_try = False
            self._count(PracticeTry(self._card.xgid, time.time(), solution.right))

    def _count(self, attempt: PracticeTry) -> None:
        self._tried += 1
        self._solved += attempt.solved
        self._cards[attempt.xgid] = self._card.after(attempt)
        try:
            self._store.keep_attempt(player_key(self._name), attempt)
        except ProgressError as error:
            log.warning("Practice goes on, but is not saved. %s", error)


def _cards_of(player: str, store: ProgressStore) -> tuple[str, dict[str, Flashcard]]:
    """The player's name as it was last written, and their cards."""
    try:
        if progress := player_progress(store, player):
            return progress.name, cards_for(progress.blunders, store.attempts(player_key(player)))
    except (ProgressError, JournalError) as error:
        log.warning("%s", error)
    raise Refused(Objection.NOTHING_TO_PRACTISE)
