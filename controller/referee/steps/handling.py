"""What it costs that places change where an account expects nothing in particular.

That is anywhere on a board that is adrift, and in the mover's colour during a turn. Were such changes free, an account
could hide a whole game in them.
"""

from __future__ import annotations

import math

from calibration.seating import expected_counts
from controller.match.gaps import sent_back
from controller.referee.model.account import Account, Misreadings, Stage, State
from controller.referee.model.misreading import MOVING
from controller.referee.model.moment import Moment
from controller.referee.steps.fitting_plays import ranked
from controller.referee.stills.board import TRAY, Row
from controller.referee.stills.cutting import Rest
from controller.referee.stills.dice import Throw
from controller.rules import BAR, Counts, Position, Side
from vision.observation import Count
from vision.profile import Seating

ANY_PLACE = math.log(2 * BAR)
"""The cost of a place changing, when it could have been any, in either colour. Unseen play explains half of it."""
OWN_PLACE = math.log(10)
"""The cost of a place changing, in a turn that is then not played out."""
ONE_PLAY = 8
"""The most changes that a play makes: four checkers leave a place and come to one."""


def after_handling(account: Account, moment: Moment) -> Account:
    """The account after it has paid for what has changed since the last still."""
    state, still = account.state, moment.still
    if state.adrift:
        account = _drifted(account, moment)
        if account.anchor and not (isinstance(still.cue, Throw) or still.rest is Rest.STANDING or moment.tick):
            return account
        before = account.anchor or (None,) * TRAY
        anchor = (before[place] if place in still.board.hidden else still.board.counts[place] for place in range(TRAY))
        return account._replace(anchor=tuple(anchor), handled=0)
    if not any(still.changes):
        return account
    handled = sum(count for side, count in zip(Side, still.changes, strict=True) if state.is_free(side))
    return account._replace(handled=account.handled + handled)


def set_adrift(account: Account, moment: Moment) -> Account:
    """The account after it has paid for every place that differs from its position, apart from old misreadings."""
    state = account.state.forgetting(*Side)
    assert state.seating is not None
    misread = {
        moment.still.board.row(state.seating, side).places[each.slot]
        for side in Side
        for each in state.misread_of(side)
    }
    anchor = (
        None if place in misread else count
        for place, count in enumerate(moment.once(_expected, state.position, state.seating))
    )
    state = state._replace(adrift=True, undeclared=False, unwatched=moment.still.blind)
    unplayed = OWN_PLACE * min(account.handled, ONE_PLAY) * (state.stage is Stage.PLAYING)
    return _drifted(
        account._replace(cost=account.cost + unplayed, state=state, anchor=tuple(anchor), handled=0), moment
    )


def beyond_any_play(state: State, moment: Moment, side: Side) -> float:
    """What the checkers of a side in mid-turn will cost for standing where no part of a play can have put them."""
    fit, turn = moment.fit(state, side, MOVING), state.turn if side is state.side else state.ahead and state.ahead.throw
    before = state.position.of(side)
    excess = ANY_PLACE * moment.once(_excess, fit.row, before, state.misread_of(side))
    if not turn or turn.attempt or not (turn.roll or len(turn.dice) == 2):
        return excess
    misfit = moment.once(ranked, state.position, side, next(iter(moment.rolls(turn))), False, fit)[0][0]
    return max(excess, min(misfit, ANY_PLACE * fit.strays(before)))


def _drifted(account: Account, moment: Moment) -> Account:
    """Only the board's furthest from its anchor is paid for. Putting it back, or setting it up, is free."""
    board, state = moment.still.board, account.state
    wanted = (
        moment.once(_expected, state.position, state.seating)
        if state.stage is not Stage.BETWEEN_GAMES
        else account.anchor
    )
    price = ANY_PLACE / (2 if moment.still.blind else 1)
    set_up = moment.once(_expected, account.link.match.terms.start, state.seating)
    if (account.link.turns > 1 or state.stage is Stage.BETWEEN_GAMES) and tuple(board.counts[:TRAY]) == set_up:
        return account._replace(cost=account.cost - price * account.handled, handled=0)
    apart = sum(
        (was.light != now.light) + (was.dark != now.dark)
        for place, (was, due, now) in enumerate(zip(account.anchor, wanted, board.counts, strict=False))
        if was != now != due and was is not None and place not in board.hidden
    )
    cost = price * max(apart - account.handled, 0)
    return account._replace(cost=account.cost + cost, handled=max(apart, account.handled))


def _expected(position: Position, seating: Seating | None) -> tuple[Count | None, ...]:
    return expected_counts(*position, seating) if seating else ()


def _excess(row: Row, before: Counts, misread: Misreadings) -> int:
    """How many changes of the places no roll can have made: too many of them, or backwards."""
    changed = row.differing(before) - {each.slot for each in misread}
    if len(changed) < 2:
        return 0
    now = tuple(
        row.counts[slot] if slot in changed else 0 if slot in row.hidden else count for slot, count in enumerate(before)
    )
    return max(len(changed) - ONE_PLAY, 2 * sent_back(before, now))
