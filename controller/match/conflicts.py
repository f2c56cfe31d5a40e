"""Where a game's record goes against the rules, and the result that its entries give."""

from dataclasses import replace
from enum import StrEnum

from controller.match.state import Game
from controller.match.turns import CubeCall, Entry, Illegal, Outcome, Turn
from controller.rules import CubeAction, Ending, Side, Win, greatest_win, win_kind


class Conflict(StrEnum):
    """Why an entry or a result cannot follow what comes before it."""

    GAME_OVER = "game-over"
    OUT_OF_TURN = "out-of-turn"
    UNANSWERED_DOUBLE = "unanswered-double"
    NOTHING_TO_ANSWER = "nothing-to-answer"
    FORBIDDEN_DOUBLE = "forbidden-double"
    DOUBLES_TO_OPEN = "doubles-to-open"
    NO_ROLL = "no-roll"
    IMPOSSIBLE_PLAY = "impossible-play"
    """The roll does not lead to the position, and the turn is not on record as an illegal play."""
    OTHER_RESULT = "other-result"
    """The last checker or a dropped double has decided the game otherwise."""
    TOO_MUCH_RESIGNED = "too-much-resigned"


def conflict_at(game: Game, index: int) -> Conflict | None:
    """What is wrong with an entry, given those before it."""
    so_far, entry = up_to(game, index), game.entries[index]
    if played_out(so_far):
        return Conflict.GAME_OVER
    return _turn_conflict(so_far, entry) if isinstance(entry, Turn) else _cube_conflict(so_far, entry)


def result_conflict(game: Game) -> Conflict | None:
    """What is wrong with the game's outcome."""
    if (outcome := game.outcome) is None:
        return None
    if decided := played_out(game):
        return None if (decided.winner, decided.points) == (outcome.winner, outcome.points) else Conflict.OTHER_RESULT
    if not game.position_known:
        return None
    most = game.match.points(greatest_win(game.position, outcome.winner))
    return Conflict.TOO_MUCH_RESIGNED if outcome.points > most else None


def played_out(game: Game) -> Outcome | None:
    """The outcome that the entries themselves give, by a dropped double or the last checker."""
    last = game.entries[-1] if game.entries else None
    if isinstance(last, CubeCall) and last.action is CubeAction.DROP:
        return Outcome(last.side.opponent, game.match.points(Win.SINGLE), Ending.DROP)
    if winner := game.position.winner:
        return Outcome(winner, game.match.points(win_kind(game.position, winner)), Ending.BEAR_OFF)
    return None


def up_to(game: Game, index: int) -> Game:
    """The game as it stood before an entry."""
    return replace(game, entries=game.entries[:index], outcome=None)


def next_to_act(game: Game) -> Side | None:
    """Who rolls, doubles or answers next. None before the opening roll."""
    return game.entries[-1].side.opponent if game.doubled else game.on_roll


def _turn_conflict(so_far: Game, turn: Turn) -> Conflict | None:
    if so_far.doubled:
        return Conflict.UNANSWERED_DOUBLE
    if not _may_act(so_far, turn):
        return Conflict.OUT_OF_TURN
    if not turn.placed:
        return None
    if turn.roll is None:
        return None if turn.legal and turn.before.closed_out(turn.side) else Conflict.NO_ROLL
    if _awaits_opening_roll(so_far) and turn.roll.is_double:
        return Conflict.DOUBLES_TO_OPEN
    return None if turn.illegal in (Illegal.OPEN, Illegal.STOOD) or turn.legal else Conflict.IMPOSSIBLE_PLAY


def _cube_conflict(so_far: Game, call: CubeCall) -> Conflict | None:
    last = so_far.entries[-1] if so_far.entries else None
    if call.action is CubeAction.DOUBLE:
        if so_far.doubled:
            return Conflict.UNANSWERED_DOUBLE
        if not _may_act(so_far, call):
            return Conflict.OUT_OF_TURN
        forbidden = _awaits_opening_roll(so_far) or so_far.match.double_fault(call.side)
        return Conflict.FORBIDDEN_DOUBLE if forbidden else None
    answered = CubeAction.BEAVER if call.action is CubeAction.RACCOON else CubeAction.DOUBLE
    if not isinstance(last, CubeCall) or last.action is not answered:
        return Conflict.NOTHING_TO_ANSWER
    if call.side is last.side:
        return Conflict.OUT_OF_TURN
    return Conflict.FORBIDDEN_DOUBLE if call.action is CubeAction.BEAVER and so_far.match.beaver_fault() else None


def _may_act(so_far: Game, entry: Entry) -> bool:
    """A player who is closed out may be passed over, and on a board that is not known anyone may be closed out."""
    passed_over = not so_far.position_known or so_far.position.closed_out(entry.side.opponent)
    return so_far.on_roll in (None, entry.side) or passed_over


def _awaits_opening_roll(game: Game) -> bool:
    return game.on_roll is None and game.start == game.opening.terms.start
