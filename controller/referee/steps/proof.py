"""What a camera can vouch for. A charge that rests on anything else stays a doubt, however far it leads.

The chances were fitted on the faults of vision and the customs that we know. These rules hold for the others too.
"""

from __future__ import annotations

from dataclasses import replace

from controller.referee.model.account import Account, Playing, State
from controller.referee.model.misreading import RowFit
from controller.referee.model.moment import Moment
from controller.referee.model.timeline import Charge
from controller.referee.steps.fitting_plays import endings
from controller.referee.stills.dice import Throw, are_one_throw
from controller.rules import Position, Roll
from controller.rules.position import HOME

WARY_S = 20.0
"""For this long after a blind spell, the turn in hand may not be the one that it seems."""


def charged(account: Account, moment: Moment, charge: Charge) -> Account:
    """The account with the charge. Nothing is proved on faint dice, on a much misread board, or after a blind spell."""
    state, still = account.state, moment.still
    dice = state.turn.dice if state.turn else still.cue.dice if isinstance(still.cue, Throw) else ()
    vouched = all(die.plain for die in dice) and sum(map(len, state.misread)) <= 1 and still.t - still.back_at > WARY_S
    return account.told(charge if vouched else replace(charge, provable=False))


def is_plain(state: State, moment: Moment, fit: RowFit, roll: Roll, after: Position) -> bool:
    """True if dice and checkers read just as this illegal play says, and no legal one could read like it."""
    side, turn = state.side, state.turn
    assert side is not None and turn is not None
    own, legal = after.of(side), [each.of(side) for each in endings(state.position, side, roll)]
    if (turn.dice and not turn.by_hand and not are_one_throw(turn.thrown)) or roll != moment.likeliest(turn):
        return False
    if fit.is_in_doubt(own) or any(each.onset or each.unseen for each in fit.fits(own)):
        return False
    may_be_in_hand = any(own[HOME:]) and sum(own) < min(map(sum, legal))
    return own in legal or not (may_be_in_hand or any(fit.may_confuse(own, each) for each in legal))


def may_be_knocked(state: State, turn: Playing, roll: Roll) -> bool:
    """True if the play was over, or there was none to make, before the board came to look like this."""
    assert state.side is not None
    return turn.made or endings(state.position, state.side, roll) == (state.position,)


def may_be_same_dice(moment: Moment, roll: Roll) -> bool:
    """True if the throw that seems to cut a play short may be its own dice, moved aside."""
    cue = moment.still.cue
    return isinstance(cue, Throw) and all(each.die.value in roll.dice for each in cue.dice)
