"""Works out what to show of the turn in progress, from the likeliest state of the table."""

from dataclasses import replace
from itertools import product

from controller.match.events import Breach
from controller.match.state import MatchState
from controller.referee import verdicts
from controller.referee.model.account import Ended, Stage, State
from controller.referee.model.misreading import HELD, MOVING, Terms
from controller.referee.model.moment import Moment
from controller.referee.model.timeline import Charge
from controller.referee.progress import Phase, Progress
from controller.referee.search import Search
from controller.referee.steps.games import as_it_lies, nearest_seating
from controller.referee.steps.pauses import stands_wrong
from controller.referee.stills.cutting import Rest
from controller.referee.stills.dice import are_lifted
from controller.rules import Position, Roll, Side, partial_plays, shifts
from vision.profile import SEATINGS

UNEXPLAINED = 7.0
"""A board that costs more than this against every part of a legal play is none."""
NO_HAND = 2.5
"""What it costs for a checker to be held while no hand is in view."""


def progress(search: Search, record: MatchState, *, restoring: bool, hands: bool) -> Progress:
    """`restoring` says that the players are to be told how to put the checkers back."""
    state, moment = search.best.state, search.moment
    wrongly = (
        isinstance(fact := search.best.link.fact, Charge)
        and fact.breach is Breach.WRONG_SET_UP
        and not search.best.handled
    )
    if state.stage is Stage.BETWEEN_GAMES or state.what_if or wrongly:
        return _setting_up(state, moment, record)
    turn, still = state.turn, moment.still
    lying = bool(turn and turn.lying and not any(die.gone for die in turn.lying))
    last_unsure = any(entry.unsure for entry in record.game.entries[-1:])
    awaited = turn is not None and (turn.ended is not Ended.NO or are_lifted(turn.lying) or state.ahead is not None)
    no_roll = turn is not None and not (record.roll or record.open_illegal or verdicts.void(search))
    hidden = (
        hands and still.rest >= Rest.PAUSED and (no_roll or (bool(still.board.hidden) and (awaited or last_unsure)))
    )
    return replace(
        _phase(search, record, restoring, hands), hidden=hidden and not record.open_illegal, dice_lying=lying
    )


def seen(state: State, moment: Moment) -> Position:
    """What is on the board, as well as can be told."""
    return as_it_lies(state.forgetting(*Side), moment, state.position, state.seating)


def set_up_as_seen(state: State, moment: Moment, record: MatchState) -> Progress:
    """The board against the awaited game's first position. A given position keeps the players in their seats."""
    wanted = record.match.terms.start if record.game.begun else record.game.start
    given = record.seating is not None and wanted != record.match.terms.start
    state = state._replace(position=wanted, misread=((), ()))
    _, seating = nearest_seating(moment, wanted, (record.seating,) if record.seating and given else SEATINGS)
    board = Position(*(moment.fit(state, side, seating=seating).as_it_lies(wanted.of(side)) for side in Side))
    return Progress(Phase.SET_UP, None, seating, wanted, board, put_back=shifts(board, wanted))


def _setting_up(state: State, moment: Moment, record: MatchState) -> Progress:
    return (
        Progress(Phase.SET_UP, position=record.game.start)
        if moment.still.board.blank
        else set_up_as_seen(state, moment, record)
    )


def _phase(search: Search, record: MatchState, restoring: bool, hands: bool) -> Progress:
    state, moment = search.best.state, search.moment
    side, seating, before, roll = state.side, state.seating, state.position, verdicts.roll_in_hand(search)
    nearest, moving = None, None
    if side and roll and state.stage is Stage.PLAYING:
        nearest, terms = _nearest_stage(state, moment, side, roll, hands)
        moving = _moving(state, moment, side, roll, nearest, terms)
    if state.stage is Stage.PLAYING and (wrong := verdicts.misplay(search)):
        there = stands_wrong(state, moment)
        if there or (wrong.illegal and not (moving and moving.stage)):
            board, fault = wrong.after if there else seen(state, moment), wrong.fault
            put_back = fault.put_back if fault and there else shifts(board, before)
            return Progress(
                Phase.ILLEGAL if wrong.illegal else Phase.MOVE,
                side,
                seating,
                before,
                board,
                roll,
                fault=fault,
                put_back=put_back,
            )
    if (restoring or moment.still.rest is Rest.STANDING) and not moment.still.board.blank:
        board, wanted = seen(state, moment), before
        if state.stage is Stage.PLAYING and side:  # The mover's own checkers are theirs to place, as far as a play can.
            own = nearest.of(side) if nearest and not (moving and moving.stage) else board.of(side)
            hits = (
                (nearest or before).of(side.opponent)
                if _is_meddled_with(state, moment, side.opponent)
                else board.of(side.opponent)
            )
            wanted = Position.seen_by(side, own, hits)
        if board != wanted:
            return Progress(Phase.RESTORE, side, seating, wanted, board, roll, put_back=shifts(board, wanted))
    if state.stage is Stage.DOUBLED and side:
        return Progress(Phase.DOUBLED, side.opponent, seating, before, before)
    if moving:
        return moving
    if side and roll:
        return Progress(Phase.MOVE, side, seating, before, before, roll, partial_plays(before, side, roll)[before])
    if state.stage is Stage.PLAYING and (board := seen(state, moment)) != before:
        return Progress(Phase.MOVE, side, seating, before, board)
    return Progress(Phase.ROLL, record.on_roll, seating, before, before, void=verdicts.void(search))


def _is_meddled_with(state: State, moment: Moment, side: Side) -> bool:
    """True if the side's checkers read as moved otherwise than by being hit."""
    return any(
        fit.answers
        for fit in moment.fit(state.forgetting(side), side, Terms(blots_go=True)).fits(state.position.of(side))
    )


def _nearest_stage(state: State, moment: Moment, side: Side, roll: Roll, hands: bool) -> tuple[Position, Terms]:
    """The part of a legal play that the board fits best, and whether checkers are then taken to be in the hand."""
    theirs, stages = moment.fit(state, side.opponent), partial_plays(state.position, side, roll)
    own = {terms: moment.fit(state, side, terms) for terms in ([MOVING] if hands else [MOVING, Terms(played=True)])}

    def misfit(choice: tuple[Position, Terms]) -> tuple[float, ...]:
        """A pile may hide checkers at no cost, so between equals the one that is as read comes first."""
        stage, terms = choice
        fit, counts = own[terms], stage.of(side)
        cost = fit.cost(counts) + NO_HAND * terms.held
        return cost, theirs.cost(stage.of(side.opponent)), fit.strays(counts), len(stages[stage].moves)

    return min(product(stages, own), key=misfit)


def _moving(state: State, moment: Moment, side: Side, roll: Roll, position: Position, terms: Terms) -> Progress:
    fit, stages = moment.fit(state, side, terms), partial_plays(state.position, side, roll)
    progress, counts = Progress(Phase.MOVE, side, state.seating, state.position, position, roll), position.of(side)
    held = [slot for slot, count in enumerate(counts) if count and HELD in fit.slot(slot, count).answers]
    if sum(each.cost for each in fit.fits(counts) if each.onset) > UNEXPLAINED:
        return replace(progress, board=seen(state, moment))
    board = Position.seen_by(side, fit.as_it_lies(counts), position.of(side.opponent)) if held else position
    return replace(progress, board=board, stage=stages[position], lifted=held[-1] + 1 if held else None)
