"""What it costs that places change where an account expects nothing in particular.

That is anywhere on a board that is adrift, and in the mover's colour during a turn. Were such changes free, an account
could hide a whole game in them.
"""

from __future__ import annotations

import math
from itertools import islice
from operator import mul, sub

from calibration.seating import expected_counts
from controller.match.gaps import sent_back
from controller.referee.model.account import Account, Misreadings, Stage, State
from controller.referee.model.misreading import MOVING, Terms
from controller.referee.model.moment import Moment
from controller.referee.steps.fitting_plays import ranked
from controller.referee.stills.board import TRAY, Board, Row
from controller.rules import BAR, Counts, Position, Roll, Side
from controller.rules.dice import FACES
from vision.observation import Count
from vision.profile import Seating

ANY_PLACE = math.log(2 * BAR)
"""The cost of a place changing, when it could have been any, in either colour. Unseen play explains half of it."""
SETTING_UP = math.log(10)
"""The cost of a place changing towards the opening position."""
FIDGET = math.log(3)
"""The cost of a place changing in a turn, for a move that is tried or taken back."""
ONE_PLAY = 8
"""The most changes that a play makes: four checkers leave a place and come to one."""


def after_handling(account: Account, moment: Moment) -> Account:
    """The account once it has paid for what has changed since the last still, or owes that until a play explains it."""
    state, still = account.state, moment.still
    if account.blots_unpaid != (hitting := state.stage is Stage.PLAYING and not (state.adrift or state.ahead)):
        account = account._replace(blots_unpaid=hitting)
    if not any(still.changes):
        return account._replace(owed=0.0) if account.owed and not state.turn else account
    if state.adrift:
        price, putting_back = (sum(prices(account, moment, goal)) for goal in (None, state.position))
        price = putting_back if state.undone else price
        return account._replace(cost=account.cost + price, refund=account.refund + price - putting_back)
    handled = sum(count for side, count in zip(Side, still.changes, strict=True) if state.is_free(side))
    owed = account.owed * (state.stage is Stage.PLAYING) + sum(prices(account, moment))
    return account._replace(handled=account.handled + handled, owed=owed)


def fidgets(account: Account, roll: Roll | None) -> float:
    """What it costs that the mover's places have changed more often than the roll's moves would change them."""
    return FIDGET * max(account.handled - 2 * (len(roll.dice) if roll else 2), 0)


def set_adrift(account: Account, moment: Moment) -> Account:
    """The account after it has paid for the changes that no play has explained."""
    state = account.state
    unmoved = (side for side in Side if not state.is_free(side))
    strays = sum(moment.fit(state, side).strays(state.position.of(side)) for side in unmoved)
    owed = max(account.owed, strays * (SETTING_UP if any(moment.still.changes) else ANY_PLACE))
    state = state.forgetting(*Side)._replace(adrift=True, undeclared=False, unwatched=moment.still.blind)
    return account._replace(cost=account.cost + owed, state=state, owed=0.0, refund=0.0, handled=0, blots_unpaid=False)


def prices(account: Account, moment: Moment, put_back_to: Position | None = None) -> tuple[float, ...]:
    """What the still's changes cost in each colour. That is the same for all accounts, so a sweep favours none."""
    return moment.once(
        _prices,
        moment.still.before,
        moment.still.board,
        moment.still.blind,
        account.link.match.terms.start,
        put_back_to,
        account.state.seating,
    )


def beyond_any_play(state: State, moment: Moment, side: Side) -> float:
    """What the checkers of a side in mid-turn will cost for standing where no part of a play can have put them."""
    fit, turn = moment.fit(state, side, MOVING), state.turn if side is state.side else state.ahead and state.ahead.throw
    before = state.position.of(side)
    if not (strays := fit.strays(before)):
        return 0.0
    excess = ANY_PLACE * moment.once(_excess, fit.row, before, state.misread_of(side))
    if not turn or not turn.known:
        return excess
    if turn.attempt and turn.attempt.position:
        strays = min(strays, fit.strays(turn.attempt.position.of(side)))

    def misfit(terms: Terms) -> float:
        fit = moment.fit(state, side, terms)
        return moment.once(ranked, state.position, side, moment.likeliest(turn), False, fit)[0][0]

    other_dice = next(islice(moment.rolls(turn).values(), 1, None), math.inf)
    excess = excess and min(excess, misfit(Terms(played=True)))  # One misread place can make a play look too long.
    return max(excess, min(misfit(MOVING), ANY_PLACE * strays, other_dice))


def _prices(
    before: tuple[Count, ...],
    board: Board,
    blind: bool,
    start: Position,
    put_back_to: Position | None,
    seating: Seating | None,
) -> tuple[float, ...]:
    costs = [0.0, 0.0]
    goals = [
        (price, expected_counts(*position, seating))
        for price, position in ((0.0, put_back_to), (SETTING_UP, start))
        if position and seating
    ]
    for place, (was, now) in enumerate(zip(before[:TRAY], board.counts, strict=False)):
        for colour in (colour for colour in (0, 1) if was[colour] != now[colour]):
            change = now[colour] - was[colour]
            nearer = (price for price, goal in goals if change * (goal[place][colour] - was[colour]) > 0)
            costs[colour] += min(next(nearer, ANY_PLACE), ANY_PLACE / 2 if blind else ANY_PLACE)
    return tuple(costs)


def _excess(row: Row, before: Counts, misread: Misreadings) -> int:
    """How many changes of the places no roll can have made: too many of them, or backwards."""
    changed = row.differing(before) - {each.slot for each in misread}
    if len(changed) < 2:
        return 0
    now = tuple(
        row.counts[slot] if slot in changed else 0 if slot in row.hidden else count for slot, count in enumerate(before)
    )
    moved = sum(max(before[slot] - now[slot], 0) for slot in changed)
    may_be_doubles = moved <= ONE_PLAY // 2 and (row.hidden or _by_doubles(before, now))
    misread_high = max(sum(row.counts) - sum(before), 0)
    back = sent_back(before, now) - misread_high
    return max(len(changed) - ONE_PLAY, 2 * back, 0 if may_be_doubles else 2 * (moved - 2), 0)


def _by_doubles(before: Counts, now: Counts) -> bool:
    """True if moves of one length can have brought every checker that has come."""
    if sum(map(mul, map(sub, before, now), range(1, BAR + 1))) <= ONE_PLAY // 2:
        return True
    return any(all(sum(before[slot::die]) >= sum(now[slot::die]) for slot in range(BAR)) for die in FACES[1:])
