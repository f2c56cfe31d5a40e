"""The steps of a board that is handled outside play: it is put back, played on as it lies, or set up for a game."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from operator import itemgetter, ne

from controller.match import orders
from controller.match.events import Breach
from controller.match.resignation import conceded
from controller.match.state import Game
from controller.match.turns import Doubt, Inference, Outcome, Turn
from controller.referee.model.account import Account, Stage, State
from controller.referee.model.chances import Answer
from controller.referee.model.misreading import Terms
from controller.referee.model.moment import Moment
from controller.referee.model.timeline import Began, Charge, Jump
from controller.referee.steps.cube import answered, cube_as_it_lies, handled
from controller.referee.steps.fitting_plays import endings
from controller.referee.steps.handling import ANY_PLACE, SETTING_UP, set_adrift
from controller.referee.steps.pauses import NO_DICE
from controller.referee.steps.plays import TRIED_TURNS, end_turn, game_over
from controller.referee.steps.proof import charged
from controller.referee.steps.questions import seen_roll, standing, what_next
from controller.referee.steps.throws import landing, unseen_throw
from controller.referee.stills.board import Board
from controller.referee.stills.cube import CubeRest
from controller.referee.stills.cutting import End, Rest
from controller.referee.stills.dice import Throw
from controller.rules import CHECKERS, ROLLS, CubeAction, Ending, Position, Side, shifts, win_kind
from controller.rules.position import HOME
from controller.rules.restoring import carried_over, displaced
from vision.profile import SEATINGS, Seating

MOST_HIDDEN = 12
"""Places that may be covered while a position is recognised."""
MOST_MISPLACED = 4
"""Checkers that a wrong set-up has astray: both players swapping their threes and fives."""
SWEPT = 7
"""Places that differ on a board that has been swept."""
NEW_GAME_PIPS = 25
"""No few turns set both players back this far."""
WHOLE_GAME = 3
"""So many throws on a board that was never recognised mean that play went unrecorded."""


def disturb(account: Account, moment: Moment) -> Iterator[Account]:
    """Checkers are handled outside play."""
    state = account.state
    excuses = sum(map(len, state.misread)) > 1 and isinstance(moment.still.cue, Throw)
    if excuses or any(not state.is_free(side) and moment.has_moved(account, side) for side in Side):
        if state.what_if:
            yield game_over(
                moment.pay(account, ("what if", str(min(state.what_if, TRIED_TURNS + 1)), "enough")),
                moment,
                Outcome(Side.LIGHT, 0, Ending.DROP),
            )
        else:
            yield set_adrift(moment.pay(account, (*what_next(account, moment), "disturbed")), moment)


def drift(account: Account, moment: Moment) -> Iterator[Account]:
    """The board stays out of play, whatever dice and cube do."""
    state, cue = account.state, moment.still.cue
    if state.stage is Stage.BETWEEN_GAMES and _stands_ready(account, moment):
        return
    in_view = state.undone and not moment.still.board.hidden
    if in_view and state.stage is not Stage.BETWEEN_GAMES and not strays(state, moment, state.position, state.seating):
        return  # The checkers have been put back, as the undo asked.
    if not state.unwatched and (moment.still.blind or (state.throws >= WHOLE_GAME and moment.options.play_on)):
        account = account.but(unwatched=True)
    if isinstance(cue, Throw):
        account = moment.pay(account, (*_what_next(account, moment), "stray"), *landing(account, moment, "stray", None))
        yield account.but(throws=min(state.throws + len(cue.dice) - 1, WHOLE_GAME))
    else:
        yield from handled(account, moment) if isinstance(cue, CubeRest) else (account,)


def restore(account: Account, moment: Moment) -> Iterator[Account]:
    """The checkers are back where they were. The board may have been turned round, or a wrong set-up put right."""
    state, link = account.state, account.link
    at_rest = moment.still.rest or moment.still.cue or state.undone  # After an undo, the next play may follow at once.
    if state.stage is Stage.BETWEEN_GAMES or not at_rest or not _is_legible(moment):
        return
    refund = account.refund * (strays(state, moment, state.position, state.seating) <= 1)
    paid = _in_play(moment.pay(account, (*_what_next(account, moment), "restored"), extra=-refund))
    yield _with_waiting_roll(paid, moment)
    apart, seating = nearest_seating(moment, state.position)
    if seating != state.seating and apart <= 2:
        yield paid.but(seating=seating, misread=((), ()))
    if _may_mend(account, moment) and (
        mended := carried_over(link.game.position, state.position, link.match.terms.start)
    ):
        put_back = SETTING_UP * sum(map(ne, chain(*state.position), chain(*mended)))
        paid = paid._replace(cost=paid.cost - put_back * (not strays(state, moment, mended, state.seating)))
        yield paid.told(Began(link.match.terms.start, keeps_plays=True)).but(position=mended)


def jump(account: Account, moment: Moment) -> Iterator[Account]:
    """Something else happened, and play goes on from the board as it lies."""
    state, still = account.state, moment.still
    if state.stage is Stage.BETWEEN_GAMES or not (isinstance(still.cue, Throw | End) or still.rest >= Rest.PAUSED):
        return
    unpaid = (
        ANY_PLACE * strays(state, moment, state.position, state.seating) if state.undone and state.throws < 2 else 0.0
    )
    paid = moment.pay(account, (*_what_next(account, moment), "as it lies"), extra=math.log(3) + unpaid)
    if paid.cost > moment.limit or not _is_legible(moment):
        return
    lies = as_it_lies(state, moment, state.position, state.seating)
    back = 0 if nearest_seating(moment, account.link.match.terms.start)[0] < SWEPT else NEW_GAME_PIPS
    if lies.winner or all(lies.pips(side) > state.position.pips(side) + back for side in Side):
        return
    undeclared = not isinstance(still.cue, Throw | End)  # The checkers may yet be put back.
    paid = _in_play(paid).but(undeclared=undeclared)
    if state.stage is Stage.PLAYING and state.side and not state.ahead:
        behind = state.with_counts(state.side.opponent, lies.of(state.side.opponent))
        if behind != state.position and state.turn and not state.turn.attempt:
            yield paid.told(Jump(still.t, behind, state.side, state.unwatched)).but(position=behind)
    for taken in answered(paid, moment, CubeAction.TAKE, inferred=True) if state.stage is Stage.DOUBLED else (paid,):
        for side in Side if lies != state.position else ():
            yield taken.told(Jump(still.t, lies, side, state.unwatched)).but(
                stage=Stage.TO_ROLL, position=lies, side=side, turn=None, ahead=None
            )


def begin(account: Account, moment: Moment) -> Iterator[Account]:
    """A game begins: set up rightly, set up wrongly, or under way when it is first seen. That ends the last one."""
    state, still = account.state, moment.still
    thrown = isinstance(still.cue, Throw)
    if not (thrown or still.rest) or not _is_legible(moment):
        return
    question, usual = _what_next(account, moment), account.link.match.terms.start
    wanted = state.position if state.stage is Stage.BETWEEN_GAMES else usual
    apart, seating = _nearest_set_up(account, moment, wanted)
    near = apart <= (2 * MOST_MISPLACED if thrown else 3)
    dice_unseen = state.stage is Stage.BETWEEN_GAMES and moment.options.joins_mid_game and not state.throws
    under_way = state.unwatched and (thrown or (dice_unseen and still.rest >= Rest.PAUSED))
    if not (near or under_way) or (ended := _concluded(account, moment)) is None:
        return
    if not may_begin(ended, moment):
        yield from (moment.pay(ended, (*question, "new game")),) * (near and ended is not account)
        return
    first = ended.state.side if ended.state.stage is Stage.BETWEEN_GAMES else None
    if near:
        doubt = Doubt.MISSED if state.throws >= WHOLE_GAME else None
        begun = _begun(moment.pay(ended, (*question, "new game")), moment, Began(wanted, first, doubt=doubt), seating)
        yield moment.at_rest(begun, set_up=True)  # A throw excuses nothing that stood there before it.
        for unseen in unseen_throw(begun, moment) if thrown and begun.state.stage is Stage.TO_ROLL else ():
            yield from end_turn(unseen, moment)
    if (
        near and first and moment.options.joins_mid_game and not state.ahead
    ):  # Whoever gave the start may have mistaken the turn.
        other = moment.pay(ended.but(turn=None), (*question, "new game"), extra=ANY_PLACE)
        yield _begun(other, moment, Began(wanted, first.opponent), seating)
    if thrown and near and first is None:
        lies = as_it_lies(state._replace(position=wanted, misread=((), ())), moment, wanted, seating)
        if 0 < displaced(lies, wanted) <= MOST_MISPLACED and not lies.fault:
            provable = lies == still.board.position(seating) and not (still.board.hidden or _one_play_on(wanted, lies))
            wrong = moment.pay(ended, (*question, "wrong set-up"), extra=ANY_PLACE * len(set(shifts(wanted, lies))))
            charge = Charge(Breach.WRONG_SET_UP, None, lies, lies, provable=provable)
            yield charged(_begun(wrong, moment, Began(lies), seating), moment, charge)
    if under_way and wanted == usual and first is None:
        # The longer a game is not found again, the likelier a new one. Near the start, a misreading is likelier.
        late = state.throws if ended is not account else 2 * (displaced(still.board.position(seating), usual) >= SWEPT)
        answer = "adrift", Stage.BETWEEN_GAMES.value, "unwatched", "under way"
        yield from _joined(moment.pay(ended, answer, extra=ANY_PLACE * max(2 - late, 0)), moment)


def resign(account: Account, moment: Moment) -> Iterator[Account]:
    """A player says that they give up."""
    order = moment.still.cue
    assert isinstance(order, orders.Resign)
    if account.state.stage is not Stage.BETWEEN_GAMES:
        yield game_over(
            account, moment, Outcome(order.side.opponent, account.link.match.points(order.win), Ending.RESIGNATION)
        )


def leave(account: Account, moment: Moment) -> Iterator[Account]:
    """The recording ends, on a game that was given up if the board is swept or an offered cube is gone."""
    state, still = account.state, moment.still
    assert isinstance(still.cue, End)
    swept = (
        state.adrift
        and state.stage is not Stage.BETWEEN_GAMES
        and strays(state, moment, state.position, state.seating) >= SWEPT
    )
    if (swept or (state.stage is Stage.DOUBLED and still.cube_away)) and (
        ended := _concluded(account if state.adrift else set_adrift(account, moment), moment)
    ):
        yield ended
    elif state.stage is Stage.BETWEEN_GAMES or state.what_if or not account.link.turns:
        yield moment.pay(account, ("recording ends", "between games"))
    else:
        lost = state.throws + strays(state, moment, state.position, state.seating) if state.adrift else 0
        cut_short = [(NO_DICE, "moves on")] * bool(state.turn and state.turn.unseen and state.turn.judged)
        ended = moment.pay(account, ("recording ends", "in a game"), *cut_short, extra=ANY_PLACE * lost)
        ended = ended.but(undeclared=False)
        yield _with_gap(ended, moment) if lost or still.blind else ended


def _in_play(account: Account) -> Account:
    return account.but(adrift=False, throws=0, unwatched=False, undone=False)


def _with_gap(account: Account, moment: Moment) -> Account:
    """The account, saying that play may have gone on from its position."""
    state = account.state
    return account.told(Jump(moment.still.t, state.position, state.side, blind=True)) if state.side else account


def strays(state: State, moment: Moment, position: Position, seating: Seating | None) -> int:
    """How many places read otherwise than the position, counting each colour."""
    return sum(moment.fit(state, side, seating=seating).strays(position.of(side)) for side in Side)


def nearest_seating(
    moment: Moment, position: Position, seatings: tuple[Seating, ...] = SEATINGS
) -> tuple[int, Seating]:
    """The seating in which the fewest places read otherwise than the position, and how many do."""
    return moment.once(_nearest_seating, moment.still.board, position, seatings)


def _nearest_seating(board: Board, position: Position, seatings: tuple[Seating, ...]) -> tuple[int, Seating]:
    return min(
        (
            (sum(len(board.row(seating, side).differing(position.of(side))) for side in Side), seating)
            for seating in seatings
        ),
        key=itemgetter(0),
    )


def as_it_lies(state: State, moment: Moment, near: Position, seating: Seating | None) -> Position:
    """The likeliest position of the checkers. Until a side may be bearing off, none of its checkers is missing."""

    def of(side: Side) -> tuple[int, ...]:
        fit = moment.fit(state, side, Terms(set_up=True), seating)
        seen = fit.as_it_lies(near.of(side))
        return fit.as_it_lies(near.of(side), total=sum(near.of(side))) if any(seen[HOME:]) else seen

    return Position(*map(of, Side))


def _nearest_set_up(account: Account, moment: Moment, wanted: Position) -> tuple[int, Seating]:
    """The usual start may be set up any way round. A given position keeps the seating, once that is known."""
    seating, usual = account.state.seating, wanted == account.link.match.terms.start
    return nearest_seating(moment, wanted, SEATINGS if usual or not seating else (seating,))


def _stands_ready(account: Account, moment: Moment) -> bool:
    """True if the awaited game can only have begun: its position stands on the board, or nearly so as dice fall."""
    still, state = moment.still, account.state
    if not may_begin(account, moment) or not _is_legible(moment):
        return False
    usual = state.position == account.link.match.terms.start
    apart, _ = _nearest_set_up(account, moment, state.position)
    return apart < (SWEPT if usual and isinstance(still.cue, Throw) else bool(still.rest and not still.board.hidden))


def _one_play_on(start: Position, position: Position) -> bool:
    return any(position in endings(start, side, roll) for side in Side for roll in ROLLS if not roll.is_double)


def may_begin(account: Account, moment: Moment) -> bool:
    return not account.link.match.winner or moment.options.play_on or moment.score_open


def _is_legible(moment: Moment) -> bool:
    return len(moment.still.board.hidden) <= MOST_HIDDEN


def _what_next(account: Account, moment: Moment) -> Answer:
    state, usual = account.state, account.link.match.terms.start
    if state.stage is Stage.BETWEEN_GAMES:
        return "adrift", state.stage.value, "unwatched" if state.unwatched else "watched"
    if nearest_seating(moment, usual)[0] <= 2 and displaced(state.position, usual) >= SWEPT - 2:
        return "adrift", "in a game", "set up"
    return "adrift", "in a game", "unwatched" if state.unwatched else "watched"


def _with_waiting_roll(account: Account, moment: Moment) -> Account:
    """A roll that was waiting is played once every checker is back, or has been played anew if the next throw comes."""
    if account.state.stage is Stage.TO_ROLL and account.state.turn:
        return (account if isinstance(moment.still.cue, Throw) else moment.at_rest(account)).but(stage=Stage.PLAYING)
    return account


def _may_mend(account: Account, moment: Moment) -> bool:
    """True if the game was set up wrongly, and that does not stand yet."""
    link = account.link
    begun = link.turns + (account.state.stage is Stage.PLAYING)
    return (
        link.game.position != link.match.terms.start
        and not link.game.first
        and begun <= moment.options.set_up_stands_after
    )


def _concluded(account: Account, moment: Moment) -> Account | None:
    """The account with the end that a cleared board gives its game: a drop, the last checkers, or a resignation."""
    state, link, t = account.state, account.link, moment.still.t
    if state.stage is Stage.BETWEEN_GAMES or _may_mend(account, moment):
        return account
    if state.side is None or (not link.turns and state.stage is not Stage.DOUBLED and not link.game.first):
        return account
    if state.stage is Stage.DOUBLED:
        return next(answered(moment.pay(account, ("cleared", "dropped")), moment, CubeAction.DROP, inferred=True))
    roll = state.turn and (state.turn.roll or seen_roll(state.turn.dice))
    for after in endings(state.position, state.side, roll) if roll else ():
        if after.winner:  # Nobody bothers to bear off the last checkers once the dice have said that they come off.
            account = account.told(Turn(t, state.side, roll, state.position, after, inferred=(Inference.CHECKERS,)))
            return game_over(
                account, moment, Outcome(state.side, link.match.points(win_kind(after, state.side)), Ending.BEAR_OFF)
            )
    if state.unwatched or state.throws > 1:
        account = _with_gap(moment.pay(account, ("adrift", "in a game", "as it lies")), moment)
    outcome = conceded(Game(link.match, state.position, state.side))
    winner = standing(state.position, outcome.winner) + ", in contact" * state.position.contact
    return game_over(moment.pay(account, ("resigned to", winner)), moment, outcome)


def _begun(account: Account, moment: Moment, began: Began, seating: Seating) -> Account:
    state = account.state
    waiting = state.stage is Stage.BETWEEN_GAMES and began.first
    stage = Stage.DOUBLED if waiting and state.ahead else Stage.PLAYING if waiting and state.turn else Stage.TO_ROLL
    account = account.told(began)
    account = account._replace(
        state=State(
            stage, began.position, began.first, account.link.match.cube, seating, turn=state.turn if waiting else None
        ),
    )
    fits = [moment.fit(account.state, side, Terms(set_up=True)).read_right(began.position.of(side)) for side in Side]
    return moment.note(account, lambda: chain(*fits))


def _joined(account: Account, moment: Moment) -> Iterator[Account]:
    """The board as it lies, numbered in each of the four ways, with either side on roll."""
    cube, usual = moment.still.cube, account.link.match.terms
    for seating in SEATINGS:
        seen = moment.still.board.position(seating)
        near = Position(*((*counts[:-1], counts[-1] + max(CHECKERS - sum(counts), 0)) for counts in seen))
        lies = as_it_lies(account.state._replace(position=seen, misread=((), ())), moment, near, seating)
        if not lies.fault and not lies.winner and lies != usual.start:
            began = Began(lies, None, cube_as_it_lies(cube, seating) if cube and usual.cube else None, Doubt.BOARD)
            yield from (_begun(account, moment, replace(began, first=side), seating) for side in Side)
