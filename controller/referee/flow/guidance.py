"""Works out what to show of the turn in progress."""

from dataclasses import replace

from controller.match.state import MatchState
from controller.match.turns import Turn
from controller.referee import waits
from controller.referee.flow.game import GameFlow
from controller.referee.flow.set_up import wanted_fit
from controller.referee.flow.turns import TurnState
from controller.referee.inference import costs
from controller.referee.inference.board import FULL_ROW
from controller.referee.inference.misplays import standing
from controller.referee.progress import Phase, Progress
from controller.referee.tracking.checkers import StillBoard
from controller.referee.tracking.trackers import Trackers
from controller.rules import BAR, Position, shifts
from controller.rules.restoring import displaced


def during_set_up(state: MatchState, snapshot: StillBoard) -> Progress:
    wanted = state.game.start
    if snapshot.blank:
        return Progress(Phase.SET_UP, position=wanted)
    fit = wanted_fit(state, snapshot)
    return Progress(Phase.SET_UP, None, fit.seating, wanted, fit.seen, put_back=shifts(fit.seen, wanted))


def during_game(state: MatchState, flow: GameFlow, trackers: Trackers) -> Progress:
    turn = flow.turns.best.account.turn
    lying = any(throw.lying for throw in turn.throws[-1:])
    return replace(_phase(state, flow, trackers), hidden=_is_hidden(flow, trackers), dice_lying=lying)


def standing_misplay(flow: GameFlow) -> Turn | None:
    """The illegal play that the mover has been told of, while it is on the board."""
    best = flow.turns.best
    if (attempt := flow.accuser.attempt_in(best.account)) is None or not (attempt.proved or attempt.declared):
        return None
    there = flow.turns.board.worst(attempt.turn.after) < costs.MOVED
    return attempt.turn if there or (attempt.declared and not best.explained) else None


def _phase(state: MatchState, flow: GameFlow, trackers: Trackers) -> Progress:
    turns, seating, position, side = flow.turns, state.seating, state.position, state.on_roll
    best, board = turns.best, turns.board
    if not (flow.restoring and flow.taken_back) and (wrong := standing_misplay(flow)):
        seen, fault = board.likeliest(wrong.after, costs.MOVED), wrong.fault
        put_back = fault.put_back if fault and seen == wrong.after else shifts(seen, wrong.before)
        phase = Phase.ILLEGAL if state.open_illegal else Phase.MOVE
        return Progress(phase, wrong.side, seating, wrong.before, seen, wrong.roll, fault=fault, put_back=put_back)
    if (state.roll or state.open_illegal) and not flow.restoring and best.account.turn.has_dice:
        return (
            _moving(state, flow) if best.explained or trackers.untouched_for < waits.MISPLAY else _astray(state, flow)
        )
    seen = board.likeliest(position, costs.MOVED)
    if seen != position and not trackers.hands:
        seen = standing(board, position, costs.MOVED)
    stood = trackers.t - trackers.snapshot.moved_at >= waits.MISPLAY
    if seen != position and not flow.restoring and (best.moved or (stood and _looks_played(flow, seen))):
        return Progress(Phase.MOVE, best.side, seating, position, seen)
    if seen != position and (flow.restoring or stood):
        return Progress(Phase.RESTORE, side, seating, position, seen, state.roll, put_back=shifts(seen, position))
    if state.game.doubled and side:
        return Progress(Phase.DOUBLED, side.opponent, seating, position, position)
    if state.roll and best.account.turn.has_dice:
        return _moving(state, flow)
    void = turns.evidence.invalidity(best.account) if turns.state is TurnState.VOID else None
    return Progress(Phase.ROLL, side, seating, position, position, void=void)


def _moving(state: MatchState, flow: GameFlow) -> Progress:
    best = flow.turns.best
    before, seen = best.account.game.position, flow.turns.board.likeliest(best.position, costs.HIDDEN)
    progress = Progress(Phase.MOVE, best.side, state.seating, before, seen, state.roll or best.roll)
    if not best.explained:
        return progress
    short = [point for point in range(BAR, 0, -1) if seen.at(best.side, point) < best.position.at(best.side, point)]
    held = [point for point in short if seen.at(best.side, point) <= FULL_ROW]  # A pile may only hide it.
    board = seen if held else best.position
    return replace(progress, board=board, roll=best.roll, stage=best.stage, lifted=held[0] if held else None)


def _astray(state: MatchState, flow: GameFlow) -> Progress:
    """The board is no part of a legal play, and nobody can be blamed for that."""
    best = flow.turns.best
    seen = flow.turns.board.likeliest(best.position, costs.MOVED)
    if seen == best.position:
        return _moving(state, flow)
    return Progress(
        Phase.RESTORE, best.side, state.seating, best.position, seen, state.roll, put_back=shifts(seen, best.position)
    )


def _looks_played(flow: GameFlow, seen: Position) -> bool:
    """Whether the player on roll has moved forwards, though no dice were seen."""
    side, before = flow.turns.best.side, flow.turns.best.account.game.position
    hits = seen.at(side.opponent, BAR) - before.at(side.opponent, BAR)
    return seen.pips(side) < before.pips(side) and displaced(before, seen, [side.opponent]) == hits


def _is_hidden(flow: GameFlow, trackers: Trackers) -> bool:
    """Whether something that has stayed put covers what the next announcement would rest on."""
    turns = flow.turns
    if not trackers.hands or trackers.untouched_for < waits.PATIENCE or turns.correcting:
        return False
    account = turns.best.account
    ended = turns.state is TurnState.DECLARED or (turns.state is TurnState.FINISHING and turns.may_hide_moves)
    unseen_dice = account.turn.roll is None and (account.turn.has_dice or not turns.best.explained)
    return unseen_dice or (bool(trackers.snapshot.hidden) and (ended or bool(account.unconfirmed)))
