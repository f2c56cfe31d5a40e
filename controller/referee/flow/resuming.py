"""Builds the tracking of a game afresh from the record, after a restart or an edit."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from controller.match.events import Breach
from controller.match.state import MatchState
from controller.match.turns import Illegal, Turn
from controller.match.undo import undone_turn
from controller.referee import waits
from controller.referee.flow.accusing import Attempt
from controller.referee.flow.game import GameFlow
from controller.referee.flow.ledger import Ledger
from controller.referee.inference.evidence import Evidence
from controller.referee.inference.hypothesis import Hypothesis, OpenTurn
from controller.referee.tracking.dice import FACE_FLOOR, DiceReading
from controller.referee.tracking.trackers import Trackers


def on_record(state: MatchState, unseen_before: float) -> Hypothesis:
    """The record as the only account. An illegal play that can still be corrected is its open turn."""
    game, roll, sure = state.game, state.roll, state.roll_by_hand
    if (illegal := state.open_illegal) and illegal is game.entries[-1]:
        game, roll = replace(game, entries=game.entries[:-1]), illegal.roll
    elif roll and sure and game.on_roll is None:
        game = replace(game, first=state.roller)
    given = DiceReading.of(roll, 0.0 if sure else FACE_FLOOR) if roll else None
    return Hypothesis(0.0, game, OpenTurn(given=given), unseen_before)


def resumed(ledger: Ledger, trackers: Trackers, evidence: Callable[[], Evidence], old: GameFlow | None) -> GameFlow:
    """A restart is unseen time; an edit, just enough of it that nobody is accused before the board fits again.

    Only the dice in play and known misreadings are carried over.
    """
    state = ledger.state
    account = on_record(state, trackers.unseen_s - (waits.BLIND if old else waits.RESTART))
    if old and old.index == len(state.past):
        last = old.turns.best.account
        if last.game.position == account.game.position:
            account = replace(account, misreads=last.misreads)
        same_dice = last.game.on_roll is account.game.on_roll and len(last.game.entries) == len(account.game.entries)
        if same_dice and account.turn.has_dice and last.turn.roll == account.turn.roll:
            account = account.with_turn(replace(account.turn, throws=last.turn.throws))
    flow = GameFlow(ledger, trackers, evidence, [account])
    flow.restoring, flow.taken_back = True, undone_turn(state) is not None
    if attempt := _attempt_on_record(state, account):
        flow.accuser.remember(account.misplay(attempt.turn.side), attempt)
        flow.turns.correcting = attempt.declared
    return flow


def _attempt_on_record(state: MatchState, account: Hypothesis) -> Attempt | None:
    """An illegal play in the open turn, which is to stay on record as corrected."""
    entries, roll, side = account.game.entries, account.turn.roll, state.roller
    if (illegal := state.open_illegal) and illegal is state.game.entries[-1]:
        return Attempt(
            (*entries, replace(illegal, illegal=Illegal.STOOD)), not illegal.unsure, not illegal.unsure, declared=True
        )
    undone = undone_turn(state)
    if undone and undone.attempt and state.rulings and state.rulings[-1].t == state.history[-1].event.t:
        return Attempt((*entries, replace(undone, after=undone.attempt).judged()), True, True, declared=False)
    since = max([entry.t for entry in entries[-1:]] + [change.event.t for change in state.history[-1:]], default=0.0)
    for flag in reversed(state.flags):
        if flag.breach is Breach.MISPLAY and flag.t > since and flag.position and roll and side and flag.side is side:
            turn = Turn(flag.t, side, roll, account.game.position, flag.position).judged()
            return Attempt((*entries, turn), True, True, declared=False) if turn.illegal else None
    return None
