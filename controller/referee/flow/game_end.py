"""Closes a game whose board was swept, or whose recording ended."""

from dataclasses import replace

from controller.match.turns import CubeCall, Doubt, Entry, Illegal, Inference, Turn
from controller.referee.flow.accusing import Accuser
from controller.referee.flow.resignation import conceded
from controller.referee.inference import costs
from controller.referee.inference.beam import Beam, cross, doubted, narrowed, outlook, with_doubts
from controller.referee.inference.boundary import TurnEnd
from controller.referee.inference.evidence import Evidence
from controller.referee.inference.hypothesis import Hypothesis, OpenTurn
from controller.rules import CubeAction, Reason, legal_plays

SWEEPING = (Reason.BACKWARDS, Reason.OPPONENTS_CHECKER, Reason.NOT_PLAYED)
"""What the first handfuls of a sweep look like, taken for a play."""


def is_sweeping(entry: Entry) -> bool:
    """Whether the entry may be no more than the board being cleared."""
    if entry.by_hand or not isinstance(entry, Turn):
        return False
    fault = entry.fault if entry.illegal is Illegal.STOOD else None
    return Doubt.MISSED in entry.doubts or (fault is not None and fault.reason in SWEEPING)


def last_play(beam: Beam, evidence: Evidence, accuser: Accuser) -> Hypothesis:
    """The best account when nothing more follows, so that a whole play or a declared one is final."""
    accounts = narrowed(account.plus(0.0 if account.game.outcome else costs.NOT_PLAYED_OUT) for account in beam)
    best, *rivals = outlook(accounts, evidence)
    account = with_doubts(best.account, (each.account for each in rivals))
    if best.complete:
        ended = cross(beam, TurnEnd(account.game.on_roll, costs.PLAYED_ON_REGARDLESS), evidence)
        return with_doubts(ended[0], ended[1:])
    if (attempt := accuser.attempt_in(account)) and attempt.declared:
        return account.with_entries(attempt.entries).with_turn(OpenTurn())
    return account


def swept(account: Hypothesis, t: float) -> Hypothesis:
    """The account with the end that a cleared board gives it: a drop, the last checkers, or a resignation."""
    game, roll, side = account.game, account.turn.roll, account.game.on_roll
    if game.outcome:
        return account
    if game.last_turn and game.last_turn.illegal is Illegal.STOOD and game.last_turn is game.entries[-1]:
        # Nothing was played after it, so it may have been the first handful.
        account = account.with_entries((*game.entries[:-1], doubted(game.last_turn, Doubt.LEGALITY)))
        game = account.game
    if game.doubled:
        return account.then(CubeCall(t, game.entries[-1].side.opponent, CubeAction.DROP, inferred=(Inference.TURN,)))
    # Nobody bothers to bear off the last checkers once the dice have said that they come off.
    for play in legal_plays(game.position, side, roll) if side and roll else ():
        if side and play.after.winner:
            turn = Turn(t, side, roll, game.position, play.after, inferred=(Inference.CHECKERS,))
            return account.then(turn).with_turn(OpenTurn())
    return replace(account, game=replace(game, outcome=conceded(game)), turn=OpenTurn())
